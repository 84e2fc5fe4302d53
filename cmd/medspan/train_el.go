package main

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/medspan/medspan/cmd/medspan/internal/cli"
	"github.com/medspan/medspan/el"
	"github.com/medspan/medspan/internal/files/console"
	"github.com/medspan/medspan/transformer"
)

const trainELHelp = `
Examples:
  medspan train-el -model models/sapbert -terms symptoms.txt -o models/symptoms-el
  medspan train-el -model models/sapbert -terms symptoms.txt -batch 32,64 -lr 2e-5,1e-4 -log search.json -o models/symptoms-el
  medspan link -terms symptoms.txt -encoder models/symptoms-el mentions.tsv

Usage: medspan train-el -model M -terms FILE [-dev FILE] [flags] -o DIR

Train-el fine-tunes an encoder to put the names of a code close together, and
saves the epoch that links the validation mentions best. With several batch
sizes or rates, or with -refit, it tries each, and then trains with the best on
all the data. M is a folder or a Hugging Face id.
`

func runTrainEL(ctx context.Context, c *cli.Command) error {
	var (
		synonyms, pairs console.Strings
		grid            transformer.Grid
	)
	in, recipe := cli.InputFlags(c), el.DefaultRecipe()
	terms, replace := cli.TermsFlags(c, in), cli.ReplaceFlag(c)
	name := c.Flags.String("model", "", "the `encoder` to start from")
	dir := c.Flags.String("o", "", "the `folder` to save the encoder in")
	c.Flags.Var(&synonyms, "synonyms", "a `file` of more names, such as augmented ones, for training and not for the dictionary; may repeat")
	c.Flags.Var(&pairs, "pairs", "a `file` of code||name||name lines, or of translations as name||name; may repeat")
	endSection := c.Section(cli.RecipeSection)
	var pooling transformer.Pooling
	cli.PoolingFlag(c, &pooling)
	var prefix cli.Prefix
	cli.PrefixFlag(c, &prefix)
	c.Flags.IntVar(&recipe.Epochs, "epochs", recipe.Epochs, "passes over the pairs")
	c.Flags.Var(cli.List(&grid.BatchSizes, recipe.BatchSize), "batch", "pairs in a step, or `several,sizes` to try")
	c.Flags.Var(cli.List(&grid.LearningRates, recipe.LearningRate), "lr", "learning rate, or `several,rates` to try")
	c.Flags.IntVar(&recipe.Patience, "patience", 0, "stop after so many `epochs` without gain (default: never)")
	c.Flags.IntVar(&recipe.PairsPerCode, "pairs-per-code", recipe.PairsPerCode, "the most pairs of one code; 0 takes all")
	c.Flags.IntVar(&recipe.MaxTokens, "max-tokens", 0, "the most tokens of a name (default: the encoder's own limit)")
	c.Flags.Float64Var(&recipe.HoldOut, "hold-out", recipe.HoldOut, "without -dev, the `share` of the names that serves for validation; 0 keeps the last epoch")
	c.Flags.Uint64Var(&recipe.Seed, "seed", recipe.Seed, "seed of the split, the pairs and the training")
	refit := c.Flags.Bool("refit", false, "after validation, train again on all the data")
	c.Flags.StringVar(&grid.Log, "log", "", "a `file` that records each trial, so that a stopped search goes on")
	c.Flags.StringVar(&recipe.Checkpoint, "checkpoint", "", "a `file` for the state of a run, so that a stopped one goes on")
	endSection()
	engine := cli.TrainingFlags(c)
	if err := c.ParseFlagsOnly("give each file its own -terms"); err != nil {
		return err
	}
	if *name == "" || *dir == "" || !terms.Named() && len(pairs) == 0 {
		return console.Usagef("-model, -terms and -o are required")
	}
	recipe.BatchSize, recipe.LearningRate, recipe.Progress = grid.BatchSizes[0], grid.LearningRates[0], console.Progress()
	if err := cmp.Or(terms.Declare(synonyms...), in.Files.AddInputs(pairs...)); err != nil {
		return err
	}
	if err := replace.CheckTraining(*name, *dir, recipe.Checkpoint, grid.Log); err != nil {
		return err
	}
	if err := transformer.CheckFolder(*dir); err != nil {
		return err
	}
	data, err := readLinkingData(terms, synonyms, pairs)
	if err != nil {
		return err
	}

	encoder, err := transformer.Load(ctx, *name, prefix.In(engine.Encoder(pooling, recipe.Progress)))
	if err != nil {
		return err
	}
	defer encoder.Close()
	train := el.Train
	if *refit || grid.Log != "" || len(grid.BatchSizes)*len(grid.LearningRates) > 1 {
		train = gridSearchTrainer(&grid)
	}
	trained, report, err := train(ctx, encoder, data, recipe)
	if trained == nil {
		return err
	}
	defer trained.Close() // after Ctrl-C, it is the best so far
	if err := in.Files.SaveFolder(*dir, trained.Save, transformer.CheckFolder); err != nil {
		return err
	}
	describeTrainedEncoder(report, *dir, recipe.MaxTokens)
	if recipe.HoldOut > 0 && report.DenseWeight == 0 {
		console.Notef("training had no validation: that needs -dev, or a terminology in one language with some fifty synonyms")
	}
	if err == nil && recipe.Checkpoint != "" {
		return os.Remove(recipe.Checkpoint)
	}
	return err
}

type trainer = func(context.Context, *transformer.Encoder, el.Data, *el.Recipe) (*transformer.Encoder, *el.Report, error)

// gridSearchTrainer returns a trainer that first finds the best settings in a grid.
func gridSearchTrainer(grid *transformer.Grid) trainer {
	return func(ctx context.Context, encoder *transformer.Encoder, data el.Data, recipe *el.Recipe) (*transformer.Encoder, *el.Report, error) {
		trials, err := el.Search(ctx, encoder, data, recipe, grid)
		if err != nil {
			return nil, nil, err
		}
		for _, t := range trials {
			fmt.Printf("batch %d, rate %g: accuracy %.4f at epoch %d\n", t.Training.BatchSize, t.Training.LearningRate, t.Score(), t.History.Best)
		}
		return el.Refit(ctx, encoder, data, recipe, trials[0])
	}
}

func readLinkingData(terms *cli.Terms, synonyms, pairs []string) (data el.Data, err error) {
	if data.Terms, err = terms.Read(); err != nil {
		return data, err
	}
	if data.Dev, err = terms.Dev(); err != nil {
		return data, err
	}
	if data.Synonyms, err = terms.ReadMore(synonyms...); err != nil {
		return data, err
	}
	data.Pairs, err = terms.ReadPairs(pairs...)
	return data, err
}

func describeTrainedEncoder(report *el.Report, dir string, maxTokens int) {
	fmt.Printf("Saved epoch %d, of %d pairs, in %s.\n", report.Best, report.Pairs, dir)
	if best := report.Epochs[report.Best-1]; best.Scored {
		fmt.Printf("Its accuracy on unseen validation mentions is %.4f.\n", best.DevScore)
	} else if report.DenseWeight == 0 {
		return
	}
	hint := fmt.Sprintf("-encoder %s -dense-weight %g", dir, report.DenseWeight)
	if maxTokens > 0 {
		hint += fmt.Sprint(" -max-tokens ", maxTokens)
	}
	fmt.Println("Link with", hint)
}
