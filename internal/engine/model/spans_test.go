package model

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/medspan/medspan/internal/engine/head"
	"github.com/medspan/medspan/internal/engine/nn"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

// spanExamples has inputs for a head of two classes and one of three. The spans
// nest, and some have no target.
func spanExamples() []Example {
	spans := []nn.Span{{Start: 1, End: 2}, {Start: 1, End: 5}, {Start: 3, End: 6}}
	return []Example{
		{IDs: []int32{2, 9, 14, 7, 30, 11, 3}, Inputs: []head.Input{{Spans: spans, Targets: []int32{1, 0, -1}}, {Spans: spans, Targets: []int32{2, 0, 1}}}},
		{Number: 1, IDs: []int32{2, 21, 8, 3}, Inputs: []head.Input{{Spans: spans[:1], Targets: []int32{0}}, {Spans: spans[:1], Targets: []int32{-1}}}},
	}
}

func newSpanTrainable(t *testing.T, dropout float32) *Trainable {
	source := load(t, fixture.Dir("bert"), head.Hidden{})
	binary, graded := head.NewSpanClassifier("binary", source.config.Hidden, 2), head.NewSpanClassifier("graded", source.config.Hidden, 3)
	trainable := newTrainable(t, source, []head.Head{binary, graded}, spanExamples(), dropout)
	fixture.Check(t, graded.SetPrior(trainable.device, []int{9, 0, 3}))
	return trainable
}

func TestASpanClassifiersLossIsTheMeanCrossEntropyOfItsTargets(t *testing.T) {
	trainable, examples, want := newSpanTrainable(t, 0), spanExamples(), 0.0
	for h, logits := range allOutputs(t, trainable.Runner, examples) {
		targets, classes := slices.Concat(examples[0].Inputs[h].Targets, examples[1].Inputs[h].Targets), 2+h
		for i, target := range targets {
			if target < 0 {
				continue
			}
			row, sum := logits[i*classes:][:classes], 0.0
			for _, logit := range row {
				sum += math.Exp(float64(logit))
			}
			want += (math.Log(sum) - float64(row[target])) / 3 // each head has three targets
		}
	}
	if got, _ := backward(t, trainable, examples, nil); math.Abs(got-want) > 1e-5 {
		t.Errorf("the loss is %v, want %v", got, want)
	}
}

func TestASpanClassifiersGradientMatchesFiniteDifferences(t *testing.T) {
	const step = 5e-3
	trainable, examples, random := newSpanTrainable(t, 0.1), spanExamples(), rand.New(rand.NewPCG(1, 1))
	for _, p := range append(trainable.headParams(), trainable.words()) {
		_, grad := backward(t, trainable, examples, []*nn.Param{p})
		values, err := p.Read(trainable.device, p.Value)
		fixture.Check(t, err)
		direction, got, size := make([]float32, len(values)), 0.0, 0.0
		for i := range direction {
			direction[i] = float32(random.NormFloat64())
			got, size = got+float64(grad[i]*direction[i]), math.Hypot(size, float64(grad[i]))
		}
		lossAt := func(distance float32) float64 {
			moved := slices.Clone(values)
			for i := range moved {
				moved[i] += distance * direction[i]
			}
			fixture.Check(t, p.Set(trainable.device, moved))
			loss, _ := backward(t, trainable, examples, nil)
			return loss
		}
		want := (lossAt(step) - lossAt(-step)) / (2 * step)
		if !(math.Abs(got-want) < 1e-2*size) {
			t.Errorf("%s: slope %.5f, want %.5f", p.Name, got, want)
		}
		fixture.Check(t, p.Set(trainable.device, values))
	}
}
