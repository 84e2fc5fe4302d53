package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A tile is rows×16 sums in registers, with pointers into the factors a and b.
type tile struct {
	sums [][2]reg.VecVirtual
	// upper points to rows 0 to 2 of a, lower to rows 3 to 5, and line into b.
	upper, lower, aStep, line reg.Register
	nextRow, ahead            reg.Register
}

func (t *tile) a(r, k int) Mem {
	return nthRow([]reg.Register{t.upper, t.lower}[r/3], t.aStep, r%3).Offset(4 * k)
}

func (t *tile) b(k, half int) Mem { return nthVector(t.line, 2*k+half) }

func (t *tile) each(emit func(r, half int)) {
	for i := range 2 * len(t.sums) {
		emit(i/2, i%2)
	}
}

// steps goes n steps down the depth. Each loads one line of b, and multiplies it
// by one word from each row of a.
func (t *tile) steps(n int, multiplyAdd func(k int, x, w, sum reg.VecVirtual)) {
	for k := range n {
		left, right := load(t.b(k, 0)), load(t.b(k, 1))
		for r, sum := range t.sums {
			x := YMM()
			VBROADCASTSS(t.a(r, k), x)
			multiplyAdd(k, x, left, sum[0])
			multiplyAdd(k, x, right, sum[1])
		}
	}
	ADDQ(U32(2*vectorBytes*n), t.line)
	ADDQ(U8(4*n), t.upper)
	ADDQ(U8(4*n), t.lower)
}

// prefetch emits the prefetches for n steps of the depth: part of a row of a that a
// later strip reads, and one cache line from t.ahead for every four steps.
func (t *tile) prefetch(n int) {
	PREFETCHT1(Mem{Base: t.nextRow})
	ADDQ(U8(4*n), t.nextRow)
	for range n / 4 {
		PREFETCHT1(Mem{Base: t.ahead})
		ADDQ(argument("aheadStep"), t.ahead)
	}
}

// eachPanel emits a strip kernel. For each panel, multiply emits the code that fills the tile.
func eachPanel(name string, rows int, multiply func(t *tile)) {
	kernel(name, `(depth, panels int, a *float32, aStep int, b *float32, bPanel int,
		base *float32, baseStep, basePanel int, c *float32, cStep, cPanel int, ahead *float32, aheadStep int)`)
	t := &tile{sums: make([][2]reg.VecVirtual, rows), aStep: byteStep("aStep"), ahead: integer("ahead")}
	t.each(func(r, half int) { t.sums[r][half] = YMM() })
	bPanel, basePanel, cPanel := integer("b"), integer("base"), integer("c")
	nextRow := copyOf(t.aStep)
	IMUL3Q(U8(rows), nextRow, nextRow)
	ADDQ(integer("a"), nextRow)

	repeat("panel", integer("panels"), 1, func() {
		eachRow(rows, basePanel, "baseStep", func(_ int, at Mem) { PREFETCHT0(at) })
		eachRow(rows, cPanel, "cStep", func(_ int, at Mem) { PREFETCHT0(at) })
		t.line, t.upper, t.lower, t.nextRow = copyOf(bPanel), integer("a"), GP64(), copyOf(nextRow)
		LEAQ(Mem{Base: t.upper, Index: t.aStep, Scale: 2}, t.lower)
		ADDQ(t.aStep, t.lower)
		multiply(t)

		eachRow(rows, basePanel, "baseStep", func(r int, at Mem) {
			VADDPS(at, t.sums[r][0], t.sums[r][0])
			VADDPS(at.Offset(vectorBytes), t.sums[r][1], t.sums[r][1])
		})
		eachRow(rows, cPanel, "cStep", func(r int, at Mem) {
			VMOVUPS(t.sums[r][0], at)
			VMOVUPS(t.sums[r][1], at.Offset(vectorBytes))
		})
		ADDQ(byteStep("bPanel"), bPanel)
		ADDQ(byteStep("basePanel"), basePanel)
		ADDQ(byteStep("cPanel"), cPanel)
		ADDQ(t.aStep, nextRow)
	})
	finish()
}

func strip(rows int) {
	const unroll = 8
	multiplyAdd := func(_ int, x, w, sum reg.VecVirtual) { VFMADD231PS(w, x, sum) }
	eachPanel(fmt.Sprint("strip", rows), rows, func(t *tile) {
		t.each(func(r, half int) { VXORPS(t.sums[r][half], t.sums[r][half], t.sums[r][half]) })
		depth := integer("depth")
		repeat("unrolled", depth, unroll, func() {
			t.prefetch(unroll)
			t.steps(unroll, multiplyAdd)
		})
		repeat("single", depth, 1, func() { t.steps(1, multiplyAdd) })
	})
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

// transpose emits a kernel that transposes one 8×8 square at a time.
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

// packPanels prefetches eight rows ahead, since rows are too far apart for the
// hardware prefetcher.
func packPanels() {
	kernel("packPanels", "(dst, src *float32, srcStep, rows, panels int)")
	dstRow, srcRow, srcStep, panelBytes := integer("dst"), integer("src"), byteStep("srcStep"), integer("rows")
	SHLQ(U8(6), panelBytes)
	repeat("row", integer("rows"), 1, func() {
		dst, src := copyOf(dstRow), copyOf(srcRow)
		repeat("panel", integer("panels"), 1, func() {
			PREFETCHT0(Mem{Base: src, Index: srcStep, Scale: 8})
			loadWide(src, 2).store(dst)
			ADDQ(U8(2*vectorBytes), src)
			ADDQ(panelBytes, dst)
		})
		ADDQ(srcStep, srcRow)
		ADDQ(U8(2*vectorBytes), dstRow)
	})
	finish()
}
