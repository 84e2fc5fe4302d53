// Train-ner fine-tunes an encoder on an annotated corpus, and saves the tagger.
package main

import (
	"context"
	"flag"
	"fmt"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/examples/internal/cli"
	"github.com/medspan/medspan/ner"
	"github.com/medspan/medspan/transformer"
)

const usage = `
Usage: train-ner -model M -train PATH [-dev PATH] [flags] -o DIR

Train-ner fine-tunes an encoder to find the entities of a corpus, and saves the
epoch with the best F1 on the dev documents. M is a folder or a Hugging Face id.
PATH is a folder of .txt and .ann files, or a JSONL, CoNLL, PubTator or
mention-TSV file.

  train-ner -model FacebookAI/xlm-roberta-base -train corpus/train -o models/symptoms
`

func main() { cli.Main(run) }

func run(ctx context.Context) error {
	var trainPaths, devPaths cli.Strings
	in, recipe := cli.InputFlags(), ner.DefaultRecipe()
	name := flag.String("model", "", "the `encoder` to start from")
	dir := flag.String("o", "", "the `folder` to save the tagger in")
	flag.Var(&trainPaths, "train", "the training corpus's `path`; may repeat")
	flag.Var(&devPaths, "dev", "the dev corpus's `path`; may repeat")
	devIn := in.Second("dev")
	holdOut := flag.Float64("hold-out", 0.1, "without -dev, the `share` of the training documents that serves as dev; 0 keeps the last epoch")
	flag.IntVar(&recipe.Epochs, "epochs", recipe.Epochs, "passes over the corpus")
	flag.IntVar(&recipe.BatchSize, "batch", recipe.BatchSize, "sentences in a step")
	flag.Float64Var(&recipe.LearningRate, "lr", recipe.LearningRate, "peak learning `rate`")
	flag.Uint64Var(&recipe.Seed, "seed", recipe.Seed, "seed of the split and of the training")
	threads := flag.Int("threads", 0, "cores to use (default: all)")
	switch args := cli.Parse(usage); {
	case len(args) > 0:
		return cli.Usagef("unexpected argument %s: give each corpus its own -train", args[0])
	case *name == "" || len(trainPaths) == 0 || *dir == "":
		return cli.Usagef("-model, -train and -o are required")
	case !(*holdOut >= 0 && *holdOut < 1):
		return cli.Usagef("-hold-out is %v, and must be at least 0 and below 1", *holdOut)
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
	encoder, err := transformer.Load(ctx, *name, &transformer.Config{Threads: *threads, Progress: recipe.Progress})
	if err != nil {
		return err
	}
	defer encoder.Close()
	tagger, err := ner.Train(ctx, encoder, train, dev, recipe)
	if err != nil {
		return err
	}
	defer tagger.Close()
	if err := tagger.Save(*dir); err != nil {
		return err
	}

	report := tagger.Report()
	cli.Notef("%v", report.Losses)
	fmt.Printf("Saved epoch %d in %s", report.Best, *dir)
	if best := report.Epochs[report.Best-1]; best.Scored {
		fmt.Printf(", with a dev F1 of %.4f", best.DevScore)
	}
	fmt.Println(".")
	return nil
}

func readCorpora(in, devIn *cli.Input, trainPaths, devPaths []string, holdOut float64, seed uint64) (train, dev medspan.Corpus, err error) {
	all, err := in.Read(trainPaths...)
	if err != nil {
		return nil, nil, err
	}
	if len(devPaths) > 0 {
		dev, err = devIn.Read(devPaths...)
		return all, dev, err
	}
	if train, dev = all.Split(1-holdOut, seed); len(train.Labels()) == 0 || len(dev.Labels()) == 0 {
		return all, nil, nil // too few annotated documents to spare any
	}
	return train, dev, nil
}
