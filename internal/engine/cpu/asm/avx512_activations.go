package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// mapping512 emits the rest of a kernel that sets dst to a function of other slices.
// Their length is a multiple of lineLanes.
func mapping512(f func(in ...reg.VecVirtual) reg.VecVirtual, slices ...string) {
	pointers := []reg.Register{base("dst")}
	for _, name := range slices {
		pointers = append(pointers, base(name))
	}
	repeat("loop", length("dst"), lineLanes, func() {
		var in []reg.VecVirtual
		for _, from := range pointers[1:] {
			in = append(in, zmm(VMOVUPS, Mem{Base: from}))
		}
		VMOVUPS(f(in...), Mem{Base: pointers[0]})
		for _, pointer := range pointers {
			ADDQ(U8(lineBytes), pointer)
		}
	})
	finish()
}

func activations512() {
	kernel512("geluAVX512", "(dst, x []float32)")
	mapping512(func(in ...reg.VecVirtual) reg.VecVirtual {
		cdf, _ := normal512(in[0])
		return zmm(VMULPS, cdf, in[0])
	}, "x")

	kernel512("geluBackwardAVX512", "(dst, dy, x []float32)")
	mapping512(func(in ...reg.VecVirtual) reg.VecVirtual {
		cdf, gaussian := normal512(in[1])
		VFMADD231PS(zmm(VMULPS_BCST, constant(1/(math.Sqrt2*math.SqrtPi)), gaussian), in[1], cdf)
		return zmm(VMULPS, cdf, in[0])
	}, "dy", "x")
}

// softmaxRows512 makes the same three passes as softmaxRows.
func softmaxRows512() {
	kernel512("softmaxRowsAVX512", "(x *float32, rows, width int, scale float32)")
	row, scale := integer("x"), zmm(VBROADCASTSS, argument("scale"))
	pass := func(label string, body func(at Mem)) {
		at := copyOf(row)
		repeat(label, integer("width"), lineLanes, func() {
			body(Mem{Base: at})
			ADDQ(U8(lineBytes), at)
		})
	}
	// combined reduces v by swapping halves, quarters, pairs and single values, so every
	// lane gets the result.
	combined := func(v reg.VecVirtual, combine func(...Op)) reg.VecVirtual {
		for _, shuffle := range []func(...Op){VSHUFF32X4, VSHUFPS} {
			v = zmm(combine, v, zmm(shuffle, U8(0b01_00_11_10), v, v))
			v = zmm(combine, v, zmm(shuffle, U8(0b10_11_00_01), v, v))
		}
		return v
	}
	repeat("row", integer("rows"), 1, func() {
		highest, total := zmm(VMOVUPS, Mem{Base: row}), filled(0)
		pass("highest", func(at Mem) { VMAXPS(at, highest, highest) })
		shift := zmm(VMULPS, scale, combined(highest, VMAXPS))
		pass("exp", func(at Mem) {
			x := zmm(VMOVUPS, at)
			VFMSUB213PS(shift, scale, x)
			power := exp512(x)
			VMOVUPS(power, at)
			VADDPS(power, total, total)
		})
		share := zmm(VDIVPS, combined(total, VADDPS), filled(1))
		pass("divide", func(at Mem) { VMOVUPS(zmm(VMULPS, at, share), at) })
		ADDQ(byteStep("width"), row)
	})
	finish()
}

func polynomial512(x reg.VecVirtual, coefficients ...float32) reg.VecVirtual {
	p := filled(coefficients[0])
	for _, c := range coefficients[1:] {
		VFMADD213PS_BCST(constant(c), x, p)
	}
	return p
}

// exp512 overwrites x. It and normal512 use the formulas that the AVX2 kernels explain.
func exp512(x reg.VecVirtual) reg.VecVirtual {
	const floor, ln2High, toNearest = -80, 0x1.63p-1, U8(0)
	keep := K()
	VCMPPS_BCST(notLess, constant(floor), x, keep)
	n := zmm(VRNDSCALEPS, toNearest, zmm(VMULPS_BCST, constant(math.Log2E), x))
	VFNMADD231PS_BCST(constant(ln2High), n, x)
	VFNMADD231PS_BCST(constant(math.Ln2-ln2High), n, x)
	result := polynomial512(x, 1./720, 1./120, 1./24, 1./6, 1./2, 1, 1)
	VSCALEFPS_Z(n, result, keep, result)
	return result
}

func normal512(x reg.VecVirtual) (cdf, gaussian reg.VecVirtual) {
	gaussian = exp512(zmm(VMULPS_BCST, constant(-0.5), zmm(VMULPS, x, x)))
	one, t := filled(1), zmm(VPANDD_BCST, bits(allButSign), x)
	VFMADD132PS_BCST(constant(0.3275911/math.Sqrt2), one, t)
	VDIVPS(t, one, t)
	series := polynomial512(t, 1.061405429/2, -1.453152027/2, 1.421413741/2, -0.284496736/2, 0.254829592/2)
	cdf = zmm(VMULPS, series, zmm(VMULPS, t, gaussian))
	upper := K()
	VCMPPS_BCST(notLess, constant(0), x, upper)
	VSUBPS(cdf, one, upper, cdf)
	return cdf, gaussian
}
