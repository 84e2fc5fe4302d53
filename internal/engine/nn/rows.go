package nn

import (
	"fmt"

	"github.com/medspan/medspan/internal/engine/device"
)

// Rows says what the rows of a node stand for: tokens, sequences, spans or
// distances. Nodes that share one *Rows line up row by row.
type Rows struct {
	// capacity is the most rows that a batch may have, and count is how many the
	// current batch has.
	capacity, count int
	// of returns how many rows belong to a sequence of the batch. It is nil for
	// distances, which all sequences share.
	of func(sequence int) int
	// keys identifies each row to dropout. It is nil until an op needs it.
	keys device.Buffer

	// spans is set if the rows are spans, and distances if they are distances.
	spans     []Span
	distances *distances
}

// Rows returns what the node's rows stand for.
func (n *Node) Rows() *Rows { return n.rows }

// Cols returns the number of values in a row.
func (n *Node) Cols() int { return n.cols }

// Of returns how many of the rows belong to a sequence of the current batch.
func (r *Rows) Of(sequence int) int { return r.of(sequence) }

// dropoutKeys returns the buffer of the rows' keys, which every run then fills.
func (g *Graph) dropoutKeys(r *Rows) device.Buffer {
	if r.keys == nil {
		r.keys, g.keyed = g.alloc(r.capacity), append(g.keyed, r)
	}
	return r.keys
}

// loadKeys gives each row a key made from its example and its index in that
// example, so that its dropout does not depend on its place in the batch.
func (g *Graph) loadKeys(r *Rows, examples []int) error {
	g.hostInts = g.hostInts[:0]
	for sequence := range g.lengths {
		for i := range r.of(sequence) {
			g.hostInts = append(g.hostInts, int32(device.Hash(uint32(examples[sequence]), uint32(i))))
		}
	}
	if len(g.hostInts) == 0 {
		return nil
	}
	return g.device.WriteInts(r.keys, g.hostInts)
}

// expectRows fails the graph if an op is given a node with the wrong kind of rows.
func (g *Graph) expectRows(op string, n *Node, want *Rows) {
	if n.rows != want {
		g.fail(fmt.Errorf("%s: the rows of its inputs do not line up", op))
	}
}
