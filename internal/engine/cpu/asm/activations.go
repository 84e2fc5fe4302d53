package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func activations() {
	kernel("exp", "(dst, x []float32, a, b float32)")
	a, b := broadcast("a"), broadcast("b")
	mapping(func(in ...Mem) reg.VecVirtual { return exp(fma(load(in[0]), a, b)) }, "dst", "x")

	gelu()

	kernel("geluBackward", "(dx, dy, x []float32)")
	mapping(func(in ...Mem) reg.VecVirtual {
		x := load(in[1])
		cdf, gaussian := normal(x)
		return times(fma(times(gaussian, constant(1/(math.Sqrt2*math.SqrtPi))), x, cdf), in[0])
	}, "dx", "dy", "x")
}

// gelu is max(x, 0) − t·Φ(−t) for t = |x|. The polynomial is a minimax fit of
// log₂ Φ(−t) up to t = 6, which leaves an error of 1e-7 in the result.
func gelu() {
	kernel("gelu", "(dst, x []float32)")
	dst, x := base("dst"), base("x")
	sweep("loop", length("dst"), []int{4, 1}, func(n int) {
		t := loadWide(x, n).apply(VANDPS, bits(allButSign)).apply(VMINPS, constant(6))
		whole, rest := t.polynomial(2.90412289e-05, -0.000732311927, 0.00795374789, -0.0532050507, -0.458934868, -1.15114493, -0.999999098).split()
		t.combine(VMULPS, whole)
		for i, power := range rest.exp2() {
			y := cleared()
			VMAXPS(nthVector(x, i), y, y) // in this order, a NaN stays
			VFNMADD231PS(power, t[i], y)
			VMOVUPS(y, nthVector(dst, i))
		}
	}, dst, x)
	finish()
}

// softmaxRows makes three passes over each row: maximum, exponentials, division.
func softmaxRows() {
	const floor = -80 * math.Log2E // as in package cpu
	kernel("softmaxRows", "(x []float32, width int, scale float32)")
	row, end, scale := base("x"), length("x"), times(broadcast("scale"), constant(math.Log2E))
	LEAQ(Mem{Base: row, Index: end, Scale: 4}, end)
	pass := func(label string, body func(at reg.Register, v wide)) {
		at := copyOf(row)
		sweep(label, integer("width"), []int{4, 2}, func(n int) { body(at, loadWide(at, n)) }, at)
	}
	Label("row")
	shift := load(Mem{Base: row})
	pass("highest", func(_ reg.Register, v wide) { VMAXPS(v.fold(VMAXPS), shift, shift) })
	VBROADCASTSS(combineLanes(shift, VMAXPS), shift)
	total := cleared()
	pass("exp", func(at reg.Register, v wide) {
		// Below the floor, a power of −127 makes the result 0.
		for _, v := range v {
			VSUBPS(shift, v, v)
			VMULPS(scale, v, v)
			low := YMM()
			VCMPPS(less, constant(floor), v, low)
			VBLENDVPS(low, constant(-127), v, v)
		}
		whole, rest := v.split()
		VADDPS(rest.exp2().combine(VMULPS, whole).store(at).fold(VADDPS), total, total)
	})
	VBROADCASTSS(combineLanes(total, VADDPS), total)
	VDIVPS(total, load(constant(1)), total)
	pass("divide", func(at reg.Register, v wide) { v.apply(VMULPS, total).store(at) })
	ADDQ(byteStep("width"), row)
	CMPQ(row, end)
	JB(LabelRef("row"))
	finish()
}

// polynomial evaluates a polynomial in x. The coefficients start at the highest power.
func polynomial(x reg.VecVirtual, coefficients ...float32) reg.VecVirtual {
	return wide{x}.polynomial(coefficients...)[0]
}

// exp overwrites x. It splits eˣ into 2ⁿ·eʳ with |r| ≤ ln(2)/2, where six terms of
// the series are right to about one unit in the last place.
func exp(x reg.VecVirtual) reg.VecVirtual {
	const (
		floor   = -80       // as in package cpu
		ln2High = 0x1.63p-1 // few bits, so that n·ln2High is exact
	)
	keep := YMM()
	VCMPPS(notLess, constant(floor), x, keep)
	power, n := fma(load(constant(math.Log2E)), x, constant(rounder)), YMM()
	VSUBPS(constant(rounder), power, n)
	VFNMADD231PS(constant(ln2High), n, x)
	VFNMADD231PS(constant(math.Ln2-ln2High), n, x)
	VPSLLD(U8(23), power, power)
	result := times(polynomial(x, 1./720, 1./120, 1./24, 1./6, 1./2, 1, 1), power)
	VANDPS(keep, result, result)
	return result
}

// normal returns the normal distribution function of x, and exp(−x²/2). It uses
// formula 7.1.26 of Abramowitz and Stegun, which gives erfc to within 1.5e-7.
func normal(x reg.VecVirtual) (cdf, gaussian reg.VecVirtual) {
	gaussian = exp(times(times(x, x), constant(-0.5)))
	one, t := load(constant(1)), YMM()
	VANDPS(bits(allButSign), x, t)
	VDIVPS(fma(t, load(constant(0.3275911/math.Sqrt2)), one), one, t)
	series := polynomial(t, 1.061405429/2, -1.453152027/2, 1.421413741/2, -0.284496736/2, 0.254829592/2)
	tail := times(times(t, gaussian), series)
	cdf = YMM()
	VSUBPS(tail, one, cdf)
	VBLENDVPS(x, tail, cdf, cdf)
	return cdf, gaussian
}
