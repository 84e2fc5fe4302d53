package nn

import (
	"fmt"

	"github.com/medspan/medspan/internal/engine/device"
)

// Ints is an input with one integer for each row.
type Ints struct {
	device device.Device
	buffer device.Buffer
}

// Ints adds an input that holds zeros until it is set.
func (g *Graph) Ints() Ints { return Ints{g.device, g.alloc(g.capacity)} }

// Set gives the input its values for the next runs.
func (in Ints) Set(values []int32) error { return in.device.WriteInts(in.buffer, values) }

// IntsFrom adds an input that every run fills, by asking source for the values
// of each sequence in the batch.
func (g *Graph) IntsFrom(rows *Rows, source func(sequence int) []int32) Ints {
	in := g.Ints()
	addLoader(g, rows, 1, source, in.Set)
	return in
}

// Floats adds an input with cols values in each row. Every run fills it, by
// asking source for the rows of each sequence in the batch.
func (g *Graph) Floats(rows *Rows, cols int, source func(sequence int) []float32) *Node {
	n := &Node{rows: rows, cols: cols}
	g.leaf(n, "floats", g.alloc(rows.capacity*cols), rows.capacity)
	addLoader(g, rows, cols, source, func(values []float32) error { return g.device.Write(n.buffer, values) })
	return n
}

// addLoader has every run pack the values of its sequences, and write them.
func addLoader[T any](g *Graph, rows *Rows, cols int, source func(sequence int) []T, write func([]T) error) {
	var packed []T
	g.loaders = append(g.loaders, func() error {
		packed = packed[:0]
		for sequence := range g.lengths {
			values := source(sequence)
			if len(values) != rows.of(sequence)*cols {
				return fmt.Errorf("an input has %d values for a sequence with %d rows of %d", len(values), rows.of(sequence), cols)
			}
			packed = append(packed, values...)
		}
		if len(packed) == 0 {
			return nil
		}
		return write(packed)
	})
}
