// Train-ner fine-tunes an encoder on an annotated corpus, and saves the tagger.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/examples/internal/cli"
	"github.com/medspan/medspan/examples/internal/engine"
	"github.com/medspan/medspan/ner"
	"github.com/medspan/medspan/transformer"
)

const usage = `
Usage: train-ner -model M -train PATH [-dev PATH] [flags] -o DIR

Train-ner fine-tunes an encoder to find the entities of a corpus, and saves the
epoch with the best F1 on the dev documents; after Ctrl-C, the best so far. M is
a folder or a Hugging Face id; if it is a tagger, the labels that the corpus
shares keep their weights. PATH is a folder of .txt and .ann files, or a file in
a format of -from.

  train-ner -model FacebookAI/xlm-roberta-base -train corpus/train -o models/symptoms
  train-ner -model models/symptoms -recipe cardiology -train cardio -o models/cardio
`

func main() { cli.Main(run) }

func run(ctx context.Context) error {
	var trainPaths, devPaths cli.Strings
	in, parsedRecipe := cli.InputFlags(), recipeFlags()
	from := start{runs: engine.TrainingFlags()}
	flag.StringVar(&from.name, "model", "", "the `model` to start from: an encoder, or a tagger to go on training")
	dir := flag.String("o", "", "the `folder` to save the tagger in")
	historyPath := flag.String("history", "", "also write each epoch's loss, dev F1 and speed to this JSON `file`")
	flag.Var(&trainPaths, "train", "the training corpus's `path`; may repeat")
	flag.Var(&devPaths, "dev", "the dev corpus's `path`; may repeat")
	devIn, replace := in.Second("dev"), cli.ReplaceFlag(in)
	holdOut := flag.Float64("hold-out", 0.1, "without -dev, the `share` of the training documents that serves as dev; 0 keeps the last epoch")
	switch args := cli.Parse(usage); {
	case len(args) > 0:
		return cli.Usagef("unexpected argument %s: give each corpus its own -train", args[0])
	case from.name == "" || len(trainPaths) == 0 || *dir == "":
		return cli.Usagef("-model, -train and -o are required")
	case !(*holdOut >= 0 && *holdOut < 1):
		return cli.Usagef("-hold-out is %v, and must be at least 0 and below 1", *holdOut)
	}
	recipe, err := parsedRecipe()
	if err != nil {
		return err
	}
	in.Gold = true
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
	cli.Notef("%d training and %d dev documents, with the labels %v", len(train), len(dev), train.Labels())

	recipe.Progress = cli.Progress()
	tagger, stopped := from.train(ctx, train, dev, recipe)
	if tagger == nil {
		return stopped
	}
	defer tagger.Close()
	if err := save(in.Files, tagger, *dir, *historyPath); err != nil {
		return errors.Join(stopped, err)
	}
	if stopped == nil && recipe.Checkpoint != "" {
		return os.Remove(recipe.Checkpoint)
	}
	return stopped
}

// A start is the model that training starts from.
type start struct {
	name string
	runs *engine.Options
}

func (s start) train(ctx context.Context, train, dev medspan.Corpus, recipe *ner.Recipe) (*ner.Tagger, error) {
	earlier, err := ner.Load(ctx, s.name, s.runs.Tagger(recipe.Progress))
	if err == nil {
		defer earlier.Close()
		cli.Notef("going on from a tagger with the labels %v", earlier.Labels())
		return ner.Continue(ctx, earlier, train, dev, recipe)
	} else if !errors.Is(err, ner.ErrNotATagger) {
		return nil, err
	}
	encoder, err := transformer.Load(ctx, s.name, s.runs.Encoder(transformer.DeclaredPooling, recipe.Progress))
	if err != nil {
		return nil, err
	}
	defer encoder.Close()
	return ner.Train(ctx, encoder, train, dev, recipe)
}

func save(files *corpusio.Files, tagger *ner.Tagger, dir, historyPath string) error {
	if err := files.SaveFolder(dir, tagger.Save, transformer.CheckFolder); err != nil {
		return err
	}
	report := tagger.Report()
	cli.Notef("%v", report.Misfits)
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
