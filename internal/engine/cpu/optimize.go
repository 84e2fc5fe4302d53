package cpu

import (
	"slices"

	"github.com/medspan/medspan/internal/engine/device"
)

// SumOfSquares adds the squares of all values of all the buffers.
func (d *Device) SumOfSquares(buffers []device.Buffer) (float64, error) {
	const run = 1024 // short enough for a float32 sum
	sums := make([]float64, len(buffers))
	d.parallel(len(buffers), func(i int, _ *arena) {
		var sum float64
		for values := range slices.Chunk(floats(buffers[i]), run) {
			sum += float64(d.kernels.dot(values, values))
		}
		sums[i] = sum
	})
	var total float64
	for _, sum := range sums {
		total += sum
	}
	return total, nil
}

// AdamW computes [device.AdamW].
func (d *Device) AdamW(value, grad, mean, variance device.Buffer, op device.AdamW) {
	d.chunks(value.Len(), valueChunk, func(start, end int, _ *arena) {
		d.kernels.adamW(floats(value)[start:end], floats(grad)[start:end], floats(mean)[start:end], floats(variance)[start:end], op)
	})
}
