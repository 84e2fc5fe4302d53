package cpu

import "github.com/medspan/medspan/internal/engine/device"

// eachHeadVector calls task for every query, key and value vector of every head,
// with its slices in the input x and the output y of a [device.Regroup].
func (d *Device) eachHeadVector(x, y device.Buffer, op device.Regroup, task func(x, y []float32)) {
	d.chunks(op.Rows, rowChunk, func(start, end int, _ *arena) {
		for r := start; r < end; r++ {
			for i := range 3 * op.Heads {
				head, part := i/3, i%3
				task(row(floats(x), 3*r*op.Heads+i, op.HeadSize), row(floats(y), (3*r+part)*op.Heads+head, op.HeadSize))
			}
		}
	})
}

// Regroup computes [device.Regroup].
func (d *Device) Regroup(y device.Buffer, op device.Regroup) {
	d.eachHeadVector(op.X, y, op, func(x, y []float32) { copy(y, x) })
	for r := range op.Rows {
		d.accumulate(row(floats(y), 3*r, op.Heads*op.HeadSize), floats(op.QueryBias))
		d.accumulate(row(floats(y), 3*r+2, op.Heads*op.HeadSize), floats(op.ValueBias))
	}
}

// RegroupBackward computes the gradients of [device.Regroup].
func (d *Device) RegroupBackward(dx, dQueryBias, dValueBias, dy device.Buffer, op device.Regroup) {
	d.eachHeadVector(dx, dy, op, func(dx, dy []float32) { copy(dx, dy) })
	for r := range op.Rows {
		d.accumulate(floats(dQueryBias), row(floats(dy), 3*r, op.Heads*op.HeadSize))
		d.accumulate(floats(dValueBias), row(floats(dy), 3*r+2, op.Heads*op.HeadSize))
	}
}

// eachNeighbour clears result, which has cols columns. Then, for each output row of
// a [device.Unfold] and each input row in its window, it calls task with that input
// row and the part of the output row where its values go, Width apart.
func (d *Device) eachNeighbour(x, y, result device.Buffer, cols int, op device.Unfold, task func(x, y []float32)) {
	starts := ints(op.Sequences.Starts)
	d.parallel(op.Sequences.Count, func(s int, _ *arena) {
		start, end := int(starts[s]), int(starts[s+1])
		clear(floats(result)[start*cols : end*cols])
		for r := start; r < end; r++ {
			for t := range op.Width {
				if neighbour := r + t - op.Width/2; neighbour >= start && neighbour < end {
					task(row(floats(x), neighbour, op.Cols), row(floats(y), r, op.Cols*op.Width)[t:])
				}
			}
		}
	})
}

// Unfold computes [device.Unfold].
func (d *Device) Unfold(y device.Buffer, op device.Unfold) {
	d.eachNeighbour(op.X, y, y, op.Cols*op.Width, op, func(x, y []float32) {
		for c := range x {
			y[c*op.Width] = x[c]
		}
	})
}

// UnfoldBackward computes the gradient of [device.Unfold].
func (d *Device) UnfoldBackward(dx, dy device.Buffer, op device.Unfold) {
	d.eachNeighbour(dx, dy, dx, op.Cols, op, func(dx, dy []float32) {
		for c := range dx {
			dx[c] += dy[c*op.Width]
		}
	})
}
