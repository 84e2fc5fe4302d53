package main

import "math"

func activations() {
	kernel("exp", "(dst, x []float32, a, b float32)", func() {
		a, b := broadcast("a"), broadcast("b")
		mapping(func(in ...vector) vector { return exp(fma(in[0], a, b)) }, "x")
	})
	kernel("gelu", "(dst, x []float32)", func() {
		mapping(func(in ...vector) vector {
			cdf, _ := normal(in[0])
			return fmul.of(in[0], cdf)
		}, "x")
	})
	kernel("geluBackward", "(dst, dy, x []float32)", func() {
		mapping(func(in ...vector) vector {
			cdf, gaussian := normal(in[1])
			fmla(cdf, in[1], fmul.of(gaussian, constant(1/(math.Sqrt2*math.SqrtPi))))
			return fmul.of(in[0], cdf)
		}, "dy", "x")
	})
}

// polynomial evaluates a polynomial in x. The coefficients start at the highest power.
func polynomial(x vector, coefficients ...float32) vector {
	p := constant(coefficients[0])
	for _, c := range coefficients[1:] {
		p = fma(p, x, constant(c))
	}
	return p
}

// exp overwrites x. It and normal use the formulas that the AVX2 kernels explain.
func exp(x vector) vector {
	const floor, ln2High, rounder = -80, 0x1.63p-1, 1<<23 + 1<<22 + 127
	underflows, power := fcmgt.of(constant(floor), x), fma(x, constant(math.Log2E), constant(rounder))
	n := fsub.of(power, constant(rounder))
	fmls(x, n, constant(ln2High))
	fmls(x, n, constant(math.Ln2-ln2High))
	series := polynomial(x, 1./720, 1./120, 1./24, 1./6, 1./2, 1, 1)
	return bic.of(fmul.of(series, emitVector("VSHL $23, V%v.S4, V%v.S4", power)), underflows)
}

// normal returns the normal distribution function of x, and exp(−x²/2).
func normal(x vector) (cdf, gaussian vector) {
	gaussian = exp(fmul.of(fmul.of(x, x), constant(-0.5)))
	t := fdiv.of(constant(1), fma(fabs.of(x), constant(0.3275911/math.Sqrt2), constant(1)))
	series := polynomial(t, 1.061405429/2, -1.453152027/2, 1.421413741/2, -0.284496736/2, 0.254829592/2)
	tail := fmul.of(fmul.of(t, gaussian), series)
	cdf = fcmgt.of(constant(0), x)
	emit("VBSL V%v.B16, V%v.B16, V%v.B16", fsub.of(constant(1), tail), tail, cdf)
	return cdf, gaussian
}
