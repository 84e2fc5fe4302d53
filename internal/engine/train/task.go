package train

import (
	"context"
	"math/rand/v2"

	"github.com/medspan/medspan/internal/engine/model"
)

// A Task is what a head brings to the loop.
type Task struct {
	// Identity is a digest of the data and of the head's own recipe. A checkpoint
	// with another one is refused.
	Identity string
	// Examples is the number of examples in an epoch.
	Examples int
	// Sample picks that many for an epoch, by chance from random alone. If it is
	// nil, every epoch has those numbered from 0.
	Sample func(random *rand.Rand) []int
	// Backward adds to the gradients that of the loss on some examples. It
	// returns the loss and the number of tokens.
	Backward func(ctx context.Context, examples []int, seed uint32) (loss float64, tokens int, err error)
	// Score rates the trainee on the dev data; higher is better. It is nil
	// when there is none.
	Score func(ctx context.Context) (float64, error)
}

// Classification is the task of giving each token its target class. noise
// returns an example's tokens for one step, and may be nil.
func Classification(trainee *model.Trainee, examples []model.Example, noise func(model.Example, uint32) []int32) Task {
	return Task{
		Examples: len(examples),
		Backward: func(ctx context.Context, picks []int, seed uint32) (loss float64, tokens int, err error) {
			batch := make([]model.Example, len(picks))
			for i, pick := range picks {
				if batch[i] = examples[pick]; noise != nil {
					batch[i].IDs = noise(batch[i], seed)
				}
				tokens += len(batch[i].IDs)
			}
			loss, err = trainee.Classify(ctx, batch, seed)
			return loss, tokens, err
		},
	}
}
