package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// strip keeps rows×16 sums in registers, two to a row. Each step of the depth
// loads one line of b and multiplies it by one value from each row of a.
func strip(rows int) {
	TEXT(fmt.Sprintf("strip%dAVX2", rows), NOSPLIT, `func(depth, panels int, a *float32, aStep int, b *float32, bPanel int,
		base *float32, baseStep, basePanel int, c *float32, cStep, cPanel int)`)
	Pragma("noescape")
	const unroll = 8
	panels, aStep := integer("panels"), byteStep("aStep")
	bPanel, basePanel, cPanel := integer("b"), integer("base"), integer("c")

	// Each panel prefetches one row of the strips to come.
	nextRow := copyOf(aStep)
	IMUL3Q(U8(rows), nextRow, nextRow)
	ADDQ(integer("a"), nextRow)

	repeat("panel", panels, 1, func() {
		eachRow(rows, basePanel, "baseStep", func(_ int, at Mem) { PREFETCHT0(at) })
		eachRow(rows, cPanel, "cStep", func(_ int, at Mem) { PREFETCHT0(at) })
		sums := make([][2]reg.VecVirtual, rows)
		for r := range sums {
			sums[r] = [2]reg.VecVirtual{cleared(), cleared()}
		}

		b, upper, lower, next := copyOf(bPanel), integer("a"), GP64(), copyOf(nextRow)
		LEAQ(Mem{Base: upper, Index: aStep, Scale: 2}, lower)
		ADDQ(aStep, lower)
		steps := func(n int) {
			for k := range n {
				left, right := load(Mem{Base: b, Disp: 64 * k}), load(Mem{Base: b, Disp: 64*k + vectorBytes})
				for r, sum := range sums {
					x := YMM()
					VBROADCASTSS(nthRow([]reg.Register{upper, lower}[r/3], aStep, r%3).Offset(4*k), x)
					VFMADD231PS(left, x, sum[0])
					VFMADD231PS(right, x, sum[1])
				}
			}
			ADDQ(U32(64*n), b)
			ADDQ(U8(4*n), upper)
			ADDQ(U8(4*n), lower)
		}
		depth := integer("depth")
		repeat("unrolled", depth, unroll, func() {
			PREFETCHT1(Mem{Base: next})
			ADDQ(U8(4*unroll), next)
			steps(unroll)
		})
		repeat("single", depth, 1, func() { steps(1) })

		eachRow(rows, basePanel, "baseStep", func(r int, at Mem) {
			VADDPS(at, sums[r][0], sums[r][0])
			VADDPS(at.Offset(vectorBytes), sums[r][1], sums[r][1])
		})
		eachRow(rows, cPanel, "cStep", func(r int, at Mem) {
			VMOVUPS(sums[r][0], at)
			VMOVUPS(sums[r][1], at.Offset(vectorBytes))
		})
		ADDQ(byteStep("bPanel"), bPanel)
		ADDQ(byteStep("basePanel"), basePanel)
		ADDQ(byteStep("cPanel"), cPanel)
		ADDQ(aStep, nextRow)
	})
	finish()
}

// nthRow addresses row 0, 1 or 2 from first.
func nthRow(first, step reg.Register, n int) Mem {
	if n == 0 {
		return Mem{Base: first}
	}
	return Mem{Base: first, Index: step, Scale: uint8(n)}
}

func eachRow(rows int, first reg.Register, stepName string, emit func(r int, at Mem)) {
	at, step := copyOf(first), byteStep(stepName)
	for r := range rows {
		if r > 0 {
			ADDQ(step, at)
		}
		emit(r, Mem{Base: at})
	}
}

// transpose turns over one 8×8 square at a time.
func transpose() {
	TEXT("transposeAVX2", NOSPLIT, "func(dst *float32, dstStep int, src *float32, srcStep, rows, cols int)")
	Pragma("noescape")
	dstBand, srcBand, dstStep, srcStep := integer("dst"), integer("src"), byteStep("dstStep"), byteStep("srcStep")
	repeat("band", integer("rows"), lanes, func() {
		dst, src := copyOf(dstBand), copyOf(srcBand)
		repeat("square", integer("cols"), lanes, func() {
			var v [lanes]reg.VecVirtual
			eachRow(lanes, src, "srcStep", func(r int, at Mem) { v[r] = load(at) })
			// Three rounds of exchanges: single values, pairs, then halves.
			exchange := func(i, j int, low, high func(b, a, to Op)) {
				first, second := YMM(), YMM()
				low(v[j], v[i], first)
				high(v[j], v[i], second)
				v[i], v[j] = first, second
			}
			for _, i := range []int{0, 2, 4, 6} {
				exchange(i, i+1, func(b, a, to Op) { VUNPCKLPS(b, a, to) }, func(b, a, to Op) { VUNPCKHPS(b, a, to) })
			}
			for _, i := range []int{0, 1, 4, 5} {
				exchange(i, i+2, func(b, a, to Op) { VUNPCKLPD(b, a, to) }, func(b, a, to Op) { VUNPCKHPD(b, a, to) })
			}
			for i := range 4 {
				exchange(i, i+4, func(b, a, to Op) { VPERM2F128(U8(0x20), b, a, to) }, func(b, a, to Op) { VPERM2F128(U8(0x31), b, a, to) })
			}
			for _, i := range []int{0, 2, 1, 3, 4, 6, 5, 7} {
				VMOVUPS(v[i], Mem{Base: dst})
				ADDQ(dstStep, dst)
			}
			ADDQ(U8(vectorBytes), src)
		})
		ADDQ(U8(vectorBytes), dstBand)
		LEAQ(Mem{Base: srcBand, Index: srcStep, Scale: lanes}, srcBand)
	})
	finish()
}
