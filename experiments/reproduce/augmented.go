package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/augment"
	"github.com/medspan/medspan/embed"
)

func (l *lab) augmentRecipe(language string, threshold float64) (_ *augment.Recipe, err error) {
	recipe := augment.DefaultRecipe()
	recipe.Threshold, recipe.AsPublished, recipe.Seed, recipe.Progress = threshold, !l.ownRecipes, l.seed, l.progress
	recipe.Words, err = augment.WordsOf(language)
	return recipe, err
}

// augmented returns the tagger with more to train on, and so with more steps in
// as many epochs. The inputs are whatever else decides what grow returns.
func (t tagger) augmented(note string, grow func() (medspan.Corpus, error), inputs ...any) (*tagger, error) {
	path, err := named(t.work, "augmented", t.train, t.ownRecipes, t.seed, inputs)
	if err != nil {
		return nil, err
	}
	t.corpus, t.differs = t.corpus+" with copies", append(slices.Clip(t.differs), note)
	t.train, err = corpora.keep(t.files, path, grow)
	return &t, err
}

// withSynonyms augments as the dissertation does.
func (t *tagger) withSynonyms(ctx context.Context, language string, threshold float64) (*tagger, error) {
	note := "Word2vec on the training texts stands in for the dissertation's, which learnt from Wikimedia's dumps."
	if t.vectors != "" {
		note = t.ownVectors()
	}
	return t.augmented(note, func() (medspan.Corpus, error) {
		recipe, err := t.augmentRecipe(language, threshold)
		if err != nil {
			return nil, err
		}
		vectors, err := t.wordVectors(ctx, t.train)
		if err != nil {
			return nil, err
		}
		more, _, err := augment.Synonyms(ctx, t.train, vectors, recipe)
		return more, err
	}, "synonyms", t.vectors, language, threshold)
}

func (l *lab) ownVectors() string {
	return "The word vectors are " + l.vectors + ", and the published figure is word2vec's."
}

// wordVectors loads -vectors, or trains some on the texts.
func (l *lab) wordVectors(ctx context.Context, texts medspan.Corpus) (*embed.Vectors, error) {
	if l.vectors != "" {
		return embed.Load(ctx, l.vectors, &embed.ReadConfig{Progress: l.progress})
	}
	// So little text needs many passes, or all words stay near each other. Only one thread repeats its result.
	recipe := embed.Word2VecRecipe()
	recipe.Dimension, recipe.Epochs, recipe.Threads, recipe.Seed = 100, 30, 1, l.seed
	vectors, err := embed.Train(ctx, embed.Documents(texts), recipe)
	if err != nil {
		return nil, fmt.Errorf("training word vectors: %w", err)
	}
	return vectors, nil
}

// withTerms augments by context similarity, as the cardiology paper does.
func (t *tagger) withTerms(ctx context.Context, gazetteer []medspan.Term) (*tagger, error) {
	return t.augmented("The row's own pretrained model finds the terms nearest to a sentence.", func() (medspan.Corpus, error) {
		recipe, err := t.augmentRecipe("es", 0)
		if err != nil {
			return nil, err
		}
		encoder, err := t.encoder(ctx, t.model)
		if err != nil {
			return nil, err
		}
		more, _, err := augment.Context(ctx, t.train, encoder, gazetteer, recipe)
		return more, err
	}, "context", t.model, gazetteer)
}
