package cpu

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/medspan/medspan/internal/engine/device"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

// linear runs a layer with no bias on rows of in values.
func linear(d device.Device, x, weight []float32, in int) []float32 {
	rows, out := len(x)/in, len(weight)/in
	stored, y := &buffer{values: make([]float32, d.WeightLen(out, in))}, &buffer{values: make([]float32, rows*out)}
	_ = d.WriteWeight(stored, weight, out, in)
	d.Linear(y, device.Linear{X: &buffer{values: x}, Weight: stored, Bias: &buffer{values: make([]float32, out)}, Rows: rows, In: in, Out: out})
	return y.values
}

func TestByteKernelsMatchTheirTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, shape := range [][3]int{{1, 1, 1}, {2, 7, 16}, {3, 128, 131}, {4, 129, 144}, {5, 33, 48}, {6, 384, 128}, {13, 3201, 301}} {
		rows, in, out := shape[0], shape[1], shape[2]
		x, weight := normal(random, rows*in, 1), normal(random, out*in, 0.1)
		got, want := linear(Int8{New(3)}, x, weight, in), linear(Int8{NewPortable(1)}, x, weight, in)
		if gap := fixture.RelativeError(got, want); !(gap < 5e-4) {
			t.Errorf("shape %v: the twins differ by %.2g", shape, gap)
		}
		if gap := fixture.RelativeError(got, linear(New(1), x, weight, in)); !(gap < 0.025) {
			t.Errorf("shape %v: the error is %.2g", shape, gap)
		}
	}
}

func TestInt8NeverSaturates(t *testing.T) {
	// Rotating twice gives a multiple of the input. So after the kernel's own rotation
	// these are the worst case: activations at the highest level, times lanes of weights
	// with one sign.
	unrotate := func(pattern ...float32) []float32 {
		x := make([]float32, 768)
		portable{}.rotate(x, slices.Repeat(pattern, len(x)/len(pattern)))
		return x
	}
	x := slices.Concat(unrotate(1), unrotate(-1), unrotate(1, 1, -1, -1))
	weight := slices.Repeat(slices.Concat(unrotate(1), unrotate(-1), unrotate(1, 1, -1, -1), unrotate(1, 0, 0, 0, 0, 0, 0, 0)), 32)
	if gap := fixture.RelativeError(linear(Int8{New(1)}, x, weight, 768), linear(New(1), x, weight, 768)); !(gap < 0.01) {
		t.Errorf("the error is %.2g", gap)
	}
}

func TestInt8KeepsSmallValuesBesideAnOutlier(t *testing.T) {
	const in = 768
	random := rand.New(rand.NewPCG(1, 2))
	x, weight := normal(random, in, 1), normal(random, 256*in, 0.1)
	x[308] = 80 // with one scale and no rotation, the error would be 0.37
	for out := range 256 {
		weight[out*in+308] = 0
	}
	if gap := fixture.RelativeError(linear(Int8{New(1)}, x, weight, in), linear(New(1), x, weight, in)); !(gap < 0.07) {
		t.Errorf("the error is %.2g", gap)
	}
}

func TestInt8RowsAreIndependent(t *testing.T) {
	const in, out = 200, 150
	random := rand.New(rand.NewPCG(1, 2))
	x, weight := normal(random, 70*in, 1), normal(random, out*in, 0.1)
	clear(row(x, 1, in))
	x[2*in], x[3*in] = 1e6, float32(math.NaN())
	together := linear(Int8{New(3)}, x, weight, in)
	for r := range 70 {
		got := row(together, r, out)
		if r == 3 {
			if slices.ContainsFunc(got, func(y float32) bool { return !math.IsNaN(float64(y)) }) {
				t.Errorf("a NaN is hidden: %v", got)
			}
			continue
		}
		expectClose(t, "a row alone", got, linear(Int8{New(1)}, row(x, r, in), weight, in), 0)
	}
	expectClose(t, "a row of zeros", row(together, 1, out), make([]float32, out), 0)
}

func TestInt8KeepsAHeadExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	x, weight := normal(random, 384, 1), normal(random, 9*384, 0.1)
	expectClose(t, "a head", linear(Int8{New(1)}, x, weight, 384), linear(New(1), x, weight, 384), 0)
	if err := (Int8{New(1)}).ReadWeight(nil, nil, 384, 384); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("reading a weight gives %v", err)
	}
}
