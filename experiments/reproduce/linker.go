package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/el"
	"github.com/medspan/medspan/internal/files/console"
	"github.com/medspan/medspan/transformer"
)

// A linker is an encoder for linking: none if it has no model, the pretrained
// one if it has no pairs, and else one that is fine-tuned when it is first
// needed. That one is never saved, as an experiment makes dozens.
type linker struct {
	*lab
	model   string
	pairs   []el.Pair
	recipe  el.Recipe
	differs []string
	tuned   *transformer.Encoder
}

// A dictionary is the terms that mentions are linked to.
type dictionary struct {
	name    string
	terms   []medspan.Term
	differs []string
}

// A trial is a row that a linker has to fill.
type trial struct {
	row
	dictionary
	// denseWeight is 1 in the dissertation, and with 0 the library's default.
	denseWeight float64
}

func (l *lab) elRecipe(published encoderRun) el.Recipe {
	recipe := el.DefaultRecipe()
	if !l.ownRecipes {
		recipe = el.SapBERTRecipe()
		recipe.BatchSize, recipe.LearningRate, recipe.Epochs, recipe.PairsPerCode = published.batch, published.rate, published.epochs, 0
	}
	recipe.HoldOut, recipe.Seed = 0, l.seed
	return *recipe
}

// newLinker pairs the names of each code, and fits the pairs to the budget.
func (l *lab) newLinker(ctx context.Context, model string, names []medspan.Term, recipe el.Recipe) (*linker, error) {
	pairs := el.Pairs(names, recipe.PairsPerCode, l.seed)
	if len(pairs) == 0 {
		return nil, errors.New("no code has two different training mentions")
	}
	var texts []string
	for _, pair := range pairs {
		texts = append(texts, pair.A, pair.B)
	}
	scale, err := l.fit(ctx, model, texts, recipe.Epochs)
	if err != nil {
		return nil, err
	}
	rand.New(rand.NewPCG(l.seed, 0)).Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
	pairs, recipe.Epochs = pairs[:int(math.Ceil(scale.share*float64(len(pairs))))], scale.epochs
	return &linker{lab: l, model: model, pairs: pairs, recipe: recipe, differs: scale.differs()}, nil
}

// fill adds a row to the table for each trial.
func (k *linker) fill(ctx context.Context, t *table, trials ...trial) error {
	dir, err := named(k.work, "linker", k.model, k.recipe, k.pairs)
	if err != nil {
		return err
	}
	defer func() {
		if k.tuned != nil {
			_ = k.tuned.Close() // nothing of it is kept
		}
	}()
	for _, trial := range trials {
		linked, err := k.link(ctx, dir, trial, t.gold)
		if err != nil {
			return err
		}
		r := trial.row
		r.model, r.dictionary = k.model, fmt.Sprintf("%s: %d names", trial.dictionary.name, len(trial.terms))
		if r.differs = slices.Concat(r.differs, trial.dictionary.differs, k.differs); len(k.pairs) > 0 {
			r.dir, r.data = dir, fmt.Sprintf("%d pairs", len(k.pairs))
		}
		if err := t.add(r, linked); err != nil {
			return err
		}
	}
	return os.RemoveAll(filepath.Join(dir, "checkpoint"))
}

func (k *linker) link(ctx context.Context, dir string, trial trial, gold []medspan.Mention) ([]medspan.Mention, error) {
	mentions := slices.Clone(gold)
	for i := range mentions {
		mentions[i].Links = nil
	}
	path, err := named(dir, "linked", trial.terms, trial.denseWeight, mentions)
	if err != nil {
		return nil, err
	}
	return mentionTables.keep(k.files, path, func() ([]medspan.Mention, error) {
		encoder, err := k.open(ctx, dir)
		if err != nil {
			return nil, err
		}
		console.Notef("linking %d mentions", len(mentions))
		cfg := &el.Config{Candidates: 1, DenseWeight: trial.denseWeight, MaxTokens: k.recipe.MaxTokens, Progress: k.progress}
		cfg.Threads = k.engine.Threads
		linker, err := el.New(ctx, encoder, trial.terms, cfg)
		if err != nil {
			return nil, err
		}
		defer linker.Close()
		return mentions, linker.LinkMentions(ctx, mentions, nil)
	})
}

func (k *linker) open(ctx context.Context, dir string) (*transformer.Encoder, error) {
	if k.model == "" || k.tuned != nil {
		return k.tuned, nil
	}
	pretrained, err := k.encoder(ctx, k.model)
	if err != nil || len(k.pairs) == 0 {
		return pretrained, err
	}
	recipe := k.recipe
	if err := k.begin(dir, &recipe.Training); err != nil {
		return nil, err
	}
	var report *el.Report
	if k.tuned, report, err = el.Train(ctx, pretrained, el.Data{Pairs: k.pairs}, &recipe); err != nil {
		return nil, err
	}
	return k.tuned, histories.save(k.files, filepath.Join(dir, "history"), report.History)
}
