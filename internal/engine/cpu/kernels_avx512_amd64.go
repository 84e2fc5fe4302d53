package cpu

import "golang.org/x/sys/cpu"

func fastest() kernels {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return portable{}
	case !cpu.X86.HasAVX512F:
		return avx2{}
	case !cpu.X86.HasAVX512VNNI:
		return avx512{}
	}
	return vnni{}
}

// avx512 widens the kernels that are bound by arithmetic. The others are bound by
// memory, and stay AVX2.
type avx512 struct{ avx2 }

// vnni also widens the product of bytes.
type vnni struct{ avx512 }

var (
	stripsAVX512   = [...]stripKernel{strip1AVX512, strip2AVX512, strip3AVX512, strip4AVX512, strip5AVX512, strip6AVX512}
	byteStripsVNNI = [...]stripKernel{byteStrip1VNNI, byteStrip2VNNI, byteStrip3VNNI, byteStrip4VNNI, byteStrip5VNNI, byteStrip6VNNI}
)

func (avx512) strip(p *product)   { stripsAVX512[p.rows-1].call(p) }
func (vnni) byteStrip(p *product) { byteStripsVNNI[p.rows-1].call(p) }

func (avx512) softmaxRows(x []float32, width int, scale float32) {
	softmaxRowsAVX512(&x[0], len(x)/width, width, scale)
}

func (k avx512) gelu(dst, x []float32) {
	n := len(dst) &^ (panelWidth - 1)
	geluAVX512(dst[:n], x[:n])
	k.avx2.gelu(dst[n:], x[n:])
}

func (k avx512) geluBackward(dx, dy, x []float32) {
	n := len(dx) &^ (panelWidth - 1)
	geluBackwardAVX512(dx[:n], dy[:n], x[:n])
	k.avx2.geluBackward(dx[n:], dy[n:], x[n:])
}
