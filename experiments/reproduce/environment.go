package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"os"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/internal/files/console"
	"github.com/medspan/medspan/ner"
	"github.com/medspan/medspan/transformer"
)

// A lab is what every experiment works with: the flags, and the encoder in use.
type lab struct {
	data, work, gazetteer, vectors string
	models                         console.Strings
	ownRecipes, tf32               bool
	budget, testShare              float64
	seed                           uint64
	files                          *corpusio.Files
	engine                         transformer.Config
	progress                       func(medspan.Progress)

	loaded     *transformer.Encoder
	loadedName string
}

func labFlags() *lab {
	l := &lab{files: new(corpusio.Files), progress: console.Progress()}
	flag.StringVar(&l.data, "data", "", "the `folder` of the corpora")
	flag.StringVar(&l.work, "work", "runs", "the `folder` that keeps models, checkpoints, predictions and reports")
	flag.Var(&l.models, "model", "a `model` in place of the papers'; may repeat")
	flag.StringVar(&l.gazetteer, "gazetteer", "", "a terminology `file`: of symptoms for linking, of diseases for cardiology (default: the training mentions)")
	flag.StringVar(&l.vectors, "vectors", "", "a `file` of word vectors (default: vectors trained on the training texts; for linking, the dissertation's names)")
	flag.Float64Var(&l.budget, "budget", 0, "about the most `tokens` that one run trains on, such as 4e5: it drops epochs first, then examples (default: no limit)")
	flag.Float64Var(&l.testShare, "test-share", 1, "the `share` of the test documents to score, for a quick trial")
	flag.Uint64Var(&l.seed, "seed", 1, "seed of the splits, the augmentation and the training")
	flag.StringVar(&l.engine.Device, "device", "cpu", "the `device` that runs the models: cpu, cuda, or cuda:N for GPU number N")
	flag.BoolVar(&l.tf32, "tf32", false, "on a GPU, round the factors of products to TF32, which is faster")
	flag.IntVar(&l.engine.BatchTokens, "batch-tokens", 0, "the most `tokens` that a GPU takes at once (default: by its memory)")
	flag.IntVar(&l.engine.Threads, "threads", 0, "cores to use (default: all)")
	flag.Func("recipe", "`whose` settings to train with: papers (the default), or medspan, which learn faster", func(name string) error {
		if l.ownRecipes = strings.EqualFold(name, "medspan"); !l.ownRecipes && !strings.EqualFold(name, "papers") {
			return errors.New("use papers or medspan")
		}
		return nil
	})
	return l
}

func (l *lab) check(chosen []experiment) error {
	switch {
	case l.data == "" || l.work == "":
		return console.Usagef("-data and -work must each name a folder")
	case !(l.budget >= 0):
		return console.Usagef("-budget is %v, and must be a number of tokens", l.budget)
	case !(l.testShare > 0 && l.testShare <= 1):
		return console.Usagef("-test-share is %v, and must be above 0 and at most 1", l.testShare)
	}
	for name, path := range map[string]string{"-gazetteer": l.gazetteer, "-vectors": l.vectors} {
		switch _, err := os.Stat(path); {
		case path == "":
		case len(chosen) > 1:
			return console.Usagef("%s is for one language and one subject, so name one experiment", name)
		case !strings.Contains(chosen[0].takes, name):
			return console.Usagef("%s has no use for %s", chosen[0].name, name)
		case err != nil:
			return err
		}
	}
	if err := cmp.Or(l.files.AddInputs(l.data, l.gazetteer, l.vectors), l.files.AddModels(l.models...)); err != nil {
		return err
	}
	return l.files.Check(corpusio.Output{Path: l.work, Kind: corpusio.SharedFolder})
}

// modelsOr returns the models of -model, or else the papers'.
func (l *lab) modelsOr(published ...string) []string {
	if len(l.models) > 0 {
		return l.models
	}
	return published
}

func (l *lab) encoderConfig() *transformer.Config {
	cfg := l.engine
	cfg.Progress = l.progress
	if l.tf32 {
		cfg.Precision = transformer.TF32
	}
	return &cfg
}

func (l *lab) taggerConfig() *ner.Config {
	cfg := l.encoderConfig()
	return &ner.Config{Device: cfg.Device, Precision: cfg.Precision, BatchTokens: cfg.BatchTokens, Threads: cfg.Threads, Progress: cfg.Progress}
}

// encoder returns a pretrained model, which stays open until another is asked for.
func (l *lab) encoder(ctx context.Context, name string) (_ *transformer.Encoder, err error) {
	if l.loaded == nil || name != l.loadedName {
		l.unload()
		l.loadedName = name
		l.loaded, err = transformer.Load(ctx, name, l.encoderConfig())
	}
	return l.loaded, err
}

func (l *lab) unload() {
	if l.loaded != nil {
		_ = l.loaded.Close() // it was only read
		l.loaded = nil
	}
}
