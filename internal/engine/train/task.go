package train

import (
	"context"
	"math/rand/v2"

	"github.com/medspan/medspan/internal/engine/model"
)

// A Task is the data of a run, and how its loss and its score are computed.
type Task struct {
	// Identity is a digest of the data and of the head's own recipe. A checkpoint
	// with another one is refused.
	Identity string
	// Examples is the number of examples in an epoch.
	Examples int
	// Sample picks that many for an epoch, with random as its only source of chance.
	// If it is nil, every epoch has all the examples, numbered from 0.
	Sample func(random *rand.Rand) []int
	// Backward adds to the gradients that of the loss on some examples. It
	// returns the loss and the number of tokens.
	Backward func(ctx context.Context, examples []int, seed uint32) (loss float64, tokens int, err error)
	// Score rates the model on the dev data; higher is better. It is nil
	// when there is none.
	Score func(ctx context.Context) (float64, error)
}

// Supervised is the task of giving each example the targets of all its heads. noise
// returns an example's tokens for one step, and may be nil.
func Supervised(trainable *model.Trainable, examples []model.Example, noise func(model.Example, uint32) model.Example) Task {
	return Task{
		Examples: len(examples),
		Backward: func(ctx context.Context, picks []int, seed uint32) (loss float64, tokens int, err error) {
			batch := make([]model.Example, len(picks))
			for i, pick := range picks {
				batch[i] = examples[pick]
				if noise != nil {
					batch[i] = noise(batch[i], seed)
				}
				tokens += len(batch[i].IDs)
			}
			loss, err = trainable.Backward(ctx, batch, seed)
			return loss, tokens, err
		},
	}
}
