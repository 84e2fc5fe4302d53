package nn

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/engine/cpu"
)

// spans gives the first sequence none. Those of the others overlap, come in no
// order, and have more tokens between them than the graph has room for.
func (b *bench) spans(sequence int) []Span {
	n := b.batch.Lengths[sequence]
	if sequence == 0 {
		return nil
	}
	return []Span{{n / 2, n}, {0, n}, {n - 1, n}, {0, n}, {n / 3, n/2 + 1}}
}

// features returns a source of values for a float input.
func (b *bench) features(rows *Rows, cols int) func(sequence int) []float32 {
	return func(sequence int) []float32 {
		values := make([]float32, rows.Of(sequence)*cols)
		for i := range values {
			values[i] = float32(math.Sin(float64(100*sequence + i)))
		}
		return values
	}
}

func (b *bench) compileAll(build func(*Graph) []*Node) *Graph {
	g, err := Compile(b.device, Training, b.tokens+5, build)
	b.check(err)
	b.Cleanup(g.Close)
	b.drawOutputGrads(g)
	return g
}

func TestOutputsOverSpansMatchAPlainReference(t *testing.T) {
	const cols = 7
	b := newBench(t, cpu.New(2), lengths...)
	var features func(int) []float32
	g := b.compileAll(func(g *Graph) []*Node {
		x, spans := b.input(g, cols), g.Spans(b.spans)
		features = b.features(spans, cols)
		return []*Node{g.SpanMean(x, spans), g.SpanFirst(x, spans), g.Add(g.SpanLast(x, spans), g.Floats(spans, cols, features))}
	})
	x, want := b.read(b.params[0], b.params[0].Value), make([][]float32, 3)
	for sequence, length := range lengths {
		for i, span := range b.spans(sequence) {
			for c := range cols {
				var mean float32
				for token := span.Start; token < span.End; token++ {
					mean += x[token*cols+c] / float32(span.End-span.Start)
				}
				want[0] = append(want[0], mean)
				want[1] = append(want[1], x[span.Start*cols+c])
				want[2] = append(want[2], x[(span.End-1)*cols+c]+features(sequence)[i*cols+c])
			}
		}
		x = x[length*cols:]
	}
	for range 2 { // nothing may be left from the first run
		got, err := g.Run(t.Context(), b.batch)
		b.check(err)
		for i := range want {
			if len(got[i]) != len(want[i]) || !(relativeError(got[i], want[i]) < 1e-6) {
				t.Errorf("output %d is %v, want %v", i, got[i], want[i])
			}
		}
	}
}

// One output feeds the others, and one depends on no parameter.
func TestGradientsOfSeveralOutputsAddUp(t *testing.T) {
	b := newBench(t, cpu.New(2), lengths...)
	b.checkGradients(b.compileAll(func(g *Graph) []*Node {
		hidden := g.LinearGELU(b.input(g, 9), b.linear(9, 16))
		constant := g.Pool(g.Floats(hidden.Rows(), 2, b.features(hidden.Rows(), 2)), true)
		return []*Node{g.Linear(hidden, b.linear(16, 3)), hidden, constant, g.Pool(hidden, true), g.SpanMean(hidden, g.Spans(b.spans))}
	}))
}

func TestABatchWithNoSpansAddsNoGradient(t *testing.T) {
	b := newBench(t, cpu.New(2), lengths...)
	g := b.compile(networks["span edges with dropout and a loss"])
	gradients := func() (all []float32) {
		for _, p := range b.params {
			all = append(all, b.read(p, p.Grad)...)
		}
		return all
	}
	b.run(g)
	before := gradients()
	b.batch.Lengths = lengths[:1]
	if output := b.run(g); len(output) > 0 || !slices.Equal(gradients(), before) {
		t.Errorf("the output has %d values, or the gradients have changed", len(output))
	}
}

func TestDropoutOfSpansAndSequencesDoesNotDependOnTheBatch(t *testing.T) {
	b := newBench(t, cpu.New(1), 4, 4, 4)
	g := b.compileAll(func(g *Graph) []*Node {
		ones := g.Floats(g.tokens, 64, func(int) []float32 { return slices.Repeat([]float32{1}, 4*64) })
		spans := g.Spans(func(int) []Span { return []Span{{0, 1}, {0, 1}} })
		return []*Node{g.Dropout(g.Pool(ones, true), 0.5), g.Dropout(g.SpanMean(ones, spans), 0.5), b.input(g, 1)}
	})
	all := b.run(g)
	want := slices.Concat(all[2*64:3*64], all[(3+4)*64:(3+6)*64])
	b.batch.Lengths, b.batch.Examples = []int{4}, []int{2}
	if got := b.run(g)[:3*64]; !slices.Equal(got, want) || slices.Equal(got[64:128], got[128:]) {
		t.Error("the last example has other masks when it runs alone, or its two spans share one")
	}
}

func TestBadInputsAndGraphsAreErrors(t *testing.T) {
	overSpans := func(spans ...Span) func(*Graph, *Node) []*Node {
		return func(g *Graph, x *Node) []*Node {
			return []*Node{g.SpanMean(x, g.Spans(func(int) []Span { return spans }))}
		}
	}
	for want, build := range map[string]func(*Graph, *Node) []*Node{
		"from 2 to 5 is empty, or outside": overSpans(Span{2, 5}),
		"from 2 to 2 is empty":             overSpans(Span{2, 2}),
		"from -1 to 2":                     overSpans(Span{-1, 2}),
		"10 spans do not fit":              overSpans(slices.Repeat([]Span{{0, 1}}, 5)...),
		"has 1 values for a sequence with 4 rows of 3": func(g *Graph, x *Node) []*Node {
			return []*Node{g.Add(x, g.Floats(x.Rows(), 3, func(int) []float32 { return []float32{1} }))}
		},
		"do not line up":   func(g *Graph, x *Node) []*Node { return []*Node{g.Add(x, g.Pool(x, true))} },
		"an output twice":  func(_ *Graph, x *Node) []*Node { return []*Node{x, x} },
		"needs a gradient": func(_ *Graph, x *Node) []*Node { return []*Node{x} },
	} {
		b := newBench(t, cpu.New(1), 4, 4)
		g, err := Compile(b.device, Training, 8, func(g *Graph) []*Node { return build(g, b.input(g, 3)) })
		if err == nil {
			_, err = g.Run(t.Context(), b.batch)
			g.Close()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
