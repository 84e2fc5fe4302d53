package cpu

import "github.com/medspan/medspan/internal/engine/device"

func (d *Device) accumulate(sum, x []float32) { d.kernels.addScaled(sum, x, 1, sum) }

// Add sets the first n values of sum to a + b.
func (d *Device) Add(sum, a, b device.Buffer, n int) {
	d.chunks(n, valueChunk, func(start, end int, _ *arena) {
		d.kernels.addScaled(floats(sum)[start:end], floats(a)[start:end], 1, floats(b)[start:end])
	})
}

// Lookup computes [device.Lookup].
func (d *Device) Lookup(y device.Buffer, op device.Lookup) {
	d.eachRows(op.Rows, func(start, end int, _ *arena) {
		for r := start; r < end; r++ {
			sum := row(floats(y), r, op.Cols)
			clear(sum)
			for t, table := range op.Tables {
				d.accumulate(sum, row(floats(table), int(ints(op.Indices[t])[r]), op.Cols))
			}
		}
	})
}

// LookupBackward computes the gradients of [device.Lookup]. Rows may share an
// index, so one thread takes a whole table.
func (d *Device) LookupBackward(dTables []device.Buffer, dy device.Buffer, op device.Lookup) {
	d.parallel(len(dTables), func(t int, _ *arena) {
		for r, index := range ints(op.Indices[t])[:op.Rows] {
			d.accumulate(row(floats(dTables[t]), int(index), op.Cols), row(floats(dy), r, op.Cols))
		}
	})
}

// eachPool calls task with each sequence's rows, of which the first n are pooled.
func (d *Device) eachPool(op device.Pool, task func(sequence, start, end, n int)) {
	starts := ints(op.Sequences.Starts)
	d.chunks(op.Sequences.Count, rowChunk, func(first, last int, _ *arena) {
		for s := first; s < last; s++ {
			start, end, n := int(starts[s]), int(starts[s+1]), 1
			if op.Mean {
				n = end - start
			}
			task(s, start, end, n)
		}
	})
}

// Pool computes [device.Pool].
func (d *Device) Pool(y device.Buffer, op device.Pool) {
	d.eachPool(op, func(sequence, start, _, n int) {
		mean := row(floats(y), sequence, op.Cols)
		clear(mean)
		for r := range n {
			d.kernels.addScaled(mean, row(floats(op.X), start+r, op.Cols), 1/float32(n), mean)
		}
	})
}

// PoolBackward computes the gradient of [device.Pool].
func (d *Device) PoolBackward(dx, dy device.Buffer, op device.Pool) {
	d.eachPool(op, func(sequence, start, end, n int) {
		clear(floats(dx)[(start+n)*op.Cols : end*op.Cols])
		for r := range n {
			d.kernels.affine(row(floats(dx), start+r, op.Cols), row(floats(dy), sequence, op.Cols), 1/float32(n), 0)
		}
	})
}
