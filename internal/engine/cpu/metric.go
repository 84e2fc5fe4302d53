package cpu

import (
	"math"

	"github.com/medspan/medspan/internal/engine/device"
)

// similarities is what both passes of [device.MultiSimilarity] need.
type similarities struct {
	// normalized is the rows scaled to length 1, and inverseNorms the factor of each.
	normalized, inverseNorms []float32
	losses                   []float32
	// dCosines is Rows×Rows: the derivative of each anchor's loss by each cosine.
	dCosines []float32
}

func (d *Device) similarities(op device.MultiSimilarity, memory *arena) similarities {
	s := similarities{memory.take(op.Rows * op.Cols), memory.take(op.Rows), memory.take(op.Rows), memory.take(op.Rows * op.Rows)}
	for r := range op.Rows {
		x := row(floats(op.X), r, op.Cols)
		s.inverseNorms[r] = float32(1 / math.Sqrt(float64(d.kernels.dot(x, x))))
		d.kernels.affine(row(s.normalized, r, op.Cols), x, s.inverseNorms[r], 0)
	}
	d.chunks(op.Rows, queryBlock, func(start, end int, _ *arena) {
		d.Dots(s.dCosines[start*op.Rows:end*op.Rows], s.normalized[start*op.Cols:end*op.Cols], s.normalized, op.Cols)
		for a := start; a < end; a++ {
			s.losses[a] = anchorLoss(row(s.dCosines, a, op.Rows), a, ints(op.Classes), op.Similarity)
		}
	})
	return s
}

// anchorLoss mines one anchor's cosines, and replaces them with the loss's derivatives by them.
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
		dCosine := term / negatives
		if classes[j] == classes[anchor] {
			dCosine = -term / positives
		}
		cosines[j] = float32(dCosine)
		if math.Abs(dCosine) < negligible {
			cosines[j] = 0
		}
	}
	return float32(math.Log(positives)/c.Alpha + math.Log(negatives)/c.Beta)
}

// MultiSimilarity computes [device.MultiSimilarity].
func (d *Device) MultiSimilarity(losses device.Buffer, op device.MultiSimilarity) {
	memory := getArena()
	defer memory.release()
	copy(floats(losses), d.similarities(op, memory).losses)
}

// MultiSimilarityBackward computes the gradient of [device.MultiSimilarity].
// The mining has none.
func (d *Device) MultiSimilarityBackward(dx, dLosses device.Buffer, op device.MultiSimilarity) {
	memory := getArena()
	defer memory.release()
	s, scales := d.similarities(op, memory), floats(dLosses)
	d.chunks(op.Rows, rowChunk, func(start, end int, _ *arena) {
		for a := start; a < end; a++ {
			grad, unit := row(floats(dx), a, op.Cols), row(s.normalized, a, op.Cols)
			clear(grad)
			for j := range op.Rows {
				if dCosine := scales[a]*s.dCosines[a*op.Rows+j] + scales[j]*s.dCosines[j*op.Rows+a]; dCosine != 0 {
					d.kernels.addScaled(grad, row(s.normalized, j, op.Cols), dCosine, grad)
				}
			}
			// Normalizing ignores a change along the row, so subtract that component of the gradient.
			d.kernels.addScaled(grad, unit, -d.kernels.dot(grad, unit), grad)
			d.kernels.affine(grad, grad, s.inverseNorms[a], 0)
		}
	})
}
