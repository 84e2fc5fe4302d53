package model

import (
	"math"
	"testing"

	"github.com/medspan/medspan/internal/engine/device"
	"github.com/medspan/medspan/internal/engine/head"
	"github.com/medspan/medspan/internal/engine/nn"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func TestReplayInPartsGivesTheWholeBatchsGradient(t *testing.T) {
	var examples []Example
	for i := range 60 {
		e := Example{Number: i, Inputs: []head.Input{{Targets: []int32{int32(i / 2 % 20)}}}}
		for j := range 3 + i%9 {
			e.IDs = append(e.IDs, int32((7*i+j*j)%100))
		}
		examples = append(examples, e)
	}
	for _, pooler := range []head.Pooler{{}, {Mean: true}} {
		pooler.Similarity = device.Similarity{Margin: 0.2, Alpha: 1, Beta: 60, Base: 0.5}
		trainable, err := load(t, fixture.Dir("bert"), pooler).NewTrainable([]head.Head{pooler}, examples, 0.1, 1)
		fixture.Check(t, err)
		defer trainable.Close()
		learn := func(rows int) (loss float64, grads []float32) {
			optimizer, err := nn.NewAdamW(trainable.device, trainable.Params(), 0, 0)
			fixture.Check(t, err)
			defer optimizer.Close()
			defer trainable.closePasses()
			trainable.rows = rows
			loss, err = trainable.Backward(t.Context(), examples, 5)
			fixture.Check(t, err)
			if inParts := trainable.replay != nil; inParts != (rows < 400) {
				t.Fatalf("with %d rows, in parts: %v", rows, inParts)
			}
			for _, p := range trainable.Params() {
				grad, err := p.Read(trainable.device, p.Grad)
				fixture.Check(t, err)
				grads = append(grads, grad...)
			}
			return loss, grads
		}
		loss, want := learn(1000)
		if again, got := learn(70); loss == 0 || math.Abs(again-loss) > 1e-6 || fixture.RelativeError(got, want) > 1e-5 {
			t.Errorf("%+v: the loss goes from %v to %v, and the gradient moves by %g", pooler, loss, again, fixture.RelativeError(got, want))
		}
	}
}
