package model

import (
	"math"
	"slices"
	"testing"

	"github.com/medspan/medspan/internal/engine/cpu"
	"github.com/medspan/medspan/internal/engine/device"
	"github.com/medspan/medspan/internal/engine/nn"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

// gradients returns the loss on some examples, and all the gradients in a row.
// prepare may change the trainee before the batch.
func gradients(t *testing.T, examples []Example, crf bool, seed uint32, prepare func(*Trainee)) (loss float64, all []float32) {
	source := load(t, fixture.Dir("bert"), bare{})
	vocabulary := slices.SortedFunc(slices.Values(examples), func(a, b Example) int { return a.Number - b.Number })
	head := NewClassifier(source.config, []string{"O", "B", "I"})
	if crf {
		head.AddCRF(1, make([]float32, 4*4))
	}
	trainee, err := source.NewTrainee(head, vocabulary, 0.2, 1)
	fixture.Check(t, err)
	defer trainee.Close()
	optimizer, err := nn.NewAdamW(trainee.device, trainee.Params(), 0, 0)
	fixture.Check(t, err)
	defer optimizer.Close()

	prepare(trainee)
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
	_, trainingRows := cpu.New(1).BatchRows()
	for rows := 0; rows < 2*trainingRows; {
		e := Example{Number: len(examples)}
		for i := range 3 + 7*len(examples)%60 {
			e.IDs, e.Targets = append(e.IDs, int32((rows+i)%100)), append(e.Targets, int32(i%4-1))
		}
		examples, rows = append(examples, e), rows+len(e.IDs)
	}
	const budget = 200 << 10
	asItIs, underBudget := func(*Trainee) {}, func(trainee *Trainee) {
		fixture.Check(t, trainee.Budget(budget))
		if used, err := trainee.activations(trainee.rows); err != nil || used > budget || used < budget*9/10 || trainee.rows > trainingRows/4 {
			t.Errorf("%d rows take %d bytes of %d: %v", trainee.rows, used, budget, err)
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
	gradients(t, []Example{{IDs: []int32{5, 6}, Targets: []int32{0, 1}}}, true, 1, func(trainee *Trainee) {
		d := trainee.device
		trainee.device = fullDevice{d}
		fixture.Check(t, trainee.Budget(200<<10))
		trainee.device = d
	})
}
