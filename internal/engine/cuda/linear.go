//go:build gpu

package cuda

import "github.com/medspan/medspan/internal/engine/device"

// Add sets the first n values of sum to a + b.
func (d *Device) Add(sum, a, b device.Buffer, n int) {
	d.enqueue(func(q *queue) { q.launch("add", quads(n), sum, a, b, n) })
}

// Linear computes [device.Linear]. cuBLAS's own GELU is the approximate one.
func (d *Device) Linear(y device.Buffer, op device.Linear) {
	sums, n := y, op.Rows*op.Out
	if op.Saved != nil {
		sums = op.Saved
	}
	d.enqueue(func(q *queue) {
		q.multiply(product{
			c: rowMajor(sums, op.Out), a: rowMajor(op.X, op.In), b: rowMajor(op.Weight, op.In).t(), bias: addressOf(op.Bias),
			rows: op.Rows, cols: op.Out, depth: op.In,
		})
		if op.GELU {
			q.launch("gelu", quads(n), y, sums, n)
		}
	})
}

// LinearBackward computes the gradients of [device.Linear].
func (d *Device) LinearBackward(dx, dWeight, dBias, dy device.Buffer, op device.Linear) {
	d.enqueue(func(q *queue) {
		dSums := rowMajor(dy, op.Out)
		if op.GELU {
			n := op.Rows * op.Out
			q.launch("geluBackward", quads(n), op.Saved, dy, n)
			dSums = rowMajor(op.Saved, op.Out)
		}
		q.multiply(product{c: rowMajor(dx, op.In), a: dSums, b: rowMajor(op.Weight, op.In), rows: op.Rows, cols: op.In, depth: op.Out})
		q.multiply(product{c: rowMajor(dWeight, op.In), a: dSums.t(), b: rowMajor(op.X, op.In), rows: op.Out, cols: op.In, depth: op.Rows, adds: true})
		q.addColumnSums(dBias, dSums, op.Rows, op.Out)
	})
}

func (q *queue) addColumnSums(sums device.Buffer, m matrix, rows, cols int) {
	q.launch("addColumnSums", grid{ceilDiv(cols, stripCols), 1, 1, stripCols * stripLanes}, sums, m.start, rows, cols, m.step)
}
