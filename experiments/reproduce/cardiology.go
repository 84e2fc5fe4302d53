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

// The paper's fusion took its staged taggers from this model.
const stagedModel = "lcampillos/roberta-es-clinical-trials-ner"

// A study is the experiment of Romano, Riccio, Postiglione and Moscato (CLEF 2024).
type study struct {
	*lab
	table  *table
	recipe ner.Recipe
	// The cardiology corpus is cut 60/20/20: cardio has training and dev, and ranking orders the taggers.
	general, cardio, ranking medspan.Corpus
	terms                    []medspan.Term
	dictionary               string
	standIn                  []string
	// fused are the taggers to fuse, each with its row.
	fused []medspan.Annotator
	rowOf map[medspan.Annotator]int
}

func cardiology(ctx context.Context, l *lab, t *table) error {
	s, err := newStudy(l, t)
	if err != nil {
		return err
	}
	for _, model := range l.modelsOr(spanishModel) {
		if err := s.alone(ctx, model); err != nil {
			return err
		}
	}
	for _, model := range l.modelsOr(stagedModel) {
		if err := s.inStages(ctx, model); err != nil {
			return err
		}
	}
	return s.fuse(ctx)
}

func newStudy(l *lab, t *table) (*study, error) {
	docs, err := diseases.prepare(l, t)
	if err != nil {
		return nil, err
	}
	shelf := &shelf{files: l.files, dir: l.data}
	s := &study{lab: l, table: t, recipe: l.nerRecipe(t, ner.CardiologyRecipe()), rowOf: map[medspan.Annotator]int{}}
	docs, t.errors = docs.KeepLabels(disease), true
	s.general = unseenBy(docs, shelf.cardioCCC())
	s.cardio, s.ranking = unseenBy(docs, s.general).Split(0.8, l.seed)
	s.ranking, _ = s.ranking.Split(l.testShare, l.seed)

	if l.gazetteer != "" {
		s.terms, err = readFile(l.files, l.gazetteer, readTerms)
		s.dictionary = fmt.Sprintf("%s: %d names", l.gazetteer, len(s.terms))
		return s, cmp.Or(err, shelf.err)
	}
	train, _ := s.cardio.Split(1-cardioHoldOut, l.seed)
	s.terms = slices.Concat(s.general, train).Terms()
	s.dictionary = fmt.Sprintf("Training mentions: %d names", len(s.terms))
	s.standIn = []string{"The training mentions stand in for DisTEMIST's gazetteer."}
	return s, shelf.err
}

// cardioHoldOut leaves 60% of the whole corpus to train on.
const cardioHoldOut = 0.25

func (s *study) add(ctx context.Context, r row, t *tagger) error {
	s.fused, s.rowOf[t] = append(s.fused, t), len(s.table.rows)+1
	return s.table.addTagger(ctx, r, t, disease)
}

func (s *study) alone(ctx context.Context, model string) error {
	t, err := s.newTagger(ctx, model, "CardioCCC", s.cardio, cardioHoldOut, s.recipe)
	if err != nil {
		return err
	}
	return s.add(ctx, row{name: "Cardiology alone", published: 0.7924, by: spanishModel}, t)
}

func (s *study) inStages(ctx context.Context, model string) error {
	first, err := s.newTagger(ctx, model, "SPACCC", s.general, 0.2, s.recipe)
	if err != nil {
		return err
	}
	if err := s.table.addTagger(ctx, row{name: "General alone", against: 1}, first, disease); err != nil {
		return err
	}

	second, err := s.newTagger(ctx, model, "CardioCCC", s.cardio, cardioHoldOut, s.recipe)
	if err != nil {
		return err
	}
	second.from = first
	if err := s.add(ctx, row{name: "Then cardiology", against: 1}, second); err != nil {
		return err
	}

	third, err := second.withTerms(ctx, s.terms)
	if err != nil {
		return err
	}
	third.from = second
	return s.add(ctx, row{name: "Then augmented", dictionary: s.dictionary, differs: s.standIn, against: len(s.table.rows)}, third)
}

func (s *study) fuse(ctx context.Context) error {
	ranked, _, err := ner.Rank(ctx, s.ranking, s.fused...)
	if err != nil {
		return err
	}
	var order []int
	for _, t := range ranked {
		order = append(order, s.rowOf[t])
	}
	fusion := ner.Fusion{Ranked: ranked}
	r := row{name: "Fusion", model: fmt.Sprint("Rows ", order), published: 0.791, against: order[0]}
	if len(s.models) > 0 {
		r.differs = []string{"The published fusion joined taggers from " + spanishModel + " and " + stagedModel + "."}
	}
	if err := s.table.addAnnotator(ctx, r, fusion, disease); err != nil {
		return err
	}

	return s.revise(ctx, fusion, r.model)
}

// revise follows the fusion, which is the last row, with the Cutter and with the Adder.
func (s *study) revise(ctx context.Context, fusion ner.Fusion, rows string) error {
	// On dev documents, most of the false matches were of names such as "MG" and ")".
	long := slices.DeleteFunc(slices.Clone(s.terms), func(t medspan.Term) bool { return utf8.RuneCountInString(t.Name) < 3 })
	cfg := &ner.GazetteerConfig{IgnoreCase: true}
	cutter, err := ner.NewGazetteer(disease, s.terms, cfg)
	if err != nil {
		return err
	}
	adder, err := ner.NewGazetteer(disease, long, cfg)
	if err != nil {
		return err
	}
	r := row{name: "Fusion and Cutter", model: rows, dictionary: s.dictionary, against: len(s.table.rows)}
	r.differs = slices.Concat(s.standIn, []string{"The paper does not define its Cutter and Adder. These ignore case, and the Adder skips names of one or two characters."})
	if err := s.table.addAnnotator(ctx, r, medspan.Pipeline{fusion, cutter.Cutter()}, disease); err != nil {
		return err
	}
	r.name = "Fusion and Adder"
	return s.table.addAnnotator(ctx, r, medspan.Pipeline{fusion, adder.Adder()}, disease)
}
