package conformance

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/medspan/medspan/internal/engine/cpu"
	"github.com/medspan/medspan/internal/engine/device"
	"github.com/medspan/medspan/internal/engine/nn"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

// overSpans returns the outputs and the gradient of a graph over spans, after a
// batch whose spans have more tokens than the graph has room for, and one with no spans.
func overSpans(t *testing.T, d device.Device) (results []float32) {
	const capacity, cols = 40, 19
	b := &bench{Device: d, t: t, random: rand.New(rand.NewPCG(1, 2))}
	x := &nn.Param{Name: "x", Kind: nn.Table, Rows: capacity, Cols: cols, Value: b.input(capacity * cols), Grad: b.input(capacity * cols)}
	spans := [][]nn.Span{nil, {{Start: 3, End: 30}, {Start: 0, End: 31}, {Start: 30, End: 31}, {Start: 3, End: 20}}}
	rows, features := make([]int32, capacity), b.normal(4*cols, 1)
	for i := range rows {
		rows[i] = int32(i)
	}
	g, err := nn.Compile(d, nn.Training, capacity, func(g *nn.Graph) []*nn.Node {
		picks, perSpan := g.Ints(), g.Spans(func(sequence int) []nn.Span { return spans[sequence] })
		fixture.Check(t, picks.Set(rows))
		tokens := g.Lookup([]*nn.Param{x}, []nn.Ints{picks})
		floats := g.Floats(perSpan, cols, func(sequence int) []float32 { return features[:len(spans[sequence])*cols] })
		return []*nn.Node{g.Dropout(g.Add(g.SpanMean(tokens, perSpan), floats), 0.3), g.SpanLast(tokens, perSpan), tokens}
	})
	fixture.Check(t, err)
	defer g.Close()
	grads := slices.Repeat([][]float32{b.normal(capacity*cols, 1)}, 3)
	for _, lengths := range [][]int{{5, 31}, {5}} {
		outputs, err := g.Run(t.Context(), nn.Batch{Lengths: lengths, Examples: []int{0, 1}, OutputGrads: grads})
		fixture.Check(t, err)
		results = append(results, slices.Concat(outputs...)...)
	}
	return append(results, b.read(x.Grad)...)
}

// Spans have no kernel of their own, but combine others in a way that no encoder does.
func TestAGraphOverSpans(t *testing.T) {
	want := overSpans(t, cpu.NewPortable(0))
	eachSubject(t, func(t *testing.T, s subject) {
		d, err := s.open()
		fixture.Check(t, err)
		if e := fixture.RelativeError(overSpans(t, d), want); !(e < s.tolerance) {
			t.Errorf("the results are off by %.2g", e)
		}
	})
}
