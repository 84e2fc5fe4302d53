//go:build gpu

package cuda

import "github.com/medspan/medspan/internal/engine/device"

// SumOfSquares adds the squares of all values of all the buffers.
func (d *Device) SumOfSquares(buffers []device.Buffer) (total float64, err error) {
	const run = 4096 // short enough for a float32 sum
	runs := 0
	for _, b := range buffers {
		runs += ceilDiv(b.Len(), run)
	}
	sums := make([]float32, runs)
	err = d.try(func(q *queue) {
		first := q.take(runs)
		next := first
		for _, b := range buffers {
			q.launch("sumOfSquares", blocks(ceilDiv(b.Len(), run)), next, b, b.Len(), run)
			next = next.plus(ceilDiv(b.Len(), run))
		}
		copyToHost(q, sums, first)
	})
	for _, sum := range sums {
		total += float64(sum)
	}
	return total, err
}

// AdamW computes [device.AdamW].
func (d *Device) AdamW(value, grad, mean, variance device.Buffer, op device.AdamW) {
	d.enqueue(func(q *queue) {
		q.launch("adamW", quads(value.Len()), value, grad, mean, variance, value.Len(),
			op.GradScale, op.MeanRate, op.VarianceRate, op.Decay, op.StepSize, op.RootScale, op.Epsilon)
	})
}
