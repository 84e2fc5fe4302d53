package main

import (
	"context"
	"fmt"
)

// A scale is how much of a published run fits the budget.
type scale struct {
	epochs, wanted int
	// share is the fraction of the examples to train on.
	share float64
}

// fitBudget returns how far to scale down a run of some epochs over the texts.
func (env *environment) fitBudget(ctx context.Context, model string, texts []string, epochs int) (scale, error) {
	if env.budget == 0 {
		return scale{epochs, epochs, 1}, nil
	}
	encoder, err := env.encoder(ctx, model)
	if err != nil {
		return scale{}, err
	}
	tokens := 0
	for _, text := range texts {
		tokens += len(encoder.Tokenize(text))
	}
	return scaleTo(env.budget/float64(tokens), epochs), nil
}

// scaleTo gives up epochs before examples, since a new example teaches more than a repeated one.
func scaleTo(passes float64, epochs int) scale {
	return scale{epochs: int(max(1, min(passes, float64(epochs)))), wanted: epochs, share: min(passes, 1)}
}

func (s scale) deviations() (notes []string) {
	if s.epochs < s.wanted {
		notes = append(notes, fmt.Sprintf("The budget cuts the epochs from %d to %d.", s.wanted, s.epochs))
	}
	if s.share < 1 {
		notes = append(notes, "The budget leaves only part of the training data.")
	}
	return notes
}
