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
	"github.com/medspan/medspan/examples/internal/cli"
	"github.com/medspan/medspan/examples/internal/engine"
	"github.com/medspan/medspan/transformer"
)

// A lab is what every experiment works with: the flags, and the encoder in use.
type lab struct {
	data, work, gazetteer, vectors string
	models                         cli.Strings
	ownRecipes                     bool
	budget, testShare              float64
	seed                           uint64
	files                          *corpusio.Files
	engine                         *engine.Options
	progress                       func(medspan.Progress)

	loaded     *transformer.Encoder
	loadedName string
}

func labFlags() *lab {
	l := &lab{files: new(corpusio.Files), engine: engine.TrainingFlags(), progress: cli.Progress()}
	flag.StringVar(&l.data, "data", "", "the `folder` of the corpora")
	flag.StringVar(&l.work, "work", "runs", "the `folder` that keeps models, checkpoints, predictions and reports")
	flag.Var(&l.models, "model", "a `model` in place of the papers'; may repeat")
	flag.StringVar(&l.gazetteer, "gazetteer", "", "a terminology `file`: of symptoms for linking, of diseases for cardiology (default: the training mentions)")
	flag.StringVar(&l.vectors, "vectors", "", "a `file` of word vectors (default: vectors trained on the training texts; for linking, the dissertation's names)")
	flag.Float64Var(&l.budget, "budget", 0, "about the most `tokens` that one run trains on, such as 4e5: it drops epochs first, then examples (default: no limit)")
	flag.Float64Var(&l.testShare, "test-share", 1, "the `share` of the test documents to score, for a quick trial")
	flag.Uint64Var(&l.seed, "seed", 1, "seed of the splits, the augmentation and the training")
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
		return cli.Usagef("-data and -work must each name a folder")
	case !(l.budget >= 0):
		return cli.Usagef("-budget is %v, and must be a number of tokens", l.budget)
	case !(l.testShare > 0 && l.testShare <= 1):
		return cli.Usagef("-test-share is %v, and must be above 0 and at most 1", l.testShare)
	}
	for name, path := range map[string]string{"-gazetteer": l.gazetteer, "-vectors": l.vectors} {
		switch _, err := os.Stat(path); {
		case path == "":
		case len(chosen) > 1:
			return cli.Usagef("%s is for one language and one subject, so name one experiment", name)
		case !strings.Contains(chosen[0].takes, name):
			return cli.Usagef("%s has no use for %s", chosen[0].name, name)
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

// encoder returns a pretrained model, which stays open until another is asked for.
func (l *lab) encoder(ctx context.Context, name string) (_ *transformer.Encoder, err error) {
	if l.loaded == nil || name != l.loadedName {
		l.unload()
		l.loadedName = name
		l.loaded, err = transformer.Load(ctx, name, l.engine.Encoder(transformer.DeclaredPooling, l.progress))
	}
	return l.loaded, err
}

func (l *lab) unload() {
	if l.loaded != nil {
		_ = l.loaded.Close() // it was only read
		l.loaded = nil
	}
}
