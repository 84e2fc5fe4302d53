//go:build gpu

package cuda

import "github.com/medspan/medspan/internal/engine/device"

// CrossEntropy computes [device.CrossEntropy].
func (d *Device) CrossEntropy(losses device.Buffer, op device.CrossEntropy) {
	d.enqueue(func(q *queue) {
		q.launch("crossEntropy", threads(op.Rows), losses, op.Logits, op.Targets, op.Rows, op.Classes)
	})
}

// CrossEntropyBackward computes the gradient of [device.CrossEntropy].
func (d *Device) CrossEntropyBackward(dLogits, dLosses device.Buffer, op device.CrossEntropy) {
	d.enqueue(func(q *queue) {
		q.launch("crossEntropyBackward", threads(op.Rows), dLogits, dLosses, op.Logits, op.Targets, op.Rows, op.Classes)
	})
}

// anchorLosses sets losses or, given dLosses, replaces the cosines with their
// gradient. The loss magnifies a cosine's error by Beta, so it never uses TF32.
func (q *queue) anchorLosses(losses, dLosses device.Buffer, op device.MultiSimilarity) (units, cosines matrix) {
	units, cosines = matrix{start: q.take(op.Rows * op.Cols), step: op.Cols}, matrix{start: q.take(op.Rows * op.Rows), step: op.Rows}
	q.launch("unitRows", blocks(op.Rows), units.start, op.X, op.Cols)
	q.multiply(product{c: cosines, a: units, b: units.t(), rows: op.Rows, cols: op.Rows, depth: op.Cols, exact: true})
	q.launch("anchorLoss", blocks(op.Rows), losses, cosines.start, dLosses, op.Classes, op.Rows, op.Margin, op.Alpha, op.Beta, op.Base)
	return units, cosines
}

// MultiSimilarity computes [device.MultiSimilarity].
func (d *Device) MultiSimilarity(losses device.Buffer, op device.MultiSimilarity) {
	d.enqueue(func(q *queue) { q.anchorLosses(losses, nil, op) })
}

// MultiSimilarityBackward computes the gradient of [device.MultiSimilarity].
func (d *Device) MultiSimilarityBackward(dx, dLosses device.Buffer, op device.MultiSimilarity) {
	d.enqueue(func(q *queue) {
		units, dCosines := q.anchorLosses(nil, dLosses, op)
		for i, grad := range []matrix{dCosines, dCosines.t()} { // a cosine depends on both of its rows
			q.multiply(product{c: rowMajor(dx, op.Cols), a: grad, b: units, rows: op.Rows, cols: op.Cols, depth: op.Rows, adds: i > 0, exact: true})
		}
		q.launch("unitRowsBackward", blocks(op.Rows), dx, op.X, op.Cols)
	})
}
