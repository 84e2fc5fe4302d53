package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A wide is a group of vectors whose instructions are interleaved. A processor does
// not look far enough ahead to overlap long dependency chains by itself.
type wide []reg.VecVirtual

// sweep emits loops over count values, and advances the pointers. There is one loop
// for each n in sizes, which takes n vectors at a time.
func sweep(label string, count reg.Register, sizes []int, body func(n int), pointers ...reg.Register) {
	for _, n := range sizes {
		repeat(fmt.Sprint(label, n), count, n*lanes, func() {
			body(n)
			for _, pointer := range pointers {
				ADDQ(U32(n*vectorBytes), pointer)
			}
		})
	}
}

func loadWide(from reg.Register, n int) wide {
	w := make(wide, n)
	for i := range w {
		w[i] = load(nthVector(from, i))
	}
	return w
}

func (w wide) store(to reg.Register) wide {
	for i, v := range w {
		VMOVUPS(v, nthVector(to, i))
	}
	return w
}

// apply and combine work in place. apply uses one operand for all vectors, and
// combine one for each.
func (w wide) apply(instruction func(...Op), operand Op) wide {
	for _, v := range w {
		instruction(operand, v, v)
	}
	return w
}

func (w wide) combine(instruction func(...Op), other wide) wide {
	for i, v := range w {
		instruction(other[i], v, v)
	}
	return w
}

// fold combines the vectors into the first. Their number is a power of two.
func (w wide) fold(instruction func(...Op)) reg.VecVirtual {
	if len(w) == 1 {
		return w[0]
	}
	return w[:len(w)/2].combine(instruction, w[len(w)/2:]).fold(instruction)
}

func (w wide) polynomial(coefficients ...float32) wide {
	p := make(wide, len(w))
	for i := range p {
		p[i] = load(constant(coefficients[0]))
	}
	for _, c := range coefficients[1:] {
		shared := load(constant(c))
		for i := range p {
			fma(p[i], w[i], shared)
		}
	}
	return p
}

// Adding rounder to a small number leaves the nearest integer, plus 127, in the low bits.
const rounder = 1<<23 + 1<<22 + 127

// split overwrites w. It returns 2ⁿ and w − n, for the nearest integer n.
func (w wide) split() (whole, rest wide) {
	for _, v := range w {
		power, n := YMM(), YMM()
		VADDPS(constant(rounder), v, power)
		VSUBPS(constant(rounder), power, n)
		VSUBPS(n, v, v)
		VPSLLD(U8(23), power, power)
		whole = append(whole, power)
	}
	return whole, w
}

// exp2 is a minimax fit of 2ʷ for |w| ≤ ½, right to one unit in the last place.
func (w wide) exp2() wide {
	return w.polynomial(0.00132764874, 0.00967554672, 0.0555071328, 0.240221196, 0.693146967, 1.00000007)
}
