package main

import (
	"fmt"
	"math"
)

// lineVectors hold one line of a panel.
const lineVectors = 4

// A tile is rows×16 sums in registers, with pointers into the factors a and b.
type tile struct {
	sums [][lineVectors]vector
	rows []general
	line general
}

// steps goes 1 or 4 steps down the depth. Each row of a gives one word a step,
// which is multiplied with a line of b.
func (t *tile) steps(n int, multiplyAdd opcode) {
	var words []vector
	for _, row := range t.rows {
		words = append(words, loadNext(row, n))
	}
	for i := range n * lineVectors {
		w := load(t.line, i)
		for r, sums := range t.sums {
			multiplyAdd.lane(i/lineVectors).emit(sums[i%lineVectors], w, words[r])
		}
	}
	advance(t.line, n*lineVectors*vectorBytes)
}

// eachPanel emits a strip kernel. For each panel, multiply emits the code that fills the tile.
func eachPanel(name string, rows int, multiply func(t *tile, depth general)) {
	kernel(fmt.Sprint(name, rows), "(p *product, panels int)", func() {
		p := integer("p")
		field := func(matrix, name string) general { return loadWord("(product_%s+matrix_%s)(R%v)", matrix, name, p) }
		panel := map[string]general{"b": field("b", "data"), "base": field("base", "data"), "c": field("c", "data")}
		repeat("panel", integer("panels"), 1, func() {
			t := &tile{sums: make([][lineVectors]vector, rows), line: copyOf(panel["b"])}
			a, aStep := field("a", "data"), field("a", "rowStep")
			for r := range rows {
				t.rows, t.sums[r] = append(t.rows, copyOf(a)), [lineVectors]vector{cleared(), cleared(), cleared(), cleared()}
				advanceBy(a, aStep)
			}
			multiply(t, loadWord("product_depth(R%v)", p))

			from, fromStep, to, toStep := copyOf(panel["base"]), field("base", "rowStep"), copyOf(panel["c"]), field("c", "rowStep")
			for _, sums := range t.sums {
				for j, sum := range sums {
					store(fadd.of(load(from, j), sum), to, j)
				}
				advanceBy(from, fromStep)
				advanceBy(to, toStep)
			}
			for _, matrix := range []string{"b", "base", "c"} {
				advanceBy(panel[matrix], field(matrix, "panelStep"))
			}
		})
	})
}

func strip(rows int) {
	eachPanel("strip", rows, func(t *tile, depth general) {
		repeat("four", depth, lanes, func() { t.steps(lanes, fmlaLane) })
		repeat("one", depth, 1, func() { t.steps(1, fmlaLane) })
	})
}

func byteStrip(rows int) {
	eachPanel("byteStrip", rows, func(t *tile, depth general) {
		repeat("four", depth, lanes, func() { t.steps(lanes, sdotLane) })
		for r, sums := range t.sums {
			scale := emitVector("VLD1R (R%v), [V%v.S4]", t.rows[r])
			for j, sum := range sums {
				total := emitVector("VADD V%v.S4, V%v.S4, V%v.S4", load(t.line, j), sum)
				fmul.emit(sum, scvtf.of(total), fmul.of(scale, load(t.line, lineVectors+j)))
			}
		}
	})
}

// transpose emits a kernel that transposes one 4×4 square at a time.
func transpose() {
	kernel("transpose", "(dst *float32, dstStep int, src *float32, srcStep, rows, cols int)", func() {
		dstBand, srcBand, dstStep, srcStep := integer("dst"), integer("src"), integer("dstStep"), integer("srcStep")
		repeat("band", integer("rows"), lanes, func() {
			dst, src := copyOf(dstBand), copyOf(srcBand)
			repeat("square", integer("cols"), lanes, func() {
				var v [lanes]vector
				row := copyOf(src)
				for r := range v {
					v[r] = load(row, 0)
					advanceBy(row, srcStep)
				}
				zip := func(half, i int) vector { return emitVector("VZIP%d V%v.S4, V%v.S4, V%v.S4", half, v[i+2], v[i]) }
				for range 2 {
					v = [lanes]vector{zip(1, 0), zip(2, 0), zip(1, 1), zip(2, 1)}
				}
				for _, column := range v {
					store(column, dst, 0)
					advanceBy(dst, dstStep)
				}
				advance(src, vectorBytes)
			})
			advance(dstBand, vectorBytes)
			emit("ADD R%v<<4, R%v", srcStep, srcBand)
		})
	})
}

// rotate emits the Walsh–Hadamard transform. Only half of a block fits in the
// registers, so the first butterfly stage is done while loading.
func rotate() {
	const half = 16 // vectors
	plus, minus := math.Float32bits(1), math.Float32bits(-1)
	kernel("rotate", "(dst, x []float32) float32", func() {
		dst, x, largest := base("dst"), base("x"), cleared()
		repeat("block", length("dst"), 2*half*lanes, func() {
			for side, first := range []opcode{fadd, fsub} {
				var v [half]vector
				for i := range v {
					v[i] = first.of(load(x, i), load(x, half+i))
				}
				for gap := half / 2; gap > 0; gap /= 2 {
					for i := range v {
						if i&gap == 0 {
							v[i], v[i+gap] = fadd.of(v[i], v[i+gap]), fsub.of(v[i], v[i+gap])
						}
					}
				}
				for i, v := range v {
					pairs := emitVector("VEXT $8, V%v.B16, V%v.B16, V%v.B16", v, v)
					fmla(pairs, v, lanesOf([lanes]uint32{plus, plus, minus, minus}))
					singles := emitVector("VREV64 V%v.S4, V%v.S4", pairs)
					fmla(singles, pairs, lanesOf([lanes]uint32{plus, minus, plus, minus}))
					store(singles, dst, side*half+i)
					fmax.emit(largest, largest, fabs.of(singles))
				}
			}
			advance(x, 2*half*vectorBytes)
			advance(dst, 2*half*vectorBytes)
		})
		result(fmaxv.of(largest))
	})
}

func round() {
	kernel("round", "(dst []int8, x []float32, a, b float32)", func() {
		dst, x, a, b := base("dst"), base("x"), broadcast("a"), broadcast("b")
		words := func() vector { return fcvtns.of(fma(loadNext(x, lanes), a, b)) }
		lowHalves := func(size string, first, second vector) vector {
			return emitVector("VUZP1 V%v."+size+", V%v."+size+", V%v."+size, second, first)
		}
		repeat("loop", length("dst"), vectorBytes, func() {
			store(lowHalves("B16", lowHalves("H8", words(), words()), lowHalves("H8", words(), words())), dst, 0)
			advance(dst, vectorBytes)
		})
	})
}
