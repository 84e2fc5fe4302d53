package model

import (
	"math"
	"slices"
	"testing"

	"github.com/medspan/medspan/internal/fixture"
	"github.com/medspan/medspan/internal/nn"
)

// gradients returns the loss on some examples, and all the gradients in a row.
func gradients(t *testing.T, examples []Example, dropout float32, seed uint32) (loss float64, all []float32) {
	source := load(t, fixture.Dir("bert"), bare{})
	vocabulary := slices.SortedFunc(slices.Values(examples), func(a, b Example) int { return a.Number - b.Number })
	trainee, err := source.NewTrainee(NewClassifier(source.config, []string{"O", "B", "I"}), vocabulary, dropout, 1)
	fixture.Check(t, err)
	defer trainee.Close()
	optimizer, err := nn.NewAdamW(trainee.device, trainee.Params(), 0, 0)
	fixture.Check(t, err)
	defer optimizer.Close()

	loss, err = trainee.Classify(t.Context(), examples, seed)
	fixture.Check(t, err)
	for _, p := range trainee.Params() {
		grad, err := p.Read(trainee.device, p.Grad)
		fixture.Check(t, err)
		all = append(all, grad...)
	}
	return loss, all
}

func TestGradientDoesNotDependOnHowABatchIsSplit(t *testing.T) {
	var examples []Example
	for rows := 0; rows < 2*trainingRows; {
		e := Example{Number: len(examples)}
		for i := range 3 + 7*len(examples)%60 {
			e.IDs, e.Targets = append(e.IDs, int32((rows+i)%100)), append(e.Targets, int32(i%4-1))
		}
		examples, rows = append(examples, e), rows+len(e.IDs)
	}
	loss, want := gradients(t, examples, 0.2, 1)

	slices.Reverse(examples) // other parts, and other places in them
	if again, got := gradients(t, examples, 0.2, 1); math.Abs(again-loss) > 1e-6 || fixture.RelativeError(got, want) > 1e-5 {
		t.Errorf("the loss goes from %v to %v, and the gradient moves by %g", loss, again, fixture.RelativeError(got, want))
	}
	if _, got := gradients(t, examples, 0.2, 2); fixture.RelativeError(got, want) < 0.01 {
		t.Error("another seed draws the same dropout")
	}
}
