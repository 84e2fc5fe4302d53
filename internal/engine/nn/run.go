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
	// OutputGrads has the gradient of the loss with respect to each output. Values
	// beyond the batch's rows are ignored.
	OutputGrads [][]float32
}

// run is the state of the current batch. It reaches the ops this way, and not
// through gorgonia's inputs, whose shapes cannot change.
type run struct {
	ctx       context.Context
	lengths   []int
	sequences device.Sequences
	seed      uint32

	hostInts    []int32
	hostOutputs [][]float32
}

// Run computes each output, row by row, and in training the gradients. The
// results are valid until the next run.
func (g *Graph) Run(ctx context.Context, batch Batch) ([][]float32, error) {
	if err := g.load(batch); err != nil {
		return nil, err
	}
	g.ctx, g.err = ctx, nil
	g.machine.Reset()
	// An op's own error is kept, since it is clearer than gorgonia's wrapping of it.
	g.fail(g.machine.RunAll())
	if g.err != nil {
		return nil, g.err
	}
	for i, output := range g.outputs {
		n := output.rows.count * output.cols
		g.hostOutputs[i] = slices.Grow(g.hostOutputs[i][:0], n)[:n]
		if n == 0 {
			continue
		}
		if err := g.device.Read(g.hostOutputs[i], output.buffer); err != nil {
			return nil, err
		}
	}
	return g.hostOutputs, nil
}

// load writes all that the ops need to know of a batch to the device.
func (g *Graph) load(batch Batch) error {
	if err := g.loadSequences(batch.Lengths); err != nil {
		return err
	}
	for _, load := range g.loaders {
		if err := load(); err != nil {
			return err
		}
	}
	if g.mode == Inference {
		return nil
	}
	g.seed = batch.Seed
	for _, rows := range g.keyed {
		if err := g.loadKeys(rows, batch.Examples); err != nil {
			return err
		}
	}
	for i, grad := range g.outputGrads {
		n := grad.rows.count * grad.cols
		if n == 0 {
			continue
		}
		if i >= len(batch.OutputGrads) || len(batch.OutputGrads[i]) < n {
			return fmt.Errorf("output %d needs a gradient of %d values", i, n)
		}
		if err := g.device.Write(grad.buffer, batch.OutputGrads[i][:n]); err != nil {
			return err
		}
	}
	return nil
}

func (g *Graph) loadSequences(lengths []int) error {
	tokens := 0
	g.hostInts = append(g.hostInts[:0], 0)
	for _, length := range lengths {
		tokens += length
		g.hostInts = append(g.hostInts, int32(tokens))
	}
	if tokens > g.capacity || tokens == 0 || slices.Contains(lengths, 0) {
		return fmt.Errorf("sequences of lengths %v do not suit a graph of %d rows", lengths, g.capacity)
	}
	g.lengths, g.tokens.count, g.perSequence.count = lengths, tokens, len(lengths)
	g.sequences.Rows, g.sequences.Count = tokens, len(lengths)
	return g.device.WriteInts(g.sequences.Starts, g.hostInts)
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
