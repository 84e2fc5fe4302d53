package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/augment"
	"github.com/medspan/medspan/embed"
)

func (env *environment) augmentRecipe(language string, threshold float64) (_ *augment.Recipe, err error) {
	recipe := augment.DefaultRecipe()
	recipe.Threshold, recipe.AsPublished, recipe.Seed, recipe.Progress = threshold, !env.ownRecipes, env.seed, env.progress
	recipe.Words, err = augment.WordsOf(language)
	return recipe, err
}

// augmented returns a copy of the tagger that trains on the result of augmentCorpus.
// It has as many epochs, and so more steps. inputs are the other values that the
// result depends on, for its name in the cache.
func (t tagger) augmented(note string, augmentCorpus func() (medspan.Corpus, error), inputs ...any) (*tagger, error) {
	path, err := cachePath(t.work, "augmented", t.train, t.ownRecipes, t.seed, inputs)
	if err != nil {
		return nil, err
	}
	t.corpus, t.deviations = t.corpus+" with copies", append(slices.Clip(t.deviations), note)
	t.train, err = corpora.loadOrCompute(t.files, path, augmentCorpus)
	return &t, err
}

// withSynonyms augments as the dissertation does.
func (t *tagger) withSynonyms(ctx context.Context, language string, threshold float64) (*tagger, error) {
	note := "Word2vec on the training texts stands in for the dissertation's, which learnt from Wikimedia's dumps."
	if t.vectors != "" {
		note = t.vectorsNote()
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

func (env *environment) vectorsNote() string {
	return "The word vectors are " + env.vectors + ", and the published figure is word2vec's."
}

// wordVectors loads -vectors, or trains some on the texts.
func (env *environment) wordVectors(ctx context.Context, texts medspan.Corpus) (*embed.Vectors, error) {
	if env.vectors != "" {
		return embed.Load(ctx, env.vectors, &embed.ReadConfig{Progress: env.progress})
	}
	// So little text needs many passes, or all words stay near each other.
	// Training is only reproducible on one thread.
	recipe := embed.Word2VecRecipe()
	recipe.Dimension, recipe.Epochs, recipe.Threads, recipe.Seed = 100, 30, 1, env.seed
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
