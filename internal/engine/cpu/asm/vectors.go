package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	less       = U8(1)
	notLess    = U8(5) // a predicate of VCMPPS that holds for NaN, so that no mask hides one
	signBit    = 1 << 31
	allButSign = signBit - 1
)

func kernel(name, signature string) {
	TEXT(name+"AVX2", NOSPLIT, "func"+signature)
	Pragma("noescape")
}

// each emits body for every vector of the named slices, which have one length.
func each(body func(at ...Mem), slices ...string) {
	index, at := GP64(), make([]Mem, len(slices))
	XORQ(index, index)
	for i, name := range slices {
		at[i] = Mem{Base: Load(Param(name).Base(), GP64()), Index: index, Scale: 1}
	}
	repeat("loop", Load(Param(slices[0]).Len(), GP64()), lanes, func() {
		body(at...)
		ADDQ(U8(vectorBytes), index)
	})
}

// mapping emits the rest of a kernel that sets its first slice to a function of the others.
func mapping(f func(in ...Mem) reg.VecVirtual, slices ...string) {
	each(func(at ...Mem) { VMOVUPS(f(at[1:]...), at[0]) }, slices...)
	finish()
}

// fma returns x·y + z, in the register of x.
func fma(x, y reg.VecVirtual, z Op) reg.VecVirtual {
	VFMADD213PS(z, y, x)
	return x
}

func times(x reg.VecVirtual, y Op) reg.VecVirtual {
	product := YMM()
	VMULPS(y, x, product)
	return product
}

func arithmetic() {
	kernel("affine", "(dst, x []float32, a, b float32)")
	a, b := broadcast("a"), broadcast("b")
	mapping(func(in ...Mem) reg.VecVirtual { return fma(load(in[0]), a, b) }, "dst", "x")

	kernel("addScaled", "(dst, x, y []float32, a float32)")
	a = broadcast("a")
	mapping(func(in ...Mem) reg.VecVirtual { return fma(load(in[0]), a, in[1]) }, "dst", "x", "y")

	kernel("multiply", "(dst, x, y []float32)")
	mapping(func(in ...Mem) reg.VecVirtual { return times(load(in[0]), in[1]) }, "dst", "x", "y")

	kernel("multiplyAdd", "(dst, x, y, z []float32)")
	mapping(func(in ...Mem) reg.VecVirtual { return fma(load(in[0]), load(in[1]), in[2]) }, "dst", "x", "y", "z")
}

func reductions() {
	kernel("sum", "(x []float32) float32")
	x, total := base("x"), cleared()
	sweep("loop", length("x"), []int{8, 1}, func(n int) { VADDPS(loadWide(x, n).fold(VADDPS), total, total) }, x)
	reduce(total, VADDPS)

	kernel("dot", "(x, y []float32) float32")
	x, y, total := base("x"), base("y"), cleared()
	sweep("loop", length("x"), []int{4, 1}, func(n int) {
		VADDPS(loadWide(x, n).combine(VMULPS, loadWide(y, n)).fold(VADDPS), total, total)
	}, x, y)
	reduce(total, VADDPS)

	kernel("maximum", "(x []float32) float32")
	highest := load(constant(float32(math.Inf(-1))))
	each(func(at ...Mem) { VMAXPS(at[0], highest, highest) }, "x")
	reduce(highest, VMAXPS)
}

// reduce emits the end of a kernel, which combines the lanes of v and returns the result.
func reduce(v reg.VecVirtual, combine func(...Op)) {
	low := combineLanes(v, combine)
	VZEROUPPER()
	Store(low, ReturnIndex(0))
	RET()
}

// combineLanes leaves the lanes of v combined in its first one.
func combineLanes(v reg.VecVirtual, combine func(...Op)) reg.Register {
	low, other := v.AsX(), XMM()
	VEXTRACTF128(U8(1), v, other)
	combine(other, low, low)
	VMOVHLPS(low, low, other)
	combine(other, low, low)
	VMOVSHDUP(low, other)
	combine(other, low, low)
	return low
}

func dropout() {
	const columnStep, mixFirst, mixSecond = 0x9e3779b9, 0x85ebca6b, 0xc2b2ae35 // as in package device
	steps := vector("columnSteps", func(lane int) uint32 { return uint32(lane) * columnStep })

	kernel("dropout", "(dst, x []float32, counter, threshold uint32, scale float32)")
	counter, threshold, scale := broadcast("counter"), broadcast("threshold"), broadcast("scale")
	VPADDD(steps, counter, counter)
	mapping(func(in ...Mem) reg.VecVirtual {
		h, shifted := YMM(), YMM()
		VPSRLD(U8(16), counter, shifted)
		VPXOR(shifted, counter, h)
		VPMULLD(bits(mixFirst), h, h)
		VPSRLD(U8(13), h, shifted)
		VPXOR(shifted, h, h)
		VPMULLD(bits(mixSecond), h, h)
		VPSRLD(U8(16), h, shifted)
		VPXOR(shifted, h, h)
		VPSRLD(U8(8), h, h)
		VPCMPGTD(h, threshold, h)
		VANDNPS(times(scale, in[0]), h, h)
		VPADDD(bits(lanes*columnStep&math.MaxUint32), counter, counter)
		return h
	}, "dst", "x")
}

func adamW() {
	const meanFloor = 1e-30 // as in package cpu
	kernel("adamW", "(value, grad, mean, variance []float32, gradScale, meanRate, varianceRate, decay, stepSize, rootScale, epsilon float32)")
	gradScale, meanRate, varianceRate := broadcast("gradScale"), broadcast("meanRate"), broadcast("varianceRate")
	decay, stepSize, rootScale, epsilon := broadcast("decay"), broadcast("stepSize"), broadcast("rootScale"), broadcast("epsilon")
	toward := func(target, rate reg.VecVirtual, from Mem) reg.VecVirtual {
		moved, gap := load(from), YMM()
		VSUBPS(moved, target, gap)
		VFMADD231PS(rate, gap, moved)
		return moved
	}
	each(func(at ...Mem) {
		value, grad, mean, variance := at[0], at[1], at[2], at[3]
		g := times(gradScale, grad)
		m, v := toward(g, meanRate, mean), toward(times(g, g), varianceRate, variance)
		keep := YMM()
		VANDPS(bits(allButSign), m, keep)
		VCMPPS(notLess, constant(meanFloor), keep, keep)
		VANDPS(keep, m, m)
		VMOVUPS(cleared(), grad)
		VMOVUPS(m, mean)
		VMOVUPS(v, variance)

		VSQRTPS(v, v)
		VDIVPS(fma(v, rootScale, epsilon), m, m)
		updated := times(decay, value)
		VFNMADD231PS(stepSize, m, updated)
		VMOVUPS(updated, value)
	}, "value", "grad", "mean", "variance")
	finish()
}
