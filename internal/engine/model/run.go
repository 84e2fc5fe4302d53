package model

import (
	"context"

	"github.com/medspan/medspan/internal/engine/nn"
)

// Run computes the head's output for sequences of token ids, batch by batch.
// It gives use the output of sequences[start:end], in order, which is valid
// until use returns. The caller holds the model.
//
// Concurrent calls share batches. There is no worker: whoever gets a free pass
// runs one batch for all who wait, so a lone call waits for nothing.
func (m *Model) Run(ctx context.Context, sequences [][]int32, use func(start, end int, output []float32)) error {
	c := &call{rest: sequences, served: make(chan error, 1)}
	for start := 0; len(c.rest) > 0 && ctx.Err() == nil; start += c.share {
		if err := m.awaitBatch(ctx, c); err != nil {
			return err
		}
		use(start, start+c.share, c.output)
		c.rest = c.rest[c.share:]
	}
	return ctx.Err()
}

// awaitBatch returns once a share of the call has run, on this goroutine or
// another. Passes go to goroutines in the order in which they came.
func (m *Model) awaitBatch(ctx context.Context, c *call) error {
	m.queue.join(c)
	select {
	case err := <-c.served:
		return err
	case p := <-m.passes:
		m.passes <- m.serve(ctx, p, c)
	case <-ctx.Done():
		if m.queue.leave(c) {
			return ctx.Err()
		}
	}
	return <-c.served
}

// serve runs a batch that starts with own, whose context is ctx. It returns the
// pass, which it compiles if that is nil.
func (m *Model) serve(ctx context.Context, p *pass, own *call) *pass {
	var err error
	if p == nil {
		rows, _ := m.device.BatchRows()
		if p, err = m.newPass(nn.Inference, max(rows, m.config.Window()), 0, nil); err != nil {
			if m.queue.leave(own) {
				own.served <- err
			}
			return nil
		}
	}
	batch := m.queue.take(own, p.capacity)
	if len(batch) > 1 {
		ctx = context.WithoutCancel(ctx) // the others still want their results
		if p.runShares(ctx, batch...) == nil {
			for _, c := range batch {
				c.served <- nil
			}
			return p
		}
	}
	for _, c := range batch { // after a failure too, to find whose it is
		c.served <- p.runShares(ctx, c)
	}
	return p
}

// runShares runs the calls' shares as one batch, and gives each call its output.
func (p *pass) runShares(ctx context.Context, calls ...*call) error {
	var sequences [][]int32
	for _, c := range calls {
		sequences = append(sequences, c.rest[:c.share]...)
	}
	output, err := p.run(ctx, sequences, nn.Batch{})
	if err != nil {
		return err
	}
	for _, c := range calls {
		n := 0
		for _, sequence := range c.rest[:c.share] {
			n += p.graph.OutputLen(len(sequence))
		}
		c.output, output = append(c.output[:0], output[:n]...), output[n:]
	}
	return nil
}

// dropPasses frees the compiled graphs, which must be idle.
func (m *Model) dropPasses() {
	for range cap(m.passes) {
		(<-m.passes).close()
		m.passes <- nil
	}
}
