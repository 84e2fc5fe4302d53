package model

import (
	"math"
	"testing"

	"github.com/medspan/medspan/internal/engine/device"
	"github.com/medspan/medspan/internal/engine/nn"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func TestReplayInPartsGivesTheWholeBatchsGradient(t *testing.T) {
	var (
		members    []Member
		vocabulary []Example
	)
	for i := range 60 {
		m := Member{Number: i, Class: int32(i / 2 % 20)}
		for j := range 3 + i%9 {
			m.IDs = append(m.IDs, int32((7*i+j*j)%100))
		}
		members, vocabulary = append(members, m), append(vocabulary, Example{IDs: m.IDs})
	}
	for _, pooler := range []Pooler{{}, {Mean: true}} {
		trainee, err := load(t, fixture.Dir("bert"), pooler).NewTrainee(pooler, vocabulary, 0.1, 1)
		fixture.Check(t, err)
		defer trainee.Close()
		learn := func(rows int) (loss float64, grads []float32) {
			optimizer, err := nn.NewAdamW(trainee.device, trainee.Params(), 0, 0)
			fixture.Check(t, err)
			defer optimizer.Close()
			metric := trainee.Metric(device.Similarity{Margin: 0.2, Alpha: 1, Beta: 60, Base: 0.5})
			defer metric.Close()
			trainee.rows = rows
			loss, err = metric.Learn(t.Context(), members, 5)
			fixture.Check(t, err)
			if inParts := metric.replay != nil; inParts != (rows < 400) {
				t.Fatalf("with %d rows, in parts: %v", rows, inParts)
			}
			for _, p := range trainee.Params() {
				grad, err := p.Read(trainee.device, p.Grad)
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
