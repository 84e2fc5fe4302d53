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

// byThreshold reproduces one language of the dissertation's tables 4.15 and 4.17.
func (lang language) byThreshold(ctx context.Context, env *environment, t *table) error {
	d, err := lang.prepare(env, t)
	if err != nil {
		return err
	}
	expansions, err := lang.expand(ctx, env, d.mentions.terms)
	if err != nil {
		return err
	}
	none := expansion{row: row{name: "No new names", published: lang.runOf(sapBERT).accuracy}}
	for _, model := range env.modelsOr(sapBERT) {
		baseline := 0
		for _, e := range slices.Concat([]expansion{none}, expansions) {
			lk, err := env.newLinker(ctx, model, slices.Concat(d.mentions.terms, e.names), env.elRecipe(lang.runOf(model)))
			if err != nil {
				return err
			}
			e.publishedModel, e.baseline = sapBERT, baseline
			if err := lk.addRows(ctx, t, linkingRow{e.row, d.both, 1}); err != nil {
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
func (lang language) expand(ctx context.Context, env *environment, terms []medspan.Term) (all []expansion, err error) {
	if env.vectors == "" {
		data := env.dataReader()
		read := func(title, folder string, published [len(thresholds)]float64) {
			for i, threshold := range thresholds {
				r := row{name: fmt.Sprint(title, " above ", threshold), published: published[i]}
				all = append(all, expansion{r, data.newNames(folder, lang.code, threshold)})
			}
		}
		read("Word2vec", "word2vec", lang.word2vec)
		read("FastText", "fasttext", lang.fastText)
		return all, data.err
	}

	vectors, err := env.wordVectors(ctx, nil)
	if err != nil {
		return nil, err
	}
	for i, threshold := range thresholds {
		recipe, err := env.augmentRecipe(lang.code, threshold)
		if err != nil {
			return nil, err
		}
		names, _, err := augment.Names(ctx, terms, vectors, recipe)
		if err != nil {
			return nil, err
		}
		r := row{name: fmt.Sprint("Synonyms above ", threshold), published: lang.word2vec[i], deviations: []string{env.vectorsNote()}}
		all = append(all, expansion{r, names})
	}
	return all, nil
}
