package main

import (
	"fmt"
	"math"
)

// An opcode is an instruction that Go's assembler lacks. Its register fields are 0 in bits.
type opcode struct {
	bits uint32
	text string
}

const two, three = " v%v.4s, v%v.4s", " v%v.4s, v%v.4s, v%v.4s"

var (
	fabs   = opcode{0x4ea0f800, "fabs" + two}
	fsqrt  = opcode{0x6ea1f800, "fsqrt" + two}
	scvtf  = opcode{0x4e21d800, "scvtf" + two}
	fcvtns = opcode{0x4e21a800, "fcvtns" + two}
	fmaxv  = opcode{0x6e30f800, "fmaxv s%v, v%v.4s"}

	fadd  = opcode{0x4e20d400, "fadd" + three}
	faddp = opcode{0x6e20d400, "faddp" + three}
	fsub  = opcode{0x4ea0d400, "fsub" + three}
	fmul  = opcode{0x6e20dc00, "fmul" + three}
	fdiv  = opcode{0x6e20fc00, "fdiv" + three}
	fmax  = opcode{0x4e20f400, "fmax" + three} // NaN wins
	fcmgt = opcode{0x6ea0e400, "fcmgt" + three}
	cmhi  = opcode{0x6ea03400, "cmhi" + three}
	mul   = opcode{0x4ea09c00, "mul" + three}
	bic   = opcode{0x4e601c00, "bic v%v.16b, v%v.16b, v%v.16b"}

	fmlaLane = opcode{0x4f801000, "fmla v%v.4s, v%v.4s, v%v.s"}
	sdotLane = opcode{0x4f80e000, "sdot v%v.4s, v%v.16b, v%v.4b"}
)

// An encoding is printed when its registers have their numbers.
type encoding struct {
	bits      uint32
	registers []vector
}

func (e encoding) String() string {
	for i, r := range e.registers {
		e.bits |= uint32(r.number) << []int{0, 5, 16}[i]
	}
	return fmt.Sprintf("0x%08x", e.bits)
}

// emit writes the instruction. The first register is the destination.
func (o opcode) emit(registers ...vector) {
	operands := []any{encoding{o.bits, registers}}
	for _, r := range registers {
		operands = append(operands, r)
	}
	emit("WORD $%v // "+o.text, operands...)
}

// of returns the result in a new register.
func (o opcode) of(sources ...vector) vector {
	v := newVector()
	o.emit(append([]vector{v}, sources...)...)
	return v
}

// lane is the form of o that takes one word of its last source.
func (o opcode) lane(n int) opcode {
	return opcode{o.bits | uint32(n&1)<<21 | uint32(n>>1)<<11, fmt.Sprintf("%s[%d]", o.text, n)}
}

// emitVector emits an instruction that Go's assembler knows, and returns its last
// operand, a new vector.
func emitVector(format string, operands ...any) vector {
	v := newVector()
	emit(format, append(operands, v)...)
	return v
}

func bits(value uint32) vector      { return lanesOf([lanes]uint32{value, value, value, value}) }
func constant(value float32) vector { return bits(math.Float32bits(value)) }
func cleared() vector               { return emitVector("VMOVI $0, V%v.B16") }
func duplicate(v vector) vector     { return emitVector("VMOV V%v.B16, V%v.B16", v) }

// load and store address the nth vector from a pointer.
func load(from general, n int) vector   { return emitVector("FMOVQ %d(R%v), F%v", n*vectorBytes, from) }
func store(v vector, to general, n int) { emit("FMOVQ F%v, %d(R%v)", v, n*vectorBytes, to) }

func advance(pointer general, bytes int) { emit("ADD $%d, R%v", bytes, pointer) }

// advanceBy moves a pointer by a number of float32s.
func advanceBy(pointer, step general) { emit("ADD R%v<<2, R%v", step, pointer) }

// fmla adds x·y to sum, and fmls subtracts it.
func fmla(sum, x, y vector) { emit("VFMLA V%v.S4, V%v.S4, V%v.S4", y, x, sum) }
func fmls(sum, x, y vector) { emit("VFMLS V%v.S4, V%v.S4, V%v.S4", y, x, sum) }

// fma returns x·y + z.
func fma(x, y, z vector) vector {
	sum := duplicate(z)
	fmla(sum, x, y)
	return sum
}
