package nn

import (
	"errors"
	"fmt"

	"github.com/medspan/medspan/internal/engine/device"
)

// A Span is the tokens of a sequence from Start up to End. Special tokens count.
type Span struct{ Start, End int }

// Spans adds rows that stand for spans. Every run asks source for those of each
// sequence. They may overlap and come in any order, and there may be none. A
// batch can have as many spans as the graph has room for tokens.
func (g *Graph) Spans(source func(sequence int) []Span) *Rows {
	rows := &Rows{capacity: g.capacity, of: func(sequence int) int { return len(source(sequence)) }}
	g.loaders = append(g.loaders, func() error {
		rows.spans = rows.spans[:0]
		offset := 0
		for sequence, length := range g.lengths {
			for _, span := range source(sequence) {
				if span.Start < 0 || span.Start >= span.End || span.End > length {
					return fmt.Errorf("the span from %d to %d is empty, or outside its sequence of %d tokens", span.Start, span.End, length)
				}
				rows.spans = append(rows.spans, Span{offset + span.Start, offset + span.End})
			}
			offset += length
		}
		rows.count = len(rows.spans)
		if rows.count > rows.capacity {
			return fmt.Errorf("%d spans do not fit a graph of %d rows", rows.count, rows.capacity)
		}
		return nil
	})
	return rows
}

// SpanMean returns the mean of the rows of x, T×H, over each span: P×H.
func (g *Graph) SpanMean(x *Node, spans *Rows) *Node {
	return g.gather(x, spans, func(s Span) Span { return s })
}

// SpanFirst returns the row of each span's first token: P×H.
func (g *Graph) SpanFirst(x *Node, spans *Rows) *Node {
	return g.gather(x, spans, func(s Span) Span { return Span{s.Start, s.Start + 1} })
}

// SpanLast returns the row of each span's last token: P×H.
func (g *Graph) SpanLast(x *Node, spans *Rows) *Node {
	return g.gather(x, spans, func(s Span) Span { return Span{s.End - 1, s.End} })
}

// gather returns the mean over some part of each span. It has no kernel of its
// own: Lookup packs the spans' tokens as if they were sequences, Pool averages
// them, and LookupBackward adds each mean to its row of the output.
func (g *Graph) gather(x *Node, spans *Rows, part func(Span) Span) *Node {
	g.expectRows("gather", x, g.tokens)
	d, size := g.device, g.capacity*x.cols
	zeros, packed, means := g.alloc(size), g.alloc(size), g.alloc(size)
	groups := spanGroups{graph: g, tokens: g.alloc(g.capacity), starts: g.alloc(g.capacity + 1), outputRows: g.alloc(g.capacity), cols: x.cols}
	return g.apply(fused{
		name: "gather", inputs: []*Node{x}, output: &Node{rows: spans, cols: x.cols}, runsWhenEmpty: true,
		forward: func(y device.Buffer, in buffers) {
			d.Copy(y, zeros)
			groups.each(spans.spans, part, func(ofTokens, ofOutput device.Lookup, pool device.Pool) {
				ofTokens.Tables, ofOutput.Tables, pool.X = in, buffers{y}, packed
				d.Lookup(packed, ofTokens)
				d.Pool(means, pool)
				d.LookupBackward(buffers{y}, means, ofOutput)
			})
		},
		backward: func(dIn buffers, dy device.Buffer, in buffers) {
			d.Copy(dIn[0], zeros)
			groups.each(spans.spans, part, func(ofTokens, ofOutput device.Lookup, pool device.Pool) {
				ofTokens.Tables, ofOutput.Tables, pool.X = in, buffers{dy}, packed
				d.Lookup(means, ofOutput)
				d.PoolBackward(packed, means, pool)
				d.LookupBackward(dIn, packed, ofTokens)
			})
		},
	})
}

// spanGroups cuts a batch's spans into groups whose tokens fit in the graph.
// Spans that overlap may have more tokens between them than the batch has.
type spanGroups struct {
	graph                      *Graph
	tokens, starts, outputRows device.Buffer
	cols                       int
}

// each describes every group to use: the lookup of its tokens, the lookup of
// its rows in the output, and the pooling that leads from the one to the other.
func (s spanGroups) each(spans []Span, part func(Span) Span, use func(ofTokens, ofOutput device.Lookup, pool device.Pool)) {
	d := s.graph.device
	for next := 0; next < len(spans); {
		var tokens, outputRows []int32
		starts := []int32{0}
		for ; next < len(spans); next++ {
			span := part(spans[next])
			if len(tokens)+span.End-span.Start > s.graph.capacity {
				break
			}
			for token := span.Start; token < span.End; token++ {
				tokens = append(tokens, int32(token))
			}
			starts, outputRows = append(starts, int32(len(tokens))), append(outputRows, int32(next))
		}
		if err := errors.Join(d.WriteInts(s.tokens, tokens), d.WriteInts(s.starts, starts), d.WriteInts(s.outputRows, outputRows)); err != nil {
			panic(err) // as a kernel does: Graph.guard makes it the run's error
		}
		use(device.Lookup{Indices: buffers{s.tokens}, Rows: len(tokens), Cols: s.cols},
			device.Lookup{Indices: buffers{s.outputRows}, Rows: len(outputRows), Cols: s.cols},
			device.Pool{Sequences: device.Sequences{Count: len(outputRows), Rows: len(tokens), Starts: s.starts}, Cols: s.cols, Mean: true})
	}
}
