package cpu

import (
	"math"

	"github.com/medspan/medspan/internal/engine/device"
)

// softmax sets p to softmax(scale·x). The sum of exp(scale·x) is exp(shift)·total.
func (d *Device) softmax(p, x []float32, scale float32) (shift, total float32) {
	shift = scale * d.kernels.maximum(x)
	d.kernels.exp(p, x, scale, -shift)
	total = d.kernels.sum(p)
	d.kernels.affine(p, p, 1/total, 0)
	return shift, total
}

// CrossEntropy computes [device.CrossEntropy].
func (d *Device) CrossEntropy(losses device.Buffer, op device.CrossEntropy) {
	clear(floats(losses)[:op.Rows])
	d.chunks(op.Rows, valueChunk/op.Classes+1, func(start, end int, scratch *arena) {
		p := scratch.take(op.Classes)
		for r := start; r < end; r++ {
			if target := ints(op.Targets)[r]; target >= 0 {
				logits := row(floats(op.Logits), r, op.Classes)
				shift, total := d.softmax(p, logits, 1)
				floats(losses)[r] = shift - logits[target] + float32(math.Log(float64(total)))
			}
		}
	})
}

// CrossEntropyBackward computes the gradient of [device.CrossEntropy].
func (d *Device) CrossEntropyBackward(dLogits, dLosses device.Buffer, op device.CrossEntropy) {
	clear(floats(dLogits)[:op.Rows*op.Classes])
	d.chunks(op.Rows, valueChunk/op.Classes+1, func(start, end int, _ *arena) {
		for r := start; r < end; r++ {
			if target := ints(op.Targets)[r]; target >= 0 {
				p := row(floats(dLogits), r, op.Classes)
				d.softmax(p, row(floats(op.Logits), r, op.Classes), 1)
				p[target]--
				d.kernels.affine(p, p, floats(dLosses)[r], 0)
			}
		}
	})
}
