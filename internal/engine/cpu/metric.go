package cpu

import (
	"math"

	"github.com/medspan/medspan/internal/engine/device"
)

// similarities is what both passes of [device.MultiSimilarity] need.
type similarities struct {
	// units are the rows at length 1, and inverses what took them there.
	units, inverses []float32
	losses          []float32
	// slopes is Rows×Rows: the derivative of each anchor's loss by each cosine.
	slopes []float32
}

func (d *Device) similarities(op device.MultiSimilarity, memory *arena) similarities {
	s := similarities{memory.take(op.Rows * op.Cols), memory.take(op.Rows), memory.take(op.Rows), memory.take(op.Rows * op.Rows)}
	for r := range op.Rows {
		x := row(floats(op.X), r, op.Cols)
		s.inverses[r] = float32(1 / math.Sqrt(float64(d.kernels.dot(x, x))))
		d.kernels.affine(row(s.units, r, op.Cols), x, s.inverses[r], 0)
	}
	d.chunks(op.Rows, queryBlock, func(start, end int, _ *arena) {
		d.Dots(s.slopes[start*op.Rows:end*op.Rows], s.units[start*op.Cols:end*op.Cols], s.units, op.Cols)
		for a := start; a < end; a++ {
			s.losses[a] = anchorLoss(row(s.slopes, a, op.Rows), a, ints(op.Classes), op.Similarity)
		}
	})
	return s
}

// anchorLoss mines one anchor's cosines, and replaces them with their slopes.
func anchorLoss(cosines []float32, anchor int, classes []int32, c device.Similarity) float32 {
	distance := func(j int) float64 { return math.Sqrt(max(0, 2-2*float64(cosines[j]))) }
	farthestPositive, nearestNegative := math.Inf(-1), math.Inf(1)
	for j := range cosines {
		if classes[j] != classes[anchor] {
			nearestNegative = min(nearestNegative, distance(j))
		} else if j != anchor {
			farthestPositive = max(farthestPositive, distance(j))
		}
	}
	if math.IsNaN(farthestPositive) || math.IsNaN(nearestNegative) {
		return float32(math.NaN()) // mining would hide it
	}

	terms, positives, negatives := make([]float64, len(cosines)), 1.0, 1.0
	for j, cosine := range cosines {
		switch positive := classes[j] == classes[anchor]; {
		case positive && j != anchor && nearestNegative-distance(j) <= c.Margin:
			terms[j] = math.Exp(-c.Alpha * (float64(cosine) - c.Base))
			positives += terms[j]
		case !positive && distance(j)-farthestPositive <= c.Margin:
			terms[j] = math.Exp(c.Beta * (float64(cosine) - c.Base))
			negatives += terms[j]
		}
	}
	for j, term := range terms {
		const negligible = 1e-20 // smaller ones end as subnormal gradients, which are slow
		slope := term / negatives
		if classes[j] == classes[anchor] {
			slope = -term / positives
		}
		if cosines[j] = float32(slope); math.Abs(slope) < negligible {
			cosines[j] = 0
		}
	}
	return float32(math.Log(positives)/c.Alpha + math.Log(negatives)/c.Beta)
}

// MultiSimilarity computes [device.MultiSimilarity].
func (d *Device) MultiSimilarity(losses device.Buffer, op device.MultiSimilarity) {
	memory := borrowArena()
	defer memory.giveBack()
	copy(floats(losses), d.similarities(op, memory).losses)
}

// MultiSimilarityBackward computes the gradient of [device.MultiSimilarity].
// The mining has none.
func (d *Device) MultiSimilarityBackward(dx, dLosses device.Buffer, op device.MultiSimilarity) {
	memory := borrowArena()
	defer memory.giveBack()
	s, shares := d.similarities(op, memory), floats(dLosses)
	d.chunks(op.Rows, rowChunk, func(start, end int, _ *arena) {
		for a := start; a < end; a++ {
			grad, unit := row(floats(dx), a, op.Cols), row(s.units, a, op.Cols)
			clear(grad)
			for j := range op.Rows {
				if slope := shares[a]*s.slopes[a*op.Rows+j] + shares[j]*s.slopes[j*op.Rows+a]; slope != 0 {
					d.kernels.addScaled(grad, row(s.units, j, op.Cols), slope, grad)
				}
			}
			// The gradient loses its part along the row, which scaling to length 1 removes.
			d.kernels.addScaled(grad, unit, -d.kernels.dot(grad, unit), grad)
			d.kernels.affine(grad, grad, s.inverses[a], 0)
		}
	})
}
