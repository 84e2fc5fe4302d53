package train

import (
	"context"

	"github.com/medspan/medspan/internal/model"
)

// A Task is what a head brings to the loop.
type Task struct {
	// Examples is the number of training examples.
	Examples int
	// Backward adds to the gradients that of the loss on some examples. It
	// returns the loss and the number of tokens.
	Backward func(ctx context.Context, examples []int, seed uint32) (loss float64, tokens int, err error)
	// Score rates the trainee on the dev data; higher is better. It is nil
	// when there is none.
	Score func(ctx context.Context) (float64, error)
}

// Classification is the task of giving each token its target class.
func Classification(trainee *model.Trainee, examples []model.Example) Task {
	return Task{
		Examples: len(examples),
		Backward: func(ctx context.Context, picks []int, seed uint32) (loss float64, tokens int, err error) {
			batch := make([]model.Example, len(picks))
			for i, pick := range picks {
				batch[i] = examples[pick]
				tokens += len(batch[i].IDs)
			}
			loss, err = trainee.Classify(ctx, batch, seed)
			return loss, tokens, err
		},
	}
}
