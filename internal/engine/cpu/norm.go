package cpu

import (
	"math"

	"github.com/medspan/medspan/internal/engine/device"
)

// standardize sets z to row r of dropout(X) + Residual, shifted and scaled to
// mean 0 and variance 1. It returns the scale.
func (d *Device) standardize(z []float32, r int, op device.Norm) float32 {
	n := float32(op.Cols)
	x := row(floats(op.X), r, op.Cols)
	if op.Dropout.Rate > 0 {
		d.drop(z, x, op.Dropout, r, 0)
		x = z
	}
	if op.Residual != nil {
		d.kernels.addScaled(z, x, 1, row(floats(op.Residual), r, op.Cols))
		x = z
	}
	d.kernels.affine(z, x, 1, -d.kernels.sum(x)/n)
	scale := float32(1 / math.Sqrt(float64(d.kernels.dot(z, z)/n+op.Epsilon)))
	d.kernels.affine(z, z, scale, 0)
	return scale
}

// Norm computes [device.Norm].
func (d *Device) Norm(y device.Buffer, op device.Norm) {
	d.eachRows(op.Rows, func(start, end int, _ *arena) {
		for r := start; r < end; r++ {
			z := row(floats(y), r, op.Cols)
			d.standardize(z, r, op)
			d.kernels.multiplyAdd(z, z, floats(op.Gain), floats(op.Bias))
		}
	})
}

// NormBackward computes the gradients of [device.Norm].
func (d *Device) NormBackward(dx, dResidual, dGain, dBias, dy device.Buffer, op device.Norm) {
	shared := getArena()
	defer shared.release()
	chunks, n := ceilDiv(op.Rows, rowChunk), float32(op.Cols)
	dGains, dBiases := shared.zeros(chunks*op.Cols), shared.zeros(chunks*op.Cols)

	d.chunks(op.Rows, rowChunk, func(start, end int, scratch *arena) {
		gainSum, biasSum := row(dGains, start/rowChunk, op.Cols), row(dBiases, start/rowChunk, op.Cols)
		z, dz := scratch.take(op.Cols), scratch.take(op.Cols)
		for r := start; r < end; r++ {
			scale, dOut := d.standardize(z, r, op), row(floats(dy), r, op.Cols)
			d.kernels.multiplyAdd(gainSum, dOut, z, gainSum)
			d.accumulate(biasSum, dOut)

			// Standardizing ignores a change along 1 or z, so subtract those components of the gradient.
			d.kernels.multiply(dz, dOut, floats(op.Gain))
			mean, alongZ := d.kernels.sum(dz)/n, d.kernels.dot(dz, z)/n
			d.kernels.addScaled(dz, z, -alongZ, dz)
			d.kernels.affine(dz, dz, scale, -scale*mean)

			d.drop(row(floats(dx), r, op.Cols), dz, op.Dropout, r, 0)
			if dResidual != nil {
				copy(row(floats(dResidual), r, op.Cols), dz)
			}
		}
	})
	for chunk := range chunks {
		d.accumulate(floats(dGain), row(dGains, chunk, op.Cols))
		d.accumulate(floats(dBias), row(dBiases, chunk, op.Cols))
	}
}
