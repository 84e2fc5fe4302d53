package nn

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/engine/cpu"
)

func TestInferenceReusesBuffers(t *testing.T) {
	b := newBench(t, cpu.New(1), 4)
	g, err := Compile(b.device, Inference, 8, func(g *Graph) []*Node {
		x := b.input(g, 16)
		for range 20 {
			x = g.AddNorm(g.Linear(x, b.linear(16, 16)), x, b.norm(16), 0.1)
		}
		return []*Node{x}
	})
	b.check(err)
	defer g.Close()
	const integerInputs = 3
	if got := len(g.owned) - integerInputs; got != 3 {
		t.Errorf("41 ops take %d buffers, want 3", got)
	}
}

func TestFailuresAreErrorsAndTheGraphRunsOn(t *testing.T) {
	b := newBench(t, cpu.New(2), 100)
	var indices Ints
	g := b.compile(func(b *bench, g *Graph) *Node {
		table := &Param{Name: "table", Kind: Table, Rows: 3, Cols: 8}
		b.fill(1, table)
		indices = b.ints(g, func(r int) int { return r })
		return g.Lookup([]*Param{table}, []Ints{indices})
	})
	if _, err := g.Run(t.Context(), b.batch); err == nil || !strings.HasPrefix(err.Error(), "lookup: ") {
		t.Errorf("an index out of range gives %v", err)
	}
	b.check(indices.Set(make([]int32, 100)))

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := g.Run(cancelled, b.batch); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run gives %v", err)
	}
	if _, err := g.Run(t.Context(), Batch{Lengths: []int{100, 100}}); err == nil {
		t.Error("a batch past the capacity ran")
	}
	if output := b.run(g); len(output) != 100*8 {
		t.Errorf("%d values after the failures, want 800", len(output))
	}
}

func TestAdamWRefusesGradientsThatAreNotFinite(t *testing.T) {
	b := newBench(t, cpu.New(1))
	p := &Param{Kind: Table, Rows: 1, Cols: 2}
	b.check(p.Set(b.device, []float32{1, 2}))
	optimizer, err := NewAdamW(b.device, []*Param{p}, 0.1, 1)
	b.check(err)
	defer optimizer.Close()
	b.check(b.device.Write(p.Grad, []float32{1, float32(math.NaN())}))
	if err := optimizer.Step(0.1); !errors.Is(err, ErrNotFinite) {
		t.Errorf("got %v, want ErrNotFinite", err)
	}
	if got := b.read(p, p.Value); got[0] != 1 || got[1] != 2 {
		t.Errorf("the values became %v", got)
	}
}
