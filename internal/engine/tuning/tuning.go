// Package tuning searches for the best training settings, for any head.
package tuning

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/engine/train"
	"github.com/medspan/medspan/transformer"
)

// A Search is a grid, and the way to try one point of it.
type Search struct {
	transformer.Grid
	// Base has the settings that the grid leaves alone.
	Base transformer.Training
	// Identity stands for all else that decides a trial: the encoder, the data
	// and the rest of the recipe. A log with another one is refused.
	Identity string
	// Try trains with some settings, and scores each epoch.
	Try func(context.Context, transformer.Training) (medspan.History, error)
}

// An axis returns a copy of some settings for each value in one of the grid's lists.
type axis func(transformer.Training) []transformer.Training

func axisOf[V any](values []V, field func(*transformer.Training) *V) axis {
	return func(t transformer.Training) (variants []transformer.Training) {
		if len(values) == 0 {
			return append(variants, t)
		}
		for _, value := range values {
			*field(&t) = value
			variants = append(variants, t)
		}
		return variants
	}
}

func (s Search) axes() []axis {
	type training = transformer.Training
	return []axis{
		axisOf(s.BatchSizes, func(t *training) *int { return &t.BatchSize }),
		axisOf(s.LearningRates, func(t *training) *float64 { return &t.LearningRate }),
		axisOf(s.WeightDecays, func(t *training) *float64 { return &t.WeightDecay }),
		axisOf(s.Warmups, func(t *training) *float64 { return &t.Warmup }),
		axisOf(s.Dropouts, func(t *training) *float64 { return &t.Dropout }),
		axisOf(s.Epochs, func(t *training) *int { return &t.Epochs }),
	}
}

func (s Search) combinations() []transformer.Training {
	all := []transformer.Training{s.Base}
	for _, vary := range s.axes() {
		var varied []transformer.Training
		for _, t := range all {
			varied = append(varied, vary(t)...)
		}
		all = varied
	}
	return all
}

// Run returns the trials, best first. Among equals the one that ran first wins.
func (s Search) Run(ctx context.Context) ([]transformer.Trial, error) {
	all := s.combinations()
	for _, t := range all {
		if err := train.Validate(t); err != nil {
			return nil, fmt.Errorf("in the grid, %w", err)
		}
	}
	record, err := openLog(s.logPath(), s.Identity)
	if err != nil {
		return nil, err
	}
	r := &ranking{Search: s, log: record}
	if !s.OneAtATime {
		return r.try(ctx, all)
	}
	// Until its turn, a setting keeps the recipe's value. One with a single value in the grid takes that at once.
	best, axes := s.Base, s.axes()
	for _, vary := range axes {
		if variants := vary(best); len(variants) == 1 {
			best = variants[0]
		}
	}
	for _, vary := range axes {
		if variants := vary(best); len(variants) > 1 {
			if _, err := r.try(ctx, variants); err != nil {
				return nil, err
			}
			best = r.trials[0].Training
		}
	}
	return r.try(ctx, []transformer.Training{best})
}

// A ranking is the trials of a search so far, best first.
type ranking struct {
	Search
	log    *log
	trials []transformer.Trial
}

// try ranks the trials of some settings, and runs those that the log lacks.
func (r *ranking) try(ctx context.Context, settings []transformer.Training) ([]transformer.Trial, error) {
	for _, t := range settings {
		if _, ranked := find(r.trials, t); ranked {
			continue
		}
		trial, logged := find(r.log.Trials, t)
		if !logged {
			var err error
			if trial, err = r.run(ctx, t); err != nil {
				return nil, err
			}
		}
		r.trials = append(r.trials, trial)
	}
	slices.SortStableFunc(r.trials, func(a, b transformer.Trial) int {
		return cmp.Compare(rankingScore(b), rankingScore(a))
	})
	if r.trials[0].Diverged {
		return nil, fmt.Errorf("the loss of every trial was %w: lower the learning rates", transformer.ErrNotFinite)
	}
	return r.trials, nil
}

// run runs one trial and logs it. The trials use one checkpoint file in turn.
func (r *ranking) run(ctx context.Context, t transformer.Training) (transformer.Trial, error) {
	trial := transformer.Trial{Training: t}
	if report := t.Progress; report != nil {
		task := fmt.Sprintf("trial %d: batch %d, rate %g", len(r.trials)+1, t.BatchSize, t.LearningRate)
		t.Progress = func(p medspan.Progress) { p.Task = task; report(p) }
	}
	var err error
	trial.History, err = r.Try(ctx, t)
	// A rate that is too high is a result, and no reason to end the search.
	trial.Diverged = errors.Is(err, transformer.ErrNotFinite)
	if err != nil && !trial.Diverged {
		return trial, err
	}
	if err := os.Remove(t.Checkpoint); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return trial, err
	}
	return trial, r.log.add(trial)
}

func rankingScore(t transformer.Trial) float64 {
	if t.Diverged {
		return math.Inf(-1)
	}
	return t.Score()
}
