package cpu

import "math"

// In a product of bytes, each 32-bit word of a and b holds four steps of the
// depth, and p.depth counts words. It is a multiple of rotationSize/4.
//
// A row of a has bytes from 0 to 127, which read the same with or without a
// sign, and then one word with its scale. A panel of b has bytes from −127 to
// 127, then a line with an integer to add to each column's sum, and a line with
// the columns' scales.
//
// In every group of four words of a column, the first two bytes of all four
// form a lane, and the last two another. A lane's positive bytes add up to at
// most laneLimit, and so do its negative ones. A kernel may therefore keep a
// lane's sum of products in 16 bits, and none saturates.
const (
	groupBytes = 16
	laneLimit  = math.MaxInt16 / math.MaxInt8
)

// rotationSize is how many neighbouring values are mixed before they are rounded.
const rotationSize = 128

// byteStrip is strip for a product of bytes.
func (portable) byteStrip(p *product) {
	for panel := range p.cols / panelWidth {
		b, offsets, scales := bytesOf(p.b.at(0, panel).data), p.b.at(p.depth, panel).data, p.b.at(p.depth+1, panel).data
		for r := range p.rows {
			a, base, c := p.a.at(r, 0).data, p.base.at(r, panel).data, p.c.at(r, panel).data
			var sums [panelWidth]int32
			for k := range p.depth {
				x, w := (*[4]int8)(bytesOf(a[k:])), (*[4 * panelWidth]int8)(b[4*panelWidth*k:])
				x0, x1, x2, x3 := int32(x[0]), int32(x[1]), int32(x[2]), int32(x[3])
				for j := range sums {
					sums[j] += x0*int32(w[4*j]) + x1*int32(w[4*j+1]) + x2*int32(w[4*j+2]) + x3*int32(w[4*j+3])
				}
			}
			for j, sum := range sums {
				c[j] = base[j] + float32(sum+int32(math.Float32bits(offsets[j])))*(a[p.depth]*scales[j])
			}
		}
	}
}

// rotate takes the Walsh–Hadamard transform of each block of rotationSize
// values, which multiplies all dot products by rotationSize. It returns the
// largest magnitude, or NaN if there is one. dst is whole blocks, and is not x.
func (portable) rotate(dst, x []float32) (largest float32) {
	copy(dst, x)
	for gap := rotationSize / 2; gap > 0; gap /= 2 {
		for start := 0; start < len(dst); start += 2 * gap {
			for i := start; i < start+gap; i++ {
				dst[i], dst[i+gap] = dst[i]+dst[i+gap], dst[i]-dst[i+gap]
			}
		}
	}
	for _, v := range dst {
		largest = max(largest, v, -v)
	}
	return largest
}

// round sets whole blocks of dst to the integers nearest a·x + b, which must fit.
func (portable) round(dst []int8, x []float32, a, b float32) {
	for i := range dst {
		dst[i] = int8(math.RoundToEven(float64(a*x[i] + b)))
	}
}
