package nn

import (
	"math"
	"slices"
	"testing"

	"github.com/medspan/medspan/internal/engine/cpu"
	"github.com/medspan/medspan/internal/engine/device"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

// similarityLoss returns the mean loss of some rows, and its gradient.
func similarityLoss(t *testing.T, d device.Device, x []float32, classes []int, margin float64) (loss float64, grad []float32) {
	n := len(classes)
	b := newBench(t, d, n)
	g := b.compile(func(b *bench, g *Graph) *Node {
		constants := device.Similarity{Margin: margin, Alpha: 1, Beta: 60, Base: 0.5}
		return g.MultiSimilarity(b.input(g, len(x)/n), b.ints(g, func(r int) int { return classes[r] }), constants)
	})
	b.check(b.params[0].Set(d, x))
	b.batch.OutputGrads[0] = slices.Repeat([]float32{1 / float32(n)}, n)
	return dot(b.run(g), b.batch.OutputGrads[0]), b.read(b.params[0], b.params[0].Grad)
}

func TestMultiSimilarityMatchesPyTorchMetricLearning(t *testing.T) {
	var batches []struct {
		Classes      []int
		Margin, Loss float64
		X, Grad      []float32
	}
	fixture.ReadJSON(t, "testdata/metric.json", &batches)
	for i, want := range batches {
		for _, d := range []device.Device{cpu.New(2), cpu.NewPortable(1)} {
			loss, grad := similarityLoss(t, d, want.X, want.Classes, want.Margin)
			if e := relativeError(grad, want.Grad); !(math.Abs(loss-want.Loss) < 1e-5 && e < 1e-5) {
				t.Errorf("batch %d: the loss is %v, want %v, and the gradient is off by %g", i, loss, want.Loss, e)
			}
		}
	}
}

func TestMultiSimilarityWithoutHardPairs(t *testing.T) {
	x := []float32{1, 0, 2, 0.1, -1, 0, -3, 0.1}
	for _, classes := range [][]int{{0, 0, 1, 1}, {0, 0, 0, 0}, {0, 1, 2, 3}} {
		if loss, grad := similarityLoss(t, cpu.New(1), x, classes, 0.2); loss != 0 || dot(grad, grad) != 0 {
			t.Errorf("%v: the loss is %v, and the gradient %v", classes, loss, grad)
		}
	}
	x[0] = float32(math.NaN())
	if loss, _ := similarityLoss(t, cpu.New(1), x, []int{0, 0, 1, 1}, 0.2); !math.IsNaN(loss) {
		t.Errorf("mining hides a NaN: the loss is %v", loss)
	}
}
