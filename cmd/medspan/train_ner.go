package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/cmd/medspan/internal/cli"
	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/internal/files/console"
	"github.com/medspan/medspan/ner"
	"github.com/medspan/medspan/transformer"
)

const trainNERHelp = `
Examples:
  medspan train-ner -model FacebookAI/xlm-roberta-base -train corpus/train -o models/symptoms
  medspan train-ner -model models/symptoms -recipe cardiology -train cardio -o models/cardio

Usage: medspan train-ner -model M -train PATH [-dev PATH] [flags] -o DIR

Train-ner fine-tunes an encoder to find the entities of a corpus, and saves the
epoch with the best F1 on the dev documents; after Ctrl-C, the best so far. M is
a folder or a Hugging Face id; if it is a tagger, the labels that the corpus
shares keep their weights. PATH is a folder of .txt and .ann files, or a file in
a format of -from.
`

func runTrainNER(ctx context.Context, c *cli.Command) error {
	var trainPaths, devPaths console.Strings
	in, parsedRecipe := cli.InputFlags(c), taggerRecipeFlags(c)
	from := baseModel{engine: cli.TrainingFlags(c)}
	c.Flags.StringVar(&from.name, "model", "", "the `model` to start from: an encoder, or a tagger to go on training")
	dir := c.Flags.String("o", "", "the `folder` to save the tagger in")
	historyPath := c.Flags.String("history", "", "also write each epoch's loss, dev F1 and speed to this JSON `file`")
	c.Flags.Var(&trainPaths, "train", "the training corpus's `path`; may repeat")
	c.Flags.Var(&devPaths, "dev", "the dev corpus's `path`; may repeat")
	devIn, replace := in.SecondInput(c, "dev"), cli.ReplaceFlag(c)
	holdOut := c.Flags.Float64("hold-out", 0.1, "without -dev, the `share` of the training documents that serves as dev; 0 keeps the last epoch")
	if err := c.ParseFlagsOnly("give each corpus its own -train"); err != nil {
		return err
	}
	switch {
	case from.name == "" || len(trainPaths) == 0 || *dir == "":
		return console.Usagef("-model, -train and -o are required")
	case !(*holdOut >= 0 && *holdOut < 1):
		return console.Usagef("-hold-out is %v, and must be at least 0 and below 1", *holdOut)
	}
	recipe, err := parsedRecipe()
	if err != nil {
		return err
	}
	if err := cmp.Or(in.Declare(trainPaths...), in.Files.AddInputs(devIn().Paths(devPaths...)...)); err != nil {
		return err
	}
	if err := replace.CheckTraining(from.name, *dir, recipe.Checkpoint, *historyPath); err != nil {
		return err
	}
	if err := transformer.CheckFolder(*dir); err != nil {
		return err
	}
	train, dev, err := readCorpora(in, devIn(), trainPaths, devPaths, *holdOut, recipe.Seed)
	if err != nil {
		return err
	}
	console.Notef("%d training and %d dev documents, with the labels %v", len(train), len(dev), train.Labels())

	recipe.Progress = console.Progress()
	tagger, trainErr := from.train(ctx, train, dev, recipe)
	if tagger == nil {
		return trainErr
	}
	defer tagger.Close()
	if err := saveTagger(in.Files, tagger, *dir, *historyPath); err != nil {
		return errors.Join(trainErr, err)
	}
	if trainErr == nil && recipe.Checkpoint != "" {
		return os.Remove(recipe.Checkpoint)
	}
	return trainErr
}

func readCorpora(in, devIn *cli.Input, trainPaths, devPaths []string, holdOut float64, seed uint64) (train, dev medspan.Corpus, err error) {
	if train, err = in.ReadGold(trainPaths...); err != nil {
		return nil, nil, err
	}
	if len(devPaths) > 0 {
		dev, err = devIn.ReadGold(devPaths...)
		return train, dev, err
	}
	train, dev = train.HoldOut(holdOut, seed)
	if holdOut > 0 && dev == nil {
		console.Notef("too few annotated documents to hold any out: training has no validation")
	}
	return train, dev, nil
}

// A baseModel is the model that training starts from.
type baseModel struct {
	name   string
	engine *cli.Engine
}

func (m baseModel) train(ctx context.Context, train, dev medspan.Corpus, recipe *ner.Recipe) (*ner.Tagger, error) {
	earlier, err := ner.Load(ctx, m.name, m.engine.Tagger(recipe.Progress))
	if err == nil {
		defer earlier.Close()
		console.Notef("going on from a tagger with the labels %v", earlier.Labels())
		return ner.Continue(ctx, earlier, train, dev, recipe)
	} else if !errors.Is(err, ner.ErrNotATagger) {
		return nil, err
	}
	encoder, err := transformer.Load(ctx, m.name, m.engine.Encoder(transformer.DeclaredPooling, recipe.Progress))
	if err != nil {
		return nil, err
	}
	defer encoder.Close()
	return ner.Train(ctx, encoder, train, dev, recipe)
}

func saveTagger(files *corpusio.Files, tagger *ner.Tagger, dir, historyPath string) error {
	if err := files.SaveFolder(dir, tagger.Save, transformer.CheckFolder); err != nil {
		return err
	}
	report := tagger.Report()
	console.Notef("%v", report.Misfits)
	fmt.Printf("Saved epoch %d in %s", report.Best, dir)
	if best := report.Epochs[report.Best-1]; best.Scored {
		fmt.Printf(", with a dev F1 of %.4f", best.DevScore)
	}
	fmt.Println(".")
	if historyPath == "" {
		return nil
	}
	return files.WriteFile(historyPath, func(w io.Writer) error { return medspan.WriteHistory(w, report.History) })
}
