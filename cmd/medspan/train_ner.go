package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/cmd/medspan/internal/cli"
	"github.com/medspan/medspan/internal/files/console"
	"github.com/medspan/medspan/ner"
)

const trainNERHelp = `
Examples:
  medspan train-ner -model FacebookAI/xlm-roberta-base -train corpus/train -o models/symptoms
  medspan train-ner -model models/symptoms -recipe cardiology -train cardio -o models/cardio
  medspan train-ner -model FacebookAI/xlm-roberta-base -train corpus/train -train cardio -weight cardio=2 -o models/both
  medspan train-ner -model FacebookAI/xlm-roberta-base -train corpus/train -unlabelled notes -o models/symptoms
  medspan train-ner -model FacebookAI/xlm-roberta-base -match -terms icd10.tsv -train notes -o models/findings
  medspan train-ner -model FacebookAI/xlm-roberta-base -train corpus/train -search lr=2e-5,5e-5 -search batch=8,16 -o models/symptoms

Usage: medspan train-ner -model M -train PATH [-dev PATH] [-match -terms FILE] [flags] -o DIR

Train-ner fine-tunes an encoder to find the entities of a corpus, and saves the
epoch with the best F1 on the dev documents; after Ctrl-C, the best so far. M is
a folder or a Hugging Face id; if it is a tagger, the labels that the corpus
shares keep their weights. PATH is a folder of .txt and .ann files, or a file in
a format of -from. With -search it first tries several settings, each from the
encoder of M, and then trains with the best.

Several corpora may label different things. A label that one of them does not
annotate is unknown there, in training and in the dev score.

With -unlabelled, a teacher marks those notes, and the encoder of M learns from
them for one epoch and then from -train.

With -match, the notes of -train need no labels. The names of -terms are marked
in them, and the encoder of M learns to find those and others like them.
`

func runTrainNER(ctx context.Context, c *cli.Command) error {
	t, parsedRecipe := trainingFlags(c, "tagger", "an encoder, or a tagger to go on training"), taggerRecipeFlags(c)
	settings, teacher := searchFlags(c), cli.TeacherFlags(c, t.in)
	sources, self := cli.SourcesFlags(c), selfTrainingFlags(c, t)
	t.read = sources.Read
	if err := t.parse(c); err != nil {
		return err
	}
	if err := cmp.Or(settings.check(), teacher.Declare(), sources.Check(t.trainPaths, t.devPaths), self.declare(teacher.Match)); err != nil {
		return err
	}
	if teacher.Match {
		if err := t.holdNothingOut(c); err != nil {
			return err
		}
	}
	recipe, err := parsedRecipe(teacher.Match)
	if err != nil {
		return err
	}
	train, dev, err := t.prepare(&recipe.Training, append(self.files(recipe.Checkpoint), settings.grid.Log)...)
	if err != nil {
		return err
	}
	if err := self.readNotes(); err != nil {
		return err
	}
	if err := settings.run(ctx, t, train, dev, recipe); err != nil {
		return err
	}
	tagger, trainErr := t.trainTagger(ctx, teacher, self, train, dev, recipe)
	if tagger == nil {
		return trainErr
	}
	defer tagger.Close()
	report := tagger.Report()
	console.Notef("trained with -head %v -batch %d -lr %g -layer-decay %g", report.Head, report.BatchSize, report.LearningRate, cmp.Or(report.LayerDecay, 1))
	console.Notef("%v", report.Misfits)
	return t.finish(tagger.Save, report.History, recipe.Checkpoint, trainErr, self.files(recipe.Checkpoint)...)
}

// trainTagger starts from a tagger if the model is one, and otherwise from its encoder.
func (t *training) trainTagger(ctx context.Context, teacher *cli.Teacher, self *selfTraining, train, dev medspan.Corpus, recipe *ner.Recipe) (*ner.Tagger, error) {
	if teacher.Match {
		return t.teachTagger(ctx, teacher, train, dev, recipe)
	}
	if self.wanted() {
		return self.train(ctx, train, dev, recipe)
	}
	earlier, err := ner.Load(ctx, t.model, t.engine.Tagger(recipe.Progress))
	if err == nil {
		defer earlier.Close()
		console.Notef("going on from a tagger with the labels %v", earlier.Labels())
		return ner.Continue(ctx, earlier, train, dev, recipe)
	} else if !errors.Is(err, ner.ErrNotATagger) {
		return nil, err
	}
	encoder, err := t.loadEncoder(ctx, recipe.Progress)
	if err != nil {
		return nil, err
	}
	defer encoder.Close()
	return ner.Train(ctx, encoder, train, dev, recipe)
}
