package el

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/engine/tuning"
	"github.com/medspan/medspan/transformer"
)

// Search runs [Train] for each combination of settings that a grid asks for, and returns the
// trials by their validation accuracy, best first. It keeps no encoder: give the best trial
// to [Refit]. A nil grid tries only the recipe.
func Search(ctx context.Context, encoder *transformer.Encoder, data Data, recipe *Recipe, grid *transformer.Grid) ([]transformer.Trial, error) {
	recipe = cmp.Or(recipe, DefaultRecipe())
	t, err := newTrainer(encoder, data, recipe)
	if err != nil {
		return nil, err
	}
	search := tuning.Search{Grid: *cmp.Or(grid, &transformer.Grid{}), Base: recipe.Training}
	if t = t.asBegun(search.LoggedIdentity(), data, recipe); len(t.Dev) == 0 {
		return nil, errors.New("a search needs validation mentions: give some, or a terminology in one language that is large enough to hold a share out")
	}
	if search.Identity, err = t.identity(); err != nil {
		return nil, err
	}
	search.Try = func(ctx context.Context, settings transformer.Training) (medspan.History, error) {
		trained, report, err := t.train(ctx, settings)
		if trained != nil {
			err = errors.Join(err, trained.Close())
		}
		return report.History, err
	}
	return search.Run(ctx)
}

// Refit is [Train] with the settings of a trial of [Search], on all the data: the validation
// mentions too. With a constant learning rate it stops at the trial's best epoch. With a
// falling rate it runs all the epochs. The report has the trial's dense weight.
func Refit(ctx context.Context, encoder *transformer.Encoder, data Data, recipe *Recipe, trial transformer.Trial) (*transformer.Encoder, *Report, error) {
	final := *cmp.Or(recipe, DefaultRecipe())
	final.Training, final.HoldOut = trial.Training, 0
	if final.ConstantRate {
		final.Epochs = trial.History.Best
	}
	data.Terms, data.Dev = slices.Concat(data.Terms, data.labelled().Dev), nil
	trained, report, err := Train(ctx, encoder, data, &final)
	if report != nil {
		report.DenseWeight = trial.History.DenseWeight
	}
	return trained, report, err
}
