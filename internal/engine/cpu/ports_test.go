package cpu

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
)

// An emulator without an extension would fall back to narrower kernels, and the
// other tests would still pass.
func TestTheExpectedKernelsAreChosen(t *testing.T) {
	want := os.Getenv("MEDSPAN_TEST_KERNELS")
	if want == "" {
		t.Skip("MEDSPAN_TEST_KERNELS is not set")
	}
	if got := fmt.Sprintf("%T", fastest()); got != "cpu."+want {
		t.Errorf("the kernels are %s, want %s", got, want)
	}
}

// Small integers make every sum exact, so each strip kernel must equal the portable
// one to the bit. The matrices are padded, so that a stray read or write shows.
func TestEveryStripEqualsItsTwin(t *testing.T) {
	for rows := 1; rows <= stripRows; rows++ {
		for panels := 1; panels <= 8; panels++ {
			for _, depth := range []int{1, 3, 4, 13, rotationSize / 4, rotationSize / 2} {
				random := rand.New(rand.NewPCG(uint64(rows*panels), uint64(depth)))
				integers := func(n int) []float32 {
					values := make([]float32, n)
					for i := range values {
						values[i] = float32(random.IntN(19) - 9)
					}
					return values
				}
				cols, quantized := panels*panelWidth, depth%(rotationSize/4) == 0
				p := product{
					rows: rows, cols: cols, depth: depth, quantized: quantized, a: rowMajor(integers(rows*(depth+3)), depth+3),
					b: packed(integers((depth+3)*cols), depth+3), base: rowMajor(integers(rows*(cols+5)), cols+5),
				}
				strip := kernels.strip
				if quantized {
					strip = kernels.byteStrip
					fillWithBytes(random, &p)
				}
				run := func(k kernels) []float32 {
					p.c = packed(make([]float32, (rows+1)*cols), rows+1)
					strip(k, &p)
					return p.c.data
				}
				expectClose(t, fmt.Sprintf("%d×%d×%d", rows, depth, cols), run(fastest()), run(portable{}), 0)
			}
		}
	}
}

// fillWithBytes leaves the scales of a and b as they are.
func fillWithBytes(random *rand.Rand, p *product) {
	fill := func(words []float32, lowest, highest int) {
		for i := range bytesOf(words) {
			bytesOf(words)[i] = int8(lowest + random.IntN(highest-lowest+1))
		}
	}
	for r := range p.rows {
		fill(p.a.at(r, 0).data[:p.depth], 0, math.MaxInt8)
	}
	for panel := range p.cols / panelWidth {
		const even = laneLimit / (groupBytes / 2)
		fill(p.b.at(0, panel).data[:p.depth*panelWidth], -even, even)
		for j := range panelWidth {
			p.b.at(p.depth, panel).data[j] = math.Float32frombits(uint32(random.Int32N(2001) - 1000))
		}
	}
}

func TestRotatingAndRoundingEqualTheirTwins(t *testing.T) {
	x := normal(rand.New(rand.NewPCG(1, 2)), 3*rotationSize, 1)
	run := func(k kernels) (memory []float32, levels []int8) {
		memory, levels = make([]float32, len(x)+9), make([]int8, len(x)+9)
		memory[len(x)+8] = k.rotate(memory[:len(x)], x)
		k.round(levels[:len(x)], memory, 2, 3)
		return memory, levels
	}
	got, gotLevels := run(fastest())
	want, wantLevels := run(portable{})
	expectClose(t, "rotate", got, want, 0)
	if !slices.Equal(gotLevels, wantLevels) {
		t.Errorf("round gives %v, want %v", gotLevels, wantLevels)
	}
}

func TestTransposeEqualsItsTwin(t *testing.T) {
	for _, shape := range [][2]int{{1, 1}, {3, 9}, {4, 4}, {9, 3}, {8, 16}, {13, 22}} {
		rows, cols := shape[0], shape[1]
		src := normal(rand.New(rand.NewPCG(1, 2)), rows*(cols+1), 1)
		run := func(k kernels) []float32 {
			dst := make([]float32, (cols+1)*(rows+2))
			k.transpose(dst, rows+2, src, cols+1, rows, cols)
			return dst
		}
		expectClose(t, "transpose", run(fastest()), run(portable{}), 0)
	}
}

// The longest vectors of any kernel have 16 lanes.
func TestExtremeValuesInEveryLane(t *testing.T) {
	nan := float32(math.NaN())
	for _, x := range []float32{-1e18, -1e4, -20, 0, 20, 1e4, 1e18, nan} {
		run := func(k kernels) []float32 {
			in, out := slices.Repeat([]float32{x}, 33), make([]float32, 66)
			k.gelu(out[:33], in)
			k.geluBackward(out[33:], slices.Repeat([]float32{1}, 33), in)
			return out
		}
		got := run(fastest())
		if !math.IsNaN(float64(x)) {
			expectClose(t, fmt.Sprint("gelu and its slope at ", x), got, run(portable{}), 1e-6)
		} else if slices.ContainsFunc(got, func(y float32) bool { return !math.IsNaN(float64(y)) }) {
			t.Errorf("a NaN is hidden: %v", got)
		}
	}
	if got := fastest().maximum([]float32{-5, -4, -3, -6, -2}); got != -2 {
		t.Errorf("the maximum of negative values is %v", got)
	}
}
