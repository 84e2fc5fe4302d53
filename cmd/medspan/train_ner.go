package main

import (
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
  medspan train-ner -model FacebookAI/xlm-roberta-base -train corpus/train -search lr=2e-5,5e-5 -search batch=8,16 -o models/symptoms

Usage: medspan train-ner -model M -train PATH [-dev PATH] [flags] -o DIR

Train-ner fine-tunes an encoder to find the entities of a corpus, and saves the
epoch with the best F1 on the dev documents; after Ctrl-C, the best so far. M is
a folder or a Hugging Face id; if it is a tagger, the labels that the corpus
shares keep their weights. PATH is a folder of .txt and .ann files, or a file in
a format of -from. With -search it first tries several settings, each from the
encoder of M, and then trains with the best.
`

func runTrainNER(ctx context.Context, c *cli.Command) error {
	t, parsedRecipe := trainingFlags(c, "tagger", "an encoder, or a tagger to go on training"), taggerRecipeFlags(c)
	settings := searchFlags(c)
	if err := t.parse(c); err != nil {
		return err
	}
	if err := settings.check(); err != nil {
		return err
	}
	recipe, err := parsedRecipe()
	if err != nil {
		return err
	}
	train, dev, err := t.prepare(&recipe.Training, settings.grid.Log)
	if err != nil {
		return err
	}
	if err := settings.run(ctx, t, train, dev, recipe); err != nil {
		return err
	}
	tagger, trainErr := t.trainTagger(ctx, train, dev, recipe)
	if tagger == nil {
		return trainErr
	}
	defer tagger.Close()
	console.Notef("%v", tagger.Report().Misfits)
	return t.finish(tagger.Save, tagger.Report().History, recipe.Checkpoint, trainErr)
}

// trainTagger starts from a tagger if the model is one, and otherwise from its encoder.
func (t *training) trainTagger(ctx context.Context, train, dev medspan.Corpus, recipe *ner.Recipe) (*ner.Tagger, error) {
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
