package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/cmd/medspan/internal/cli"
	"github.com/medspan/medspan/internal/files/console"
	"github.com/medspan/medspan/transformer"
)

// A training is what the subcommands that learn from an annotated corpus share: their
// inputs, their outputs, and the checks that come before the first step.
type training struct {
	model, dir, historyPath string
	trainPaths, devPaths    console.Strings
	holdOut                 float64
	// scoreRemark follows the dev score, if that is not simply the result's.
	scoreRemark string
	// read returns the corpora of -train and -dev.
	read      func(in, devIn *cli.Input, trainPaths, devPaths []string) (train, dev medspan.Corpus, err error)
	testTexts *cli.Texts
	test      medspan.Corpus

	in      *cli.Input
	devIn   func() *cli.Input
	engine  *cli.Engine
	replace *cli.Replace
}

// trainingFlags registers them. For the help, result names what is trained and start what from.
func trainingFlags(c *cli.Command, result, start string) *training {
	t := &training{in: cli.InputFlags(c), engine: cli.TrainingFlags(c), read: readMerged}
	c.Flags.StringVar(&t.model, "model", "", "the `model` to start from: "+start)
	c.Flags.StringVar(&t.dir, "o", "", "the `folder` to save the "+result+" in")
	c.Flags.StringVar(&t.historyPath, "history", "", "also write each epoch's loss, dev F1 and speed to this JSON `file`")
	c.Flags.Var(&t.trainPaths, "train", "the training corpus's `path`; may repeat")
	c.Flags.Var(&t.devPaths, "dev", "the dev corpus's `path`; may repeat")
	t.testTexts = cli.TextsFlag(c, t.in, "test", "`path` of test texts, only to refuse any data that has one; may repeat")
	t.devIn, t.replace = t.in.SecondInput(c, "dev"), cli.ReplaceFlag(c)
	c.Flags.Float64Var(&t.holdOut, "hold-out", 0.1, "without -dev, the `share` of the training documents that serves as dev; 0 keeps the last epoch")
	return t
}

func (t *training) parse(c *cli.Command) error {
	if err := c.ParseFlagsOnly("give each corpus its own -train"); err != nil {
		return err
	}
	if t.model == "" || len(t.trainPaths) == 0 || t.dir == "" {
		return console.Usagef("-model, -train and -o are required")
	}
	return t.checkHoldOut()
}

func (t *training) checkHoldOut() error {
	if !(t.holdOut >= 0 && t.holdOut < 1) {
		return console.Usagef("-hold-out is %v, and must be at least 0 and below 1", t.holdOut)
	}
	return nil
}

// prepare checks the outputs, reads the corpora, and has the run report its progress.
// others are more files that the run writes.
func (t *training) prepare(settings *transformer.Training, others ...string) (train, dev medspan.Corpus, err error) {
	if len(t.trainPaths) > 0 { // a distillation needs none
		if err := t.in.Declare(t.trainPaths...); err != nil {
			return nil, nil, err
		}
	}
	if err := cmp.Or(t.in.Files.AddInputs(t.devIn().Paths(t.devPaths...)...), t.testTexts.Declare()); err != nil {
		return nil, nil, err
	}
	if err := t.replace.CheckTraining(t.model, t.dir, settings.Checkpoint, append(others, t.historyPath)...); err != nil {
		return nil, nil, err
	}
	if err := transformer.CheckFolder(t.dir); err != nil {
		return nil, nil, err
	}
	train, dev, err = t.readCorpora(settings.Seed)
	if err != nil {
		return nil, nil, err
	}
	if len(t.trainPaths) > 0 {
		describeCorpora(train, dev)
	}
	settings.Progress = console.Progress()
	return train, dev, nil
}

func describeCorpora(train, dev medspan.Corpus) {
	labels := "no labels"
	if len(train.Labels()) > 0 {
		labels = fmt.Sprint("the labels ", train.Labels())
	}
	console.Notef("%d training and %d dev documents, with %s", len(train), len(dev), labels)

	// No file tells a text with nothing to find from one that nobody has labelled yet.
	const usual = 0.25
	empty := len(slices.DeleteFunc(slices.Clone(train), func(doc *medspan.Document) bool { return len(doc.Entities) > 0 }))
	if empty < len(train) && float64(empty) > usual*float64(len(train)) {
		console.Notef("%d training documents have no mention, and are learnt as having none: remove any that are not labelled yet", empty)
	}
}

func (t *training) readCorpora(seed uint64) (train, dev medspan.Corpus, err error) {
	if train, dev, err = t.read(t.in, t.devIn(), t.trainPaths, t.devPaths); err != nil {
		return nil, nil, err
	}
	if t.test, err = t.testTexts.Read(); err != nil {
		return nil, nil, err
	}
	if err := cmp.Or(t.checkLeaks("-train", train), t.checkLeaks("-dev", dev)); err != nil || len(t.devPaths) > 0 {
		return train, dev, err
	}
	train, dev = train.HoldOut(t.holdOut, seed)
	if t.holdOut > 0 && dev == nil && len(t.trainPaths) > 0 {
		console.Notef("too few annotated documents to hold any out: training has no validation")
	}
	return train, dev, nil
}

func readMerged(in, devIn *cli.Input, trainPaths, devPaths []string) (train, dev medspan.Corpus, err error) {
	if len(trainPaths) > 0 {
		train, err = in.ReadGold(trainPaths...)
	}
	if err != nil || len(devPaths) == 0 {
		return train, nil, err
	}
	dev, err = devIn.ReadGold(devPaths...)
	return train, dev, err
}

func (t *training) checkLeaks(flag string, corpus medspan.Corpus) error {
	if err := corpus.CheckLeaks(t.test); err != nil {
		return fmt.Errorf("%s: %w", flag, err)
	}
	return nil
}

func (t *training) loadEncoder(ctx context.Context, progress func(medspan.Progress)) (*transformer.Encoder, error) {
	return transformer.Load(ctx, t.model, t.engine.Encoder(transformer.DeclaredPooling, progress))
}

// finish saves the model and its history. stopped is the error of a run that ended
// early, whose checkpoint stays, and so do the files beside it.
func (t *training) finish(save func(dir string) error, history medspan.History, checkpoint string, stopped error, beside ...string) error {
	if err := t.save(save, history); err != nil {
		return errors.Join(stopped, err)
	}
	if stopped != nil || checkpoint == "" {
		return stopped
	}
	for _, path := range append(beside, checkpoint) {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (t *training) save(save func(dir string) error, history medspan.History) error {
	if err := t.in.Files.SaveFolder(t.dir, save, transformer.CheckFolder); err != nil {
		return err
	}
	fmt.Printf("Saved epoch %d in %s", history.Best, t.dir)
	if best := history.Epochs[history.Best-1]; best.Scored {
		fmt.Printf(", with a dev F1 of %.4f%s", best.DevScore, t.scoreRemark)
	}
	fmt.Println(".")
	if t.historyPath == "" {
		return nil
	}
	return t.in.Files.WriteFile(t.historyPath, func(w io.Writer) error { return medspan.WriteHistory(w, history) })
}
