package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/augment"
)

// An expansion is some new names to train on, and the row that they are for.
type expansion struct {
	row
	names []medspan.Term
}

// byThreshold is one language of the dissertation's tables 4.15 and 4.17.
func (g language) byThreshold(ctx context.Context, l *lab, t *table) error {
	d, err := g.prepare(l, t)
	if err != nil {
		return err
	}
	expansions, err := g.expand(ctx, l, d.mentions.terms)
	if err != nil {
		return err
	}
	none := expansion{row: row{name: "No new names", published: g.runOf(sapBERT).accuracy}}
	for _, model := range l.modelsOr(sapBERT) {
		baseline := 0
		for _, e := range slices.Concat([]expansion{none}, expansions) {
			k, err := l.newLinker(ctx, model, slices.Concat(d.mentions.terms, e.names), l.elRecipe(g.runOf(model)))
			if err != nil {
				return err
			}
			e.by, e.against = sapBERT, baseline
			if err := k.fill(ctx, t, trial{e.row, d.both, 1}); err != nil {
				return err
			}
			if baseline == 0 {
				baseline = len(t.rows)
			}
		}
	}
	return nil
}

// expand makes names with -vectors, or else reads the dissertation's own.
func (g language) expand(ctx context.Context, l *lab, terms []medspan.Term) (all []expansion, err error) {
	if l.vectors == "" {
		s := &shelf{files: l.files, dir: l.data}
		read := func(title, folder string, published [len(thresholds)]float64) {
			for i, threshold := range thresholds {
				r := row{name: fmt.Sprint(title, " above ", threshold), published: published[i]}
				all = append(all, expansion{r, s.newNames(folder, g.code, threshold)})
			}
		}
		read("Word2vec", "word2vec", g.word2vec)
		read("FastText", "fasttext", g.fastText)
		return all, s.err
	}

	vectors, err := l.wordVectors(ctx, nil)
	if err != nil {
		return nil, err
	}
	for i, threshold := range thresholds {
		recipe, err := l.augmentRecipe(g.code, threshold)
		if err != nil {
			return nil, err
		}
		names, _, err := augment.Names(ctx, terms, vectors, recipe)
		if err != nil {
			return nil, err
		}
		r := row{name: fmt.Sprint("Synonyms above ", threshold), published: g.word2vec[i], differs: []string{l.ownVectors()}}
		all = append(all, expansion{r, names})
	}
	return all, nil
}
