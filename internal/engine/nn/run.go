package nn

import (
	"context"
	"fmt"
	"slices"

	"github.com/medspan/medspan/internal/engine/device"
)

// A Batch describes the rows that a graph is to run on.
type Batch struct {
	// Lengths has each sequence's number of rows.
	Lengths []int

	// The rest is for training. Dropout is a function of Seed, the op, a
	// sequence's entry in Examples and the position in it. So a batch gives the
	// same gradients when it is split or run again.
	Seed     uint32
	Examples []int
	// OutputGrad is the gradient of the loss with respect to the output.
	OutputGrad []float32
}

// run is the state of the current batch. It reaches the ops this way, and not
// through gorgonia's inputs, whose shapes cannot change.
type run struct {
	ctx       context.Context
	tokens    int
	sequences device.Sequences
	seed      uint32
	keys      device.Buffer

	hostInts   []int32
	hostOutput []float32
}

// rows is how many of a node's rows the current batch uses.
func (g *Graph) rows(n *Node) int {
	switch {
	case n.perSequence:
		return g.sequences.Count
	case n.distances != nil:
		return n.distances.count
	}
	return g.tokens
}

// Ints is an input with one integer for each token.
type Ints struct {
	device device.Device
	buffer device.Buffer
}

// Ints adds an input to a graph that is being built.
func (g *Graph) Ints() Ints { return Ints{g.device, g.alloc(g.capacity)} }

// Set gives the input its values for the next runs.
func (in Ints) Set(values []int32) error { return in.device.WriteInts(in.buffer, values) }

// Run computes the output, row by row, and in training the gradients. The
// result is valid until the next run.
func (g *Graph) Run(ctx context.Context, batch Batch) ([]float32, error) {
	if err := g.load(batch); err != nil {
		return nil, err
	}
	g.ctx, g.err = ctx, nil
	g.machine.Reset()
	// The failure of an op is clearer without gorgonia's account of it.
	if g.fail(g.machine.RunAll()); g.err != nil {
		return nil, g.err
	}
	n := g.rows(g.output) * g.output.cols
	g.hostOutput = slices.Grow(g.hostOutput[:0], n)[:n]
	return g.hostOutput, g.device.Read(g.hostOutput, g.output.buffer)
}

func (g *Graph) load(batch Batch) error {
	g.tokens, g.sequences.Count, g.seed = 0, len(batch.Lengths), batch.Seed
	g.hostInts = append(g.hostInts[:0], 0)
	for _, length := range batch.Lengths {
		g.tokens += length
		g.hostInts = append(g.hostInts, int32(g.tokens))
	}
	if g.sequences.Rows = g.tokens; g.tokens > g.capacity || g.tokens == 0 || slices.Contains(batch.Lengths, 0) {
		return fmt.Errorf("sequences of lengths %v do not suit a graph of %d rows", batch.Lengths, g.capacity)
	}
	for _, d := range g.distances {
		if err := d.load(g.device, slices.Max(batch.Lengths)); err != nil {
			return err
		}
	}
	if err := g.device.WriteInts(g.sequences.Starts, g.hostInts); err != nil || g.mode == Inference {
		return err
	}

	g.hostInts = g.hostInts[:0]
	for i, length := range batch.Lengths {
		for position := range length {
			g.hostInts = append(g.hostInts, int32(device.Hash(uint32(batch.Examples[i]), uint32(position))))
		}
	}
	if err := g.device.WriteInts(g.keys, g.hostInts); err != nil || g.mode == Rehearsal {
		return err
	}
	return g.device.Write(g.outputGrad.buffer, batch.OutputGrad)
}

// guard runs an op unless the run is cancelled. Ops run on a goroutine of
// gorgonia's, where a panic would end the process.
func (g *Graph) guard(name string, op func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case error:
			err = fmt.Errorf("%s: %w", name, cause)
		default:
			err = fmt.Errorf("%s: %v", name, cause)
		}
		g.fail(err)
	}()
	if err = g.ctx.Err(); err == nil {
		op()
	}
	return err
}
