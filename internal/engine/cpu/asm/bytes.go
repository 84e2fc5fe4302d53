package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// byteStrip adds up the products of four steps in 16 bits before it widens them,
// which takes five multiplications in place of eight. The 16-bit sums use all the
// registers, so the 32-bit totals are on the stack.
func byteStrip(rows int) {
	const group = 4 // as in package cpu
	eachPanel(fmt.Sprint("byteStrip", rows), rows, func(t *tile) {
		totals := GP64()
		LEAQ(AllocLocal((2*rows+1)*vectorBytes).Offset(vectorBytes-1), totals)
		ANDQ(I8(-vectorBytes), totals)
		total := func(r, half int) Mem { return nthVector(totals, 2*r+half) }
		zeros := cleared()
		t.each(func(r, half int) { VMOVUPS(zeros, total(r, half)) })
		repeat("group", integer("depth"), group, func() {
			t.prefetch(group)
			t.steps(group, func(k int, x, w, sum reg.VecVirtual) {
				if k == 0 {
					VPMADDUBSW(w, x, sum)
					return
				}
				pairs := YMM()
				VPMADDUBSW(w, x, pairs)
				VPADDW(pairs, sum, sum)
			})
			ones := load(bits(1<<16 | 1))
			t.each(func(r, half int) {
				sum := t.sums[r][half]
				VPMADDWD(ones, sum, sum)
				VPADDD(total(r, half), sum, sum)
				VMOVUPS(sum, total(r, half))
			})
		})
		t.each(func(r, half int) {
			sum, scale := t.sums[r][half], YMM()
			VPADDD(t.b(0, half), sum, sum)
			VCVTDQ2PS(sum, sum)
			VBROADCASTSS(t.a(r, 0), scale)
			VMULPS(times(scale, t.b(1, half)), sum, sum)
		})
	})
}

// rotate emits the Walsh–Hadamard transform. Only half of a block fits in the
// registers, so the first butterfly stage is done while loading.
func rotate() {
	const half = 8 // vectors
	kernel("rotate", "(dst, x []float32) float32")
	dst, x, largest := base("dst"), base("x"), cleared()
	blocks := length("dst")
	SHRQ(U8(7), blocks)
	repeat("block", blocks, 1, func() {
		for side, first := range []func(...Op){VADDPS, VSUBPS} {
			var v [half]reg.VecVirtual
			for i := range v {
				v[i] = load(nthVector(x, i))
				first(nthVector(x, half+i), v[i], v[i])
			}
			for gap := half / 2; gap > 0; gap /= 2 {
				for i := range v {
					if i&gap == 0 {
						difference := YMM()
						VSUBPS(v[i+gap], v[i], difference)
						VADDPS(v[i+gap], v[i], v[i])
						v[i+gap] = difference
					}
				}
			}
			for i, v := range v {
				partner := YMM()
				VPERM2F128(U8(1), v, v, partner)
				VFMADD132PS(signs(4), partner, v)
				VPERMILPS(U8(0b01_00_11_10), v, partner)
				VFMADD132PS(signs(2), partner, v)
				VPERMILPS(U8(0b10_11_00_01), v, partner)
				VFMADD132PS(signs(1), partner, v)
				VMOVUPS(v, nthVector(dst, side*half+i))
				VANDPS(bits(allButSign), v, v)
				VPMAXSD(v, largest, largest) // as integers, so that NaN wins
			}
		}
		ADDQ(U32(2*half*vectorBytes), x)
		ADDQ(U32(2*half*vectorBytes), dst)
	})
	reduce(largest, VPMAXSD)
}

// signs is −1 in the second lane of each pair that lies gap apart, and 1 in the first.
func signs(gap int) Mem {
	const one = 0x3f800000
	return vector(fmt.Sprint("signs", gap), func(lane int) uint32 { return one | uint32(lane&gap/gap)*signBit })
}

func round() {
	kernel("round", "(dst []int8, x []float32, a, b float32)")
	dst, x, a, b := base("dst"), base("x"), broadcast("a"), broadcast("b")
	// Packing works on each half of a vector alone.
	order := load(vector("halvesInTurn", func(lane int) uint32 { return uint32(lane/2 + lane%2*4) }))
	repeat("loop", length("dst"), vectorBytes, func() {
		var v [4]reg.VecVirtual
		for i := range v {
			v[i] = fma(load(nthVector(x, i)), a, b)
			VCVTPS2DQ(v[i], v[i])
		}
		VPACKSSDW(v[1], v[0], v[0])
		VPACKSSDW(v[3], v[2], v[2])
		VPACKSSWB(v[2], v[0], v[0])
		VPERMD(v[0], order, v[0])
		VMOVUPS(v[0], Mem{Base: dst})
		ADDQ(U32(4*vectorBytes), x)
		ADDQ(U8(vectorBytes), dst)
	})
	finish()
}
