//go:build gpu

package cuda

import "github.com/medspan/medspan/internal/engine/device"

// Norm computes [device.Norm].
func (d *Device) Norm(y device.Buffer, op device.Norm) {
	d.enqueue(func(q *queue) {
		q.launch("norm", blocks(op.Rows), y, op.X, op.Residual, op.Gain, op.Bias, op.Cols, op.Epsilon, dropoutParams(op.Dropout))
	})
}

// NormBackward computes the gradients of [device.Norm].
func (d *Device) NormBackward(dx, dResidual, dGain, dBias, dy device.Buffer, op device.Norm) {
	d.enqueue(func(q *queue) {
		dGains := matrix{start: q.take(op.Rows * op.Cols), step: op.Cols}
		q.launch("normBackward", blocks(op.Rows), dx, dResidual, dGains.start, dy, op.X, op.Residual, op.Gain, op.Cols, op.Epsilon, dropoutParams(op.Dropout))
		q.addColumnSums(dGain, dGains, op.Rows, op.Cols)
		q.addColumnSums(dBias, rowMajor(dy, op.Cols), op.Rows, op.Cols)
	})
}
