package cpu

import (
	"errors"
	"fmt"
	"math"

	"github.com/medspan/medspan/internal/engine/device"
)

// Int8 is a [Device] whose linear layers multiply bytes. It only runs forward.
//
// BERT's activations have a few outlier columns, tens of times larger than the rest.
// With one scale, the rest would get only a level or two. So both factors are first
// rotated, which keeps their product and spreads each outlier over a block of
// columns. Then each row of each factor is rounded with its own scale.
type Int8 struct{ *Device }

// An activation is stored as zeroPoint plus a level from −maxLevel to maxLevel.
const zeroPoint, maxLevel = 64, 63

// staysFloat32 reports whether a weight stays in float32. A tagger's head is too small
// to cost time, and no later layer would average out its errors.
func staysFloat32(out, in int) bool { return out < min(in, rotationSize) }

// depthInWords is the depth of an int8 product with in inputs, in 32-bit words.
func depthInWords(in int) int { return roundUp(in, rotationSize) / 4 }

// WeightLen is the length of a packed weight of bytes, with its offsets and scales.
func (d Int8) WeightLen(out, in int) int {
	if staysFloat32(out, in) {
		return d.Device.WeightLen(out, in)
	}
	return packedLen(depthInWords(in)+2, out)
}

// WriteWeight rounds and packs a row-major weight.
func (d Int8) WriteWeight(dst device.Buffer, values []float32, out, in int) error {
	if staysFloat32(out, in) {
		return d.Device.WriteWeight(dst, values, out, in)
	}
	width := depthInWords(in) + 2
	d.chunks(out, panelWidth, func(start, end int, scratch *arena) {
		rounded, rotate := scratch.take(panelWidth*width), d.rotator(in, scratch)
		for r := range end - start {
			rotated, largest := rotate(row(values, start+r, in))
			d.roundWeights(row(rounded, r, width), rotated, largest)
		}
		d.packTransposed(floats(dst)[start*width:], rowMajor(rounded, width), end-start, width)
	})
	return nil
}

// roundWeights sets dst to the bytes of one output's weights, its offset and its scale.
func (d Int8) roundWeights(dst, weights []float32, largest float32) {
	const roundingSlack = groupBytes / 2 / 2 // half a level for each byte of a lane
	scale := max(largest/math.MaxInt8, maxLaneSum(weights)/(laneLimit-roundingSlack), minScale)
	levels, sum := bytesOf(dst)[:len(weights)], int32(0)
	d.kernels.round(levels, weights, 1/scale, 0)
	for _, level := range levels {
		sum += int32(level)
	}
	dst[len(dst)-2], dst[len(dst)-1] = math.Float32frombits(uint32(-zeroPoint*sum)), scale/rotationSize
}

// minScale is the scale of a row of zeros.
const minScale = 1e-15

// maxLaneSum returns the largest magnitude that the weights of one sign add up to in any lane.
func maxLaneSum(weights []float32) float32 {
	abs := func(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
	var twice float32
	for start := 0; start < len(weights); start += groupBytes {
		for first := start; first < start+4; first += 2 {
			w := (*[groupBytes - 2]float32)(weights[first:])
			sum := w[0] + w[1] + w[4] + w[5] + w[8] + w[9] + w[12] + w[13]
			size := abs(w[0]) + abs(w[1]) + abs(w[4]) + abs(w[5]) + abs(w[8]) + abs(w[9]) + abs(w[12]) + abs(w[13])
			size += abs(sum)
			if size > twice {
				twice = size
			}
		}
	}
	return twice / 2
}

// rotator returns a function that rotates rows of n values, padded with zeros to whole blocks.
func (d Int8) rotator(n int, scratch *arena) func(x []float32) (rotated []float32, largest float32) {
	rotated, padded := scratch.take(4*depthInWords(n)), scratch.take(4*depthInWords(n))
	return func(x []float32) ([]float32, float32) {
		if n < len(padded) {
			clear(padded[copy(padded, x):])
			x = padded
		}
		return rotated, d.kernels.rotate(rotated, x)
	}
}

// ReadWeight fails, since rounding cannot be undone.
func (Int8) ReadWeight([]float32, device.Buffer, int, int) error {
	return fmt.Errorf("%w: reading weights that were rounded to int8", errors.ErrUnsupported)
}

// Linear computes [device.Linear], apart from the rounding error.
func (d Int8) Linear(y device.Buffer, op device.Linear) {
	if staysFloat32(op.Out, op.In) {
		d.Device.Linear(y, op)
		return
	}
	shared, depth := getArena(), depthInWords(op.In)
	defer shared.release()
	x := rowMajor(shared.take(op.Rows*(depth+panelWidth)), depth+panelWidth)
	d.eachRows(op.Rows, func(start, end int, scratch *arena) {
		rotate := d.rotator(op.In, scratch)
		for r := start; r < end; r++ {
			rotated, largest := rotate(row(floats(op.X), r, op.In))
			words, scale := x.from(r, 0), max(largest/maxLevel, minScale)
			d.kernels.round(bytesOf(words[:depth]), rotated, 1/scale, zeroPoint)
			words[depth] = scale
		}
	})
	d.forward(y, op, product{depth: depth, a: x, b: packed(floats(op.Weight), depth+2), quantized: true})
}
