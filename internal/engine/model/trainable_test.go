package model

import (
	"math"
	"slices"
	"testing"

	"github.com/medspan/medspan/internal/engine/cpu"
	"github.com/medspan/medspan/internal/engine/device"
	"github.com/medspan/medspan/internal/engine/head"
	"github.com/medspan/medspan/internal/engine/nn"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

// gradients returns the loss on some examples, and all the gradients in a row.
// prepare may change the model before the batch.
func gradients(t *testing.T, examples []Example, crf bool, seed uint32, prepare func(*Trainable)) (loss float64, all []float32) {
	source := load(t, fixture.Dir("bert"), head.Hidden{})
	vocabulary := slices.SortedFunc(slices.Values(examples), func(a, b Example) int { return a.Number - b.Number })
	classifier := head.NewClassifier(source.config.Hidden, []string{"O", "B", "I"})
	if crf {
		classifier.AddCRF(1, make([]float32, 4*4))
	}
	trainable, err := source.NewTrainable([]head.Head{classifier}, vocabulary, 0.2, 1)
	fixture.Check(t, err)
	defer trainable.Close()
	optimizer, err := nn.NewAdamW(trainable.device, trainable.Params(), 0, 0)
	fixture.Check(t, err)
	defer optimizer.Close()

	prepare(trainable)
	loss, err = trainable.Backward(t.Context(), examples, seed)
	fixture.Check(t, err)
	for _, p := range trainable.Params() {
		grad, err := p.Read(trainable.device, p.Grad)
		fixture.Check(t, err)
		all = append(all, grad...)
	}
	return loss, all
}

func TestGradientDoesNotDependOnHowABatchIsSplit(t *testing.T) {
	var examples []Example
	_, trainingRows := cpu.New(1).BatchRows()
	for rows := 0; rows < 2*trainingRows; {
		e := Example{Number: len(examples), Inputs: make([]head.Input, 1)}
		for i := range 3 + 7*len(examples)%60 {
			e.IDs, e.Inputs[0].Targets = append(e.IDs, int32((rows+i)%100)), append(e.Inputs[0].Targets, int32(i%4-1))
		}
		examples, rows = append(examples, e), rows+len(e.IDs)
	}
	const budget = 200 << 10
	asItIs, underBudget := func(*Trainable) {}, func(trainable *Trainable) {
		fixture.Check(t, trainable.Budget(budget))
		if used, err := trainable.activations(trainable.rows); err != nil || used > budget || used < budget*9/10 || trainable.rows > trainingRows/4 {
			t.Errorf("%d rows take %d bytes of %d: %v", trainable.rows, used, budget, err)
		}
	}
	reversed := slices.Clone(examples)
	slices.Reverse(reversed) // other parts, and other places in them
	for _, crf := range []bool{false, true} {
		loss, want := gradients(t, examples, crf, 1, asItIs)
		if again, got := gradients(t, reversed, crf, 1, underBudget); math.Abs(again-loss) > 1e-6 || fixture.RelativeError(got, want) > 1e-5 {
			t.Errorf("the loss goes from %v to %v, and the gradient moves by %g", loss, again, fixture.RelativeError(got, want))
		}
		if _, got := gradients(t, examples, crf, 2, asItIs); fixture.RelativeError(got, want) < 0.01 {
			t.Error("another seed draws the same dropout")
		}
	}
}

type fullDevice struct{ device.Device }

func (fullDevice) Alloc(int) (device.Buffer, error) { return nil, device.ErrOutOfMemory }

func TestABudgetIsMetWithoutTakingMemory(t *testing.T) {
	gradients(t, []Example{{IDs: []int32{5, 6}, Inputs: []head.Input{{Targets: []int32{0, 1}}}}}, true, 1, func(trainable *Trainable) {
		d := trainable.device
		trainable.device = fullDevice{d}
		fixture.Check(t, trainable.Budget(200<<10))
		trainable.device = d
	})
}
