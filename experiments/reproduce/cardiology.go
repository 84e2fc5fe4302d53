package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/ner"
)

// stagedModel is the model of the taggers that the paper trained in stages and then fused.
const stagedModel = "lcampillos/roberta-es-clinical-trials-ner"

// A cardiologyRun holds the state of the experiment of Romano, Riccio, Postiglione and Moscato (CLEF 2024).
type cardiologyRun struct {
	*environment
	table  *table
	recipe ner.Recipe
	// The cardiology corpus is split 60/20/20. cardio holds the first two parts, for
	// training and dev. ranking holds the third, on which the taggers are ranked.
	general, cardio, ranking medspan.Corpus
	dictionary               dictionary
	// fused are the taggers to fuse, and rowOf has the number of each one's row.
	fused []medspan.Annotator
	rowOf map[medspan.Annotator]int
}

func cardiology(ctx context.Context, env *environment, t *table) error {
	c, err := newCardiologyRun(env, t)
	if err != nil {
		return err
	}
	for _, model := range env.modelsOr(spanishModel) {
		if err := c.cardiologyAlone(ctx, model); err != nil {
			return err
		}
	}
	for _, model := range env.modelsOr(stagedModel) {
		if err := c.inStages(ctx, model); err != nil {
			return err
		}
	}
	return c.fuse(ctx)
}

func newCardiologyRun(env *environment, t *table) (*cardiologyRun, error) {
	docs, err := diseases.prepare(env, t)
	if err != nil {
		return nil, err
	}
	data := env.dataReader()
	c := &cardiologyRun{environment: env, table: t, recipe: env.nerRecipe(t, ner.CardiologyRecipe()), rowOf: map[medspan.Annotator]int{}}
	docs, t.showErrors = docs.KeepLabels(disease), true
	c.general = withoutShared(docs, data.cardioCCC())
	c.cardio, c.ranking = withoutShared(docs, c.general).Split(0.8, env.seed)
	c.ranking, _ = c.ranking.Split(env.testShare, env.seed)

	if env.gazetteer != "" {
		c.dictionary.name = env.gazetteer
		c.dictionary.terms, err = readFile(env.files, env.gazetteer, readTerms)
		return c, cmp.Or(err, data.err)
	}
	train, _ := c.cardio.Split(1-cardioHoldOut, env.seed)
	c.dictionary = dictionary{
		name: "Training mentions", terms: slices.Concat(c.general, train).Terms(),
		deviations: []string{"The training mentions stand in for DisTEMIST's gazetteer."},
	}
	return c, data.err
}

// cardioHoldOut leaves 60% of the whole corpus to train on.
const cardioHoldOut = 0.25

// addToFusion adds a row for a tagger, and makes it one of those to fuse.
func (c *cardiologyRun) addToFusion(ctx context.Context, r row, t *tagger) error {
	c.fused, c.rowOf[t] = append(c.fused, t), len(c.table.rows)+1
	return c.table.addTagger(ctx, r, t, disease)
}

func (c *cardiologyRun) cardiologyAlone(ctx context.Context, model string) error {
	t, err := c.newTagger(ctx, model, "CardioCCC", c.cardio, cardioHoldOut, c.recipe)
	if err != nil {
		return err
	}
	return c.addToFusion(ctx, row{name: "Cardiology alone", published: 0.7924, publishedModel: spanishModel}, t)
}

func (c *cardiologyRun) inStages(ctx context.Context, model string) error {
	first, err := c.newTagger(ctx, model, "SPACCC", c.general, 0.2, c.recipe)
	if err != nil {
		return err
	}
	if err := c.table.addTagger(ctx, row{name: "General alone", baseline: 1}, first, disease); err != nil {
		return err
	}

	second, err := c.newTagger(ctx, model, "CardioCCC", c.cardio, cardioHoldOut, c.recipe)
	if err != nil {
		return err
	}
	second.from = first
	if err := c.addToFusion(ctx, row{name: "Then cardiology", baseline: 1}, second); err != nil {
		return err
	}

	third, err := second.withTerms(ctx, c.dictionary.terms)
	if err != nil {
		return err
	}
	third.from = second
	return c.addToFusion(ctx, row{name: "Then augmented", dictionary: c.dictionary.describe(), deviations: c.dictionary.deviations, baseline: len(c.table.rows)}, third)
}

func (c *cardiologyRun) fuse(ctx context.Context) error {
	ranked, _, err := ner.Rank(ctx, c.ranking, c.fused...)
	if err != nil {
		return err
	}
	var order []int
	for _, t := range ranked {
		order = append(order, c.rowOf[t])
	}
	fusion := ner.Fusion{Ranked: ranked}
	r := row{name: "Fusion", model: fmt.Sprint("Rows ", order), published: 0.791, baseline: order[0]}
	if len(c.models) > 0 {
		r.deviations = []string{"The published fusion joined taggers from " + spanishModel + " and " + stagedModel + "."}
	}
	if err := c.table.addAnnotator(ctx, r, fusion, disease); err != nil {
		return err
	}

	return c.addRevisions(ctx, fusion, r.model)
}

// addRevisions adds rows for the fusion followed by the Cutter, and by the Adder.
// The fusion's own row must be the last so far.
func (c *cardiologyRun) addRevisions(ctx context.Context, fusion ner.Fusion, rows string) error {
	// On dev documents, most of the false matches were of names such as "MG" and ")".
	long := slices.DeleteFunc(slices.Clone(c.dictionary.terms), func(t medspan.Term) bool { return utf8.RuneCountInString(t.Name) < 3 })
	cfg := &ner.GazetteerConfig{IgnoreCase: true}
	cutter, err := ner.NewGazetteer(disease, c.dictionary.terms, cfg)
	if err != nil {
		return err
	}
	adder, err := ner.NewGazetteer(disease, long, cfg)
	if err != nil {
		return err
	}
	r := row{name: "Fusion and Cutter", model: rows, dictionary: c.dictionary.describe(), baseline: len(c.table.rows)}
	r.deviations = slices.Concat(c.dictionary.deviations, []string{"The paper does not define its Cutter and Adder. These ignore case, and the Adder skips names of one or two characters."})
	if err := c.table.addAnnotator(ctx, r, medspan.Pipeline{fusion, cutter.Cutter()}, disease); err != nil {
		return err
	}
	r.name = "Fusion and Adder"
	return c.table.addAnnotator(ctx, r, medspan.Pipeline{fusion, adder.Adder()}, disease)
}
