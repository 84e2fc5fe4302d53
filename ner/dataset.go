package ner

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/engine/head"
	"github.com/medspan/medspan/internal/engine/model"
	"github.com/medspan/medspan/internal/engine/train"
	"github.com/medspan/medspan/internal/text/identity"
)

// A dataset holds the training examples that a recipe makes of a corpus, and
// what a run needs to train on them and to score the dev documents.
type dataset struct {
	// Recipe is a copy in which nothing is left to choose.
	*Recipe
	saved    settings
	splitter splitter
	tagset   tagset
	// classifier is the head that the run trains.
	classifier *head.Classifier
	examples   []model.Example
	misfits    medspan.Misfits
	noise      noise
	mixture    mixture
	dev        medspan.Corpus
	identity   string
}

func newDataset(s stage, recipe *Recipe) (d *dataset, err error) {
	recipe = s.resuming(*recipe)
	recipe.Head = recipe.Head.forCorpus(s.training)
	if recipe.LearningRate == 0 {
		recipe.chooseRates(s.source.Config())
	}
	d = &dataset{Recipe: recipe, saved: recipe.settings(s.training), dev: withoutCopies(s.dev), identity: s.identity(recipe)}
	if d.splitter, err = newSplitter(s.source, d.saved, 0, 0); err != nil {
		return nil, err
	}
	d.adaptToCheckpoint()
	if d.tagset, err = newTagset(iob2(s.training.Labels(), recipe.Head), d.saved); err != nil {
		return nil, err
	}
	d.classifier = d.tagset.classifier(s.source.Config())
	var windows []window
	d.examples, windows, d.misfits = examplesOf(s.training, d.splitter, d.tagset)
	if len(d.examples) == 0 {
		return nil, errors.New("the training corpus has no words")
	}
	if !slices.ContainsFunc(d.examples, train.HasMark) {
		return nil, errors.New("no mention of the training corpus holds a word")
	}
	if recipe.Negatives > 0 {
		for chain := range d.tagset.chains {
			hideSuspects(d.examples, windows, chain)
		}
	}
	usages, err := usagesOf(s.training)
	if err != nil {
		return nil, err
	}
	d.mixture = newMixture(d.examples, windows, usages, d.tagset)
	d.classifier.Partial = d.mixture.unknownTags != nil
	if s.draws != nil {
		d.useDraws(s, windows)
	}
	if recipe.BatchSize == 0 {
		recipe.BatchSize = d.batchSize()
	}
	d.noise, err = newNoise(recipe, d.splitter, d.examples, windows)
	return d, err
}

// withoutCopies leaves out a dev set's augmented copies, whose mentions are guesses, unless it has nothing else.
func withoutCopies(dev medspan.Corpus) medspan.Corpus {
	originals := slices.DeleteFunc(slices.Clone(dev), func(doc *medspan.Document) bool { return identity.Document{ID: doc.ID}.IsCopy() })
	if len(originals.Labels()) == 0 {
		return dev
	}
	return originals
}

// identity is a digest of the corpora, and of the recipe without its Training.
func (s stage) identity(r *Recipe) string {
	digest := sha256.New()
	fmt.Fprintln(digest, r.Head, r.Passage, r.Context, r.UnknownNoise, r.RandomNoise, r.SkipEmpty)
	if r.CaseNoise > 0 || r.AccentNoise > 0 || r.Spacing != SpacingOfCorpus { // without these, a checkpoint of any release has one digest
		fmt.Fprintln(digest, r.CaseNoise, r.AccentNoise, r.Spacing)
	}
	if r.Negatives > 0 {
		fmt.Fprintln(digest, "negatives", r.Negatives)
	}
	for _, corpus := range []medspan.Corpus{s.training, s.dev} {
		fmt.Fprintln(digest, len(corpus))
		for _, doc := range corpus {
			fmt.Fprintf(digest, "%q\n", doc.Text)
			for _, e := range doc.Entities {
				fmt.Fprintf(digest, "%v %v %q\n", e.Span, e.Fragments, e.Label)
			}
		}
	}
	writeUsages(digest, s.training)
	return fmt.Sprintf("%.16x", digest.Sum(nil))
}

func (d *dataset) tagger(m *model.Model) (*Tagger, error) {
	return newTagger(m, d.classifier, d.saved, d.splitter, d.tagset)
}

func (d *dataset) task(trainable *model.Trainable) train.Task {
	task := train.Supervised(trainable, d.examples, func(example model.Example, seed uint32) model.Example {
		return d.mixture.apply(d.noise.apply(example, seed))
	})
	task.Identity = d.identity
	if weights := d.mixture.weights(d.examples, d.SkipEmpty); weights != nil {
		task.Weigh(weights, d.Seed)
	} else if d.SkipEmpty > 0 {
		task.SkipEmpty(d.examples, d.SkipEmpty)
	}
	if len(d.dev) > 0 {
		task.Score = func(ctx context.Context) (float64, error) {
			tagger, err := d.tagger(trainable.Model)
			if err != nil {
				return 0, err
			}
			return f1(ctx, tagger, d.dev)
		}
	}
	return task
}
