package ner

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/engine/bridge"
	"github.com/medspan/medspan/internal/engine/head"
	"github.com/medspan/medspan/internal/engine/model"
	"github.com/medspan/medspan/internal/engine/train"
	"github.com/medspan/medspan/transformer"
)

// A Report says how a tagger's training went.
type Report struct {
	// History's dev score is the strict F1 over all the dev mentions.
	medspan.History
	// Misfits counts the training mentions that tags cannot express.
	Misfits medspan.Misfits
	// These are the recipe's, or those that were chosen for it.
	Head                     Head
	BatchSize                int
	LearningRate, LayerDecay float64
}

// Report returns the record of the training run, or nil for a tagger that was loaded.
func (t *Tagger) Report() *Report { return t.report }

var errNoEncoder = errors.New("training needs an encoder")

// Train fine-tunes a copy of the encoder to find the entities of the training
// documents. It keeps the epoch with the best F1 on dev, or the last if dev is
// empty. A nil recipe means [DefaultRecipe]. The encoder and the documents stay
// as they are.
//
// If ctx ends or a training checkpoint cannot be written after the first epoch, Train
// returns the best tagger so far together with the error, for the caller to save and close.
func Train(ctx context.Context, encoder *transformer.Encoder, training, dev medspan.Corpus, recipe *Recipe) (*Tagger, error) {
	if encoder == nil {
		return nil, errNoEncoder
	}
	tagger, _, err := stage{source: bridge.Unwrap(encoder).Model, training: training, dev: dev}.run(ctx, cmp.Or(recipe, DefaultRecipe()))
	return tagger, err
}

// A stage holds the inputs of one training run: the starting model and the corpora.
type stage struct {
	source        *model.Model
	training, dev medspan.Corpus
	// earlier and earlierHead are the source's classes and head. They are nil unless
	// the new head inherits their weights.
	earlier     *tagset
	earlierHead *head.Classifier
	// draws is nil unless the run is a distillation. It has the soft targets of each training document.
	draws   [][]marking
	linking linking
}

// run trains a tagger. It returns the history even if it has no tagger to return.
func (s stage) run(ctx context.Context, recipe *Recipe) (*Tagger, medspan.History, error) {
	var history medspan.History
	if err := errors.Join(recipe.Validate(), checkCorpora(s.training, s.dev)); err != nil {
		return nil, history, err
	}
	release, err := s.source.Hold()
	if err != nil {
		return nil, history, err
	}
	defer release()

	d, err := newDataset(s, recipe)
	if err != nil {
		return nil, history, err
	}
	trainable, err := s.newTrainable(d)
	if err != nil {
		return nil, history, err
	}
	defer trainable.Close()

	task := d.task(trainable)
	defer s.linking.addTo(&task, trainable, d.Training)()
	trained, history, stopped := train.Run(ctx, trainable, task, d.Training)
	if trained == nil {
		return nil, history, stopped
	}
	tagger, err := d.tagger(trained)
	if err != nil {
		return nil, history, errors.Join(err, trained.Close())
	}
	tagger.splitter.verbatim = false // that was for the run alone
	tagger.report = &Report{history, d.misfits, d.Head, d.BatchSize, d.LearningRate, d.LayerDecay}
	return tagger, history, stopped
}

func (s stage) newTrainable(d *dataset) (*model.Trainable, error) {
	origins, err := originsOf(d.tagset, s.earlier)
	if err != nil {
		return nil, err
	}
	devExamples, _, _ := examplesOf(s.dev.Unannotated(), d.splitter, d.tagset)
	trainable, err := s.source.NewTrainable([]head.Head{d.classifier}, slices.Concat(d.examples, devExamples, d.noise.vocabulary(), s.linking.examples), float32(d.Dropout), d.Seed)
	if err != nil || s.earlier == nil {
		return trainable, err
	}
	if err := d.classifier.Inherit(trainable.Device(), s.earlierHead, origins); err != nil {
		return nil, errors.Join(err, trainable.Close())
	}
	return trainable, nil
}
