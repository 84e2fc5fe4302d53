package ner

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/engine/bridge"
	"github.com/medspan/medspan/internal/engine/tuning"
	"github.com/medspan/medspan/transformer"
)

// Search trains a tagger for each combination of settings that a grid asks for, and returns the trials
// by their dev F1, best first. It keeps no tagger: put the best trial's Training in the recipe, and
// call [Train]. A nil recipe means [DefaultRecipe], and a nil grid tries only the recipe.
//
// The recipe's Checkpoint holds the running trial, and is removed when that trial ends.
func Search(ctx context.Context, encoder *transformer.Encoder, training, dev medspan.Corpus, recipe *Recipe, grid *transformer.Grid) ([]transformer.Trial, error) {
	switch {
	case encoder == nil:
		return nil, errNoEncoder
	case len(dev) == 0:
		return nil, errors.New("a search needs dev documents")
	}
	s, recipe := stage{source: bridge.Unwrap(encoder).Model, training: training, dev: dev}, cmp.Or(recipe, DefaultRecipe())
	if err := errors.Join(recipe.Validate(), checkCorpora(training, dev)); err != nil {
		return nil, err
	}
	release, err := s.source.Hold()
	if err != nil {
		return nil, err
	}
	defer release()
	fingerprint, err := s.source.Fingerprint()
	if err != nil {
		return nil, err
	}
	chosen := *recipe
	chosen.Head = recipe.Head.forCorpus(training)
	base, err := newDataset(s, recipe) // which chooses the settings that the recipe leaves open
	if err != nil {
		return nil, err
	}
	try := func(ctx context.Context, settings transformer.Training) (medspan.History, error) {
		trial := *recipe
		trial.Training = settings
		return s.try(ctx, &trial)
	}
	return tuning.Search{Grid: *cmp.Or(grid, &transformer.Grid{}), Base: base.Training, Identity: fmt.Sprint(s.identity(&chosen), fingerprint), Try: try}.Run(ctx)
}

func (s stage) try(ctx context.Context, recipe *Recipe) (medspan.History, error) {
	tagger, history, err := s.run(ctx, recipe)
	if tagger != nil {
		err = errors.Join(err, tagger.Close())
	}
	return history, err
}
