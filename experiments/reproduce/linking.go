package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/eval"
)

// sources are a language's names: its training mentions, -gazetteer if there is
// one, and the two together, which is the dissertation's dictionary.
type sources struct{ mentions, gazetteer, both dictionary }

// prepare gives the table its exam.
func (g language) prepare(l *lab, t *table) (d sources, err error) {
	s, folder := &shelf{files: l.files, dir: l.data}, "symptemist/el/"+g.code
	d.mentions = dictionary{name: "Training mentions", terms: s.terms(folder + "/train.txt")}
	gold := s.mentions(folder + "/test.tsv")
	if s.err != nil {
		return d, s.err
	}
	var docs medspan.Corpus // the texts of the translations are not at hand
	for _, m := range gold {
		if !slices.ContainsFunc(docs, func(doc *medspan.Document) bool { return doc.ID == m.Document }) {
			docs = append(docs, &medspan.Document{ID: m.Document})
		}
	}
	l.sit(t, exam{docs, gold, eval.SympTEMIST, eval.Linking, fmt.Sprintf("Accuracy on the gold mentions. The shared task's best was %.4f.", g.official)})
	t.differs = append(t.differs, "An exact match comes first, case does not count, and vectors compare by cosine. The dissertation ranked by dot product.")
	if l.ownRecipes {
		t.differs = append(t.differs, "The recipe is medspan's default: batches of 32 at a rate of 5e-5, at most 50 pairs a code, and whole names.")
	}

	if d.both = d.mentions; l.gazetteer == "" {
		if g.code == "es" {
			d.both.differs = []string{"The published dictionary also had the official gazetteer, which was worth 0.11."}
		}
		return d, nil
	}
	d.gazetteer.name, d.both.name = l.gazetteer, "Training mentions and "+l.gazetteer
	if g.code != "es" {
		d.both.differs = []string{"The published dictionary had no gazetteer."}
	}
	d.gazetteer.terms, err = readFile(l.files, l.gazetteer, readTerms)
	d.both.terms = slices.Concat(d.mentions.terms, d.gazetteer.terms)
	return d, err
}

// byEncoder is one language of the dissertation's table 4.11.
func (g language) byEncoder(ctx context.Context, l *lab, t *table) error {
	d, err := g.prepare(l, t)
	if err != nil {
		return err
	}
	if err := (&linker{lab: l}).fill(ctx, t, trial{row: row{name: "Trigrams alone"}, dictionary: d.both}); err != nil {
		return err
	}
	var models []string
	for _, run := range g.encoders {
		models = append(models, run.model)
	}
	for _, model := range l.modelsOr(models...) {
		run := g.runOf(model)
		k, err := l.newLinker(ctx, model, d.mentions.terms, l.elRecipe(run))
		if err != nil {
			return err
		}
		alone := trial{row{name: "Fine-tuned", published: run.accuracy, by: run.model, against: 1}, d.both, 1}
		mixed := trial{row{name: "Fine-tuned, with trigrams", against: 1}, d.both, 0}
		if err := k.fill(ctx, t, alone, mixed); err != nil {
			return err
		}
	}
	return nil
}

// dictionaries is the dissertation's tables 4.13 and 4.14.
func dictionaries(ctx context.Context, l *lab, t *table) error {
	d, err := spanish.prepare(l, t)
	if err != nil {
		return err
	}
	s := &shelf{files: l.files, dir: l.data}
	later := dictionary{name: "Training mentions and the later release", terms: slices.Concat(d.mentions.terms, s.laterRelease())}
	if s.err != nil {
		return s.err
	}
	type comparison struct {
		dictionary
		untuned, tuned float64
	}
	comparisons := []comparison{{d.mentions, 0.4617, 0.4761}, {dictionary: later}}
	if l.gazetteer != "" {
		comparisons = append(comparisons, comparison{d.gazetteer, 0.4547, 0.4765}, comparison{d.both, 0.5674, 0.5909})
	} else {
		t.about += " The published rows with the official gazetteer need -gazetteer."
	}

	for _, model := range l.modelsOr(sapBERT) {
		var untuned, tuned []trial
		for i, c := range comparisons {
			untuned = append(untuned, trial{row{name: "Not fine-tuned", published: c.untuned, by: sapBERT, against: len(t.rows) + 1}, c.dictionary, 1})
			tuned = append(tuned, trial{row{name: "Fine-tuned", published: c.tuned, by: sapBERT, against: len(t.rows) + 1 + i}, c.dictionary, 1})
		}
		untuned[0].against = 0
		recipe := l.elRecipe(spanish.runOf(model))
		if err := (&linker{lab: l, model: model, recipe: recipe}).fill(ctx, t, untuned...); err != nil {
			return err
		}
		k, err := l.newLinker(ctx, model, d.mentions.terms, recipe)
		if err != nil {
			return err
		}
		if err := k.fill(ctx, t, tuned...); err != nil {
			return err
		}
	}
	return nil
}
