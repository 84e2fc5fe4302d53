package ner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/eval"
	"github.com/medspan/medspan/internal/model"
	"github.com/medspan/medspan/internal/train"
	"github.com/medspan/medspan/transformer"
)

// A Recipe says how to train a tagger. An example is a sentence.
type Recipe struct {
	transformer.Training
}

// DefaultRecipe returns the usual settings for fine-tuning a BERT on a few
// thousand sentences.
func DefaultRecipe() *Recipe {
	return &Recipe{transformer.Training{
		Epochs:       5,
		BatchSize:    16,
		LearningRate: 5e-5,
		Warmup:       0.1,
		WeightDecay:  0.01,
		MaxGradNorm:  1,
		Dropout:      0.1,
		Seed:         1,
	}}
}

// A Report says how a tagger's training went.
type Report struct {
	// History has the strict micro F1 as each epoch's dev score.
	medspan.History
	// Losses counts the training mentions that tags cannot express.
	Losses medspan.Losses
}

// Report returns the record of the training run, or nil for a tagger that was loaded.
func (t *Tagger) Report() *Report { return t.report }

// Train fine-tunes a copy of the encoder to find the entities of the training
// documents. It keeps the epoch with the best F1 on dev, or the last if dev is
// empty. A nil recipe means [DefaultRecipe]. The encoder and the documents stay
// as they are.
func Train(ctx context.Context, encoder *transformer.Encoder, training, dev medspan.Corpus, recipe *Recipe) (*Tagger, error) {
	if encoder == nil {
		return nil, errors.New("training needs an encoder")
	}
	settings := train.Settings(cmp.Or(recipe, DefaultRecipe()).Training)
	if err := errors.Join(settings.Validate(), checkCorpora(training, dev)); err != nil {
		return nil, err
	}
	source := (*model.Model)(encoder)
	release, err := source.Hold()
	if err != nil {
		return nil, err
	}
	defer release()

	cutter, err := newCutter(source, trainedHere, 0, 0)
	if err != nil {
		return nil, err
	}
	set, err := newTagset(iob2(training.Labels()), trainedHere)
	if err != nil {
		return nil, err
	}
	examples, losses := examplesOf(training, cutter, set.names)
	if len(examples) == 0 {
		return nil, errors.New("the training corpus has no words")
	}
	devExamples, _ := examplesOf(dev.Unannotated(), cutter, set.names)
	head := model.NewClassifier(source.Config(), set.names)
	trainee, err := source.NewTrainee(head, slices.Concat(examples, devExamples), float32(settings.Dropout), settings.Seed)
	if err != nil {
		return nil, err
	}
	defer trainee.Close()

	tagger := &Tagger{model: trainee.Model, settings: trainedHere, cutter: cutter, tagset: set, report: &Report{Losses: losses}}
	task := train.Classification(trainee, examples)
	if len(dev) > 0 {
		task.Score = func(ctx context.Context) (float64, error) { return tagger.f1(ctx, dev) }
	}
	if tagger.model, tagger.report.History, err = train.Run(ctx, trainee, task, settings); err != nil {
		return nil, err
	}
	return tagger, nil
}

func checkCorpora(training, dev medspan.Corpus) error {
	if err := checkCorpus("training", training); err != nil || len(dev) == 0 {
		return err
	}
	if err := checkCorpus("dev", dev); err != nil {
		return err
	}
	labels := training.Labels()
	if !slices.ContainsFunc(dev.Labels(), func(label string) bool { return slices.Contains(labels, label) }) {
		return fmt.Errorf("the training corpus has the labels %v, and the dev corpus none of them but %v", labels, dev.Labels())
	}
	for _, match := range training.Shared(dev) {
		// One without the other is innocent among numbered sentences.
		if id := match.Document.ID; id != "" && id == match.Other.ID && match.SameText {
			return fmt.Errorf("document %q is in both the training and the dev corpus", id)
		}
	}
	return nil
}

func checkCorpus(name string, corpus medspan.Corpus) error {
	entities := 0
	for _, doc := range corpus {
		err := doc.Validate()
		if err == nil && slices.ContainsFunc(doc.Entities, func(e medspan.Entity) bool { return e.Label == "" }) {
			err = errors.New("an entity has no label")
		}
		if err != nil {
			return fmt.Errorf("the %s corpus: %w", name, &medspan.DocumentError{Document: doc, Err: err})
		}
		entities += len(doc.Entities)
	}
	switch {
	case len(corpus) == 0:
		return fmt.Errorf("the %s corpus is empty", name)
	case entities == 0:
		return fmt.Errorf("the %s corpus has no entities in its %d documents", name, len(corpus))
	}
	return nil
}

// f1 is the tagger's strict micro F1 on annotated documents.
func (t *Tagger) f1(ctx context.Context, corpus medspan.Corpus) (float64, error) {
	gold := make(medspan.Corpus, len(corpus))
	for i, doc := range corpus {
		// Scoring goes by id, and these documents need not have distinct ones.
		gold[i] = &medspan.Document{ID: strconv.Itoa(i), Text: doc.Text, Entities: doc.Entities}
	}
	predicted := gold.Unannotated()
	if err := t.Annotate(ctx, predicted...); err != nil {
		return 0, err
	}
	report, err := eval.NER(gold.Mentions(), predicted.Mentions(), nil)
	if errors.Is(err, eval.ErrDisjoint) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	return report.F1, nil
}
