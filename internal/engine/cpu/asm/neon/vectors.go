package main

import (
	"fmt"
	"math"
)

// moves load or store a whole vector, or its first lane. Loading clears the other lanes.
var moves = map[int]string{lanes: "FMOVQ", 1: "FMOVS"}

// loadNext loads n values, and moves the pointer past them.
func loadNext(from general, n int) vector {
	return emitVector("%s.P %d(R%v), F%v", moves[n], 4*n, from)
}

// each emits a loop over whole vectors of the named slices, which have one length,
// and a second loop over the values that are left. body gets the values of every
// slice except dst. Its results are stored in the first slices, in order.
func each(body func(n int, in ...vector) (out []vector), slices ...string) {
	count, at := length(slices[0]), make([]general, len(slices))
	for i, name := range slices {
		at[i] = base(name)
	}
	for _, n := range []int{lanes, 1} {
		repeat(fmt.Sprint("by", n), count, n, func() {
			var in []vector
			for i, name := range slices {
				if name != "dst" {
					in = append(in, emitVector("%s (R%v), F%v", moves[n], at[i]))
				}
			}
			for i, v := range body(n, in...) {
				emit("%s F%v, (R%v)", moves[n], v, at[i])
			}
			for _, pointer := range at {
				advance(pointer, 4*n)
			}
		})
	}
}

// mapping sets dst to a function of the other slices.
func mapping(f func(in ...vector) vector, slices ...string) {
	each(func(_ int, in ...vector) []vector { return []vector{f(in...)} }, append([]string{"dst"}, slices...)...)
}

func arithmetic() {
	kernel("affine", "(dst, x []float32, a, b float32)", func() {
		a, b := broadcast("a"), broadcast("b")
		mapping(func(in ...vector) vector { return fma(in[0], a, b) }, "x")
	})
	kernel("addScaled", "(dst, x, y []float32, a float32)", func() {
		a := broadcast("a")
		mapping(func(in ...vector) vector { return fma(in[0], a, in[1]) }, "x", "y")
	})
	kernel("multiply", "(dst, x, y []float32)", func() { mapping(fmul.of, "x", "y") })
	kernel("multiplyAdd", "(dst, x, y, z []float32)", func() {
		mapping(func(in ...vector) vector { return fma(in[0], in[1], in[2]) }, "x", "y", "z")
	})
}

func reductions() {
	total := func(term func(in ...vector) vector, slices ...string) {
		sums := cleared()
		each(func(_ int, in ...vector) []vector {
			fadd.emit(sums, sums, term(in...))
			return nil
		}, slices...)
		pairs := faddp.of(sums, sums)
		result(faddp.of(pairs, pairs))
	}
	kernel("sum", "(x []float32) float32", func() { total(func(in ...vector) vector { return in[0] }, "x") })
	kernel("dot", "(x, y []float32) float32", func() { total(fmul.of, "x", "y") })

	kernel("maximum", "(x []float32) float32", func() {
		highest := duplicate(constant(float32(math.Inf(-1))))
		each(func(n int, in ...vector) []vector {
			if n == 1 {
				in[0] = emitVector("VDUP V%v.S[0], V%v.S4", in[0])
			}
			fmax.emit(highest, highest, in[0])
			return nil
		}, "x")
		result(fmaxv.of(highest))
	})
}

func dropout() {
	const columnStep, mixFirst, mixSecond = 0x9e3779b9, 0x85ebca6b, 0xc2b2ae35 // as in package device
	steps := func(n int) uint32 { return uint32(n) * columnStep }
	shifted := func(h vector, n int) vector { return emitVector("VUSHR $%d, V%v.S4, V%v.S4", n, h) }
	fold := func(h vector, n int) vector { return emitVector("VEOR V%v.B16, V%v.B16, V%v.B16", shifted(h, n), h) }
	kernel("dropout", "(dst, x []float32, counter, threshold uint32, scale float32)", func() {
		counter, threshold, scale := broadcast("counter"), broadcast("threshold"), broadcast("scale")
		count := func(by vector) { emit("VADD V%v.S4, V%v.S4, V%v.S4", by, counter, counter) }
		count(lanesOf([lanes]uint32{0, steps(1), steps(2), steps(3)}))
		each(func(n int, in ...vector) []vector {
			h := fold(mul.of(fold(mul.of(fold(counter, 16), bits(mixFirst)), 13), bits(mixSecond)), 16)
			count(bits(steps(n)))
			return []vector{bic.of(fmul.of(scale, in[0]), cmhi.of(threshold, shifted(h, 8)))}
		}, "dst", "x")
	})
}

func adamW() {
	const meanFloor = 1e-30 // as in package cpu
	kernel("adamW", "(value, grad, mean, variance []float32, gradScale, meanRate, varianceRate, decay, stepSize, rootScale, epsilon float32)", func() {
		gradScale, meanRate, varianceRate := broadcast("gradScale"), broadcast("meanRate"), broadcast("varianceRate")
		decay, stepSize, rootScale, epsilon := broadcast("decay"), broadcast("stepSize"), broadcast("rootScale"), broadcast("epsilon")
		each(func(_ int, in ...vector) []vector {
			value, g, m, v := fmul.of(decay, in[0]), fmul.of(gradScale, in[1]), in[2], in[3]
			fmla(m, meanRate, fsub.of(g, m))
			fmla(v, varianceRate, fsub.of(fmul.of(g, g), v))
			m = bic.of(m, fcmgt.of(constant(meanFloor), fabs.of(m)))
			fmls(value, stepSize, fdiv.of(m, fma(fsqrt.of(v), rootScale, epsilon)))
			return []vector{value, constant(0), m, v}
		}, "value", "grad", "mean", "variance")
	})
}
