package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// A register is virtual: it gets its number once its kernel is complete. It is live
// from the first instruction that names it to the last.
type register struct {
	bank                []int
	number, first, last int
}

func (r *register) String() string { return strconv.Itoa(r.number) }

var (
	// Go keeps R16 to R18 and those from R26 on for itself.
	generalBank = []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 19, 20, 21, 22, 23, 24, 25}
	vectorBank  = []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31}
)

// The aliases say which bank a register is from.
type (
	general = *register
	vector  = *register
)

type instruction struct {
	format   string
	operands []any
}

// A function is the kernel that is being written.
type function struct {
	offsets   map[string]int // of the arguments
	registers []*register
	constants map[[lanes]uint32]vector
	prologue  []instruction
	body      []instruction
}

var (
	current         function
	assembly, stubs strings.Builder
)

// kernel writes a function whose instructions come from body.
func kernel(name, signature string, body func()) {
	offsets, size := layOut(signature)
	current = function{offsets: offsets, constants: map[[lanes]uint32]vector{}}
	body()
	emit("RET")
	allocate(current.registers)

	fmt.Fprintf(&stubs, "\n//go:noescape\nfunc %sNEON%s\n", name, signature)
	fmt.Fprintf(&assembly, "\n// func %sNEON%s\nTEXT ·%[1]sNEON(SB), NOSPLIT, $0-%[3]d\n", name, signature, size)
	for _, i := range slices.Concat(current.prologue, current.body) {
		if !strings.HasSuffix(i.format, ":") {
			assembly.WriteByte('\t')
		}
		fmt.Fprintf(&assembly, i.format+"\n", i.operands...)
	}
}

// layOut places the arguments, and a float32 result, on the stack.
func layOut(signature string) (offsets map[string]int, size int) {
	parsed, err := parser.ParseExpr("func" + signature)
	if err != nil {
		panic(err)
	}
	offsets = map[string]int{}
	for _, field := range parsed.(*ast.FuncType).Params.List {
		width := 8
		if kind := types.ExprString(field.Type); strings.HasPrefix(kind, "[]") {
			width = 24
		} else if strings.HasSuffix(kind, "32") && !strings.HasPrefix(kind, "*") {
			width = 4
		}
		for _, name := range field.Names {
			offsets[name.Name], size = size, size+width
		}
	}
	if parsed.(*ast.FuncType).Results != nil {
		offsets["ret"], size = size, size+4
	}
	return offsets, size
}

// allocate gives each register the lowest number that is free for as long as it is live.
func allocate(registers []*register) {
	slices.SortStableFunc(registers, func(a, b *register) int { return a.first - b.first })
	for i, r := range registers {
		free := slices.Clone(r.bank)
		for _, other := range registers[:i] {
			if &other.bank[0] == &r.bank[0] && other.last >= r.first {
				free = slices.DeleteFunc(free, func(n int) bool { return n == other.number })
			}
		}
		r.number = free[0] // a kernel that needs too many panics here
	}
}

func newRegister(bank []int) *register {
	r := &register{bank: bank, first: len(current.body)}
	current.registers = append(current.registers, r)
	return r
}

func newGeneral() general { return newRegister(generalBank) }
func newVector() vector   { return newRegister(vectorBank) }

func emit(format string, operands ...any) {
	for _, operand := range operands {
		if r, ok := operand.(*register); ok {
			r.last = len(current.body)
		}
	}
	current.body = append(current.body, instruction{format, operands})
}

// repeat emits a loop that runs body while count, which it counts down, is at least step.
func repeat(label string, count general, step int, body func()) {
	emit("CMP $%d, R%v", step, count)
	emit("BLT %sDone", label)
	emit("%s:", label)
	start := len(current.body)
	body()
	emit("SUB $%d, R%v", step, count)
	emit("CMP $%d, R%v", step, count)
	emit("BGE %s", label)
	for _, r := range current.registers {
		if r.first < start && r.last >= start { // the next iteration needs it too
			r.last = len(current.body)
		}
	}
	emit("%sDone:", label)
}

// lanesOf returns a constant, which is loaded at the kernel's start and must not be altered.
func lanesOf(bits [lanes]uint32) vector {
	if current.constants[bits] == nil {
		v := newVector()
		v.first, current.constants[bits] = -1, v
		current.prologue = append(current.prologue, instruction{"VMOVQ $0x%08x%08x, $0x%08x%08x, V%v", []any{bits[1], bits[0], bits[3], bits[2], v}})
	}
	return current.constants[bits]
}

// loadWord loads a new register from an operand in the syntax of Go's assembler.
func loadWord(address string, operands ...any) general {
	r := newGeneral()
	emit("MOVD "+address+", R%v", append(operands, r)...)
	return r
}

func integer(name string) general { return loadWord("%s+%d(FP)", name, current.offsets[name]) }
func base(slice string) general   { return loadWord("%s_base+%d(FP)", slice, current.offsets[slice]) }
func length(slice string) general { return loadWord("%s_len+%d(FP)", slice, current.offsets[slice]+8) }
func copyOf(from general) general { return loadWord("R%v", from) }

// broadcast returns a 32-bit argument in every lane.
func broadcast(name string) vector {
	r, v := newGeneral(), newVector()
	emit("MOVWU %s+%d(FP), R%v", name, current.offsets[name], r)
	emit("VDUP R%v, V%v.S4", r, v)
	return v
}

// result returns the first lane of v from the kernel.
func result(v vector) { emit("FMOVS F%v, ret+%d(FP)", v, current.offsets["ret"]) }
