package cpu

import (
	"slices"

	"golang.org/x/sys/cpu"

	"github.com/medspan/medspan/internal/engine/device"
)

func fastest() kernels {
	if cpu.ARM64.HasASIMDDP {
		return neonDot{}
	}
	return neon{}
}

// neon runs on every arm64 processor. It reslices every argument first,
// because the assembly checks no bounds.
type neon struct{ portable }

// neonDot adds the product of bytes, which needs the dot-product extension.
type neonDot struct{ neon }

var (
	stripsNEON     = [...]func(*product, int){strip1NEON, strip2NEON, strip3NEON, strip4NEON, strip5NEON, strip6NEON}
	byteStripsNEON = [...]func(*product, int){byteStrip1NEON, byteStrip2NEON, byteStrip3NEON, byteStrip4NEON, byteStrip5NEON, byteStrip6NEON}
)

func (neon) strip(p *product) {
	p.checkBounds()
	stripsNEON[p.rows-1](p, p.cols/panelWidth)
}

func (neonDot) byteStrip(p *product) {
	p.checkBounds()
	byteStripsNEON[p.rows-1](p, p.cols/panelWidth)
}

func (k neon) transpose(dst []float32, dstStep int, src []float32, srcStep, rows, cols int) {
	r, c := rows&^3, cols&^3
	if r > 0 && c > 0 {
		_, _ = dst[(c-1)*dstStep+r-1], src[(r-1)*srcStep+c-1]
		transposeNEON(&dst[0], dstStep, &src[0], srcStep, r, c)
	}
	if r > 0 && c < cols {
		k.portable.transpose(dst[c*dstStep:], dstStep, src[c:], srcStep, r, cols-c)
	}
	if r < rows {
		k.portable.transpose(dst[r:], dstStep, src[r*srcStep:], srcStep, rows-r, cols)
	}
}

func (k neon) softmaxRows(x []float32, width int, scale float32) {
	for row := range slices.Chunk(x, width) {
		k.exp(row, row, scale, -scale*k.maximum(row))
		k.affine(row, row, 1/k.sum(row), 0)
	}
}

func (neon) rotate(dst, x []float32) float32             { return rotateNEON(dst, x[:len(dst)]) }
func (neon) round(dst []int8, x []float32, a, b float32) { roundNEON(dst, x[:len(dst)], a, b) }

func (neon) affine(dst, x []float32, a, b float32) { affineNEON(dst, x[:len(dst)], a, b) }
func (neon) multiply(dst, x, y []float32)          { multiplyNEON(dst, x[:len(dst)], y[:len(dst)]) }
func (neon) exp(dst, x []float32, a, b float32)    { expNEON(dst, x[:len(dst)], a, b) }
func (neon) gelu(dst, x []float32)                 { geluNEON(dst, x[:len(dst)]) }
func (neon) geluBackward(dx, dy, x []float32)      { geluBackwardNEON(dx, dy[:len(dx)], x[:len(dx)]) }

func (neon) sum(x []float32) float32     { return sumNEON(x) }
func (neon) dot(x, y []float32) float32  { return dotNEON(x, y[:len(x)]) }
func (neon) maximum(x []float32) float32 { return maximumNEON(x) }

func (neon) addScaled(dst, x []float32, a float32, y []float32) {
	addScaledNEON(dst, x[:len(dst)], y[:len(dst)], a)
}

func (neon) multiplyAdd(dst, x, y, z []float32) {
	multiplyAddNEON(dst, x[:len(dst)], y[:len(dst)], z[:len(dst)])
}

func (neon) dropout(dst, x []float32, counter, threshold uint32, scale float32) {
	dropoutNEON(dst, x[:len(dst)], counter, threshold, scale)
}

func (neon) adamW(value, grad, mean, variance []float32, op device.AdamW) {
	n := len(value)
	adamWNEON(value, grad[:n], mean[:n], variance[:n],
		op.GradScale, op.MeanRate, op.VarianceRate, op.Decay, op.StepSize, op.RootScale, op.Epsilon)
}
