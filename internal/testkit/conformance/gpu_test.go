//go:build gpu

package conformance

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/engine/cpu"
	"github.com/medspan/medspan/internal/engine/cuda"
	"github.com/medspan/medspan/internal/engine/device"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/transformer"
)

func init() {
	subjects = append(subjects,
		subject{"cuda", transformer.Config{Device: "cuda"}, func() (device.Device, error) { return cuda.Open(cuda.Config{}) }, 1e-5},
		subject{"tf32", transformer.Config{Device: "cuda:0", Precision: transformer.TF32}, func() (device.Device, error) { return cuda.Open(cuda.Config{TF32: true}) }, 3e-3},
	)
}

func openGPU(t *testing.T, cfg cuda.Config) device.Device {
	d, err := cuda.Open(cfg)
	fixture.Check(t, err)
	return d
}

func TestTF32IsUsedOnlyWhenAskedFor(t *testing.T) {
	product := func(d device.Device) []float32 { return run(t, d, linear(256, 128, false), []int{128})[1] }
	want := product(cpu.NewPortable(0))
	exact, rounded := fixture.RelativeError(product(openGPU(t, cuda.Config{})), want), fixture.RelativeError(product(openGPU(t, cuda.Config{TF32: true})), want)
	t.Logf("float32 is off by %.1e, and TF32 by %.1e", exact, rounded)
	if !(exact < 1e-5 && rounded > 1e-4) {
		t.Error("one of them has the other's precision")
	}
}

func TestSearchEqualsTheCPUsToTheBit(t *testing.T) {
	const count, depth, start, end = 150, 131, 7, 140
	values, scales, queries := make([]int8, count*depth), make([]float32, count), make([][]int16, 37)
	for i := range values {
		values[i], scales[i/depth] = int8(i*i), 1/float32(i)
	}
	for q := range queries {
		for k := range depth {
			queries[q] = append(queries[q], int16(math.MaxInt16*math.Sin(float64(q*k+1))))
		}
	}
	vectors, err := openGPU(t, cuda.Config{}).(device.Searcher).Keep(values, scales)
	fixture.Check(t, err)
	defer vectors.Free()
	got, want := make([]float32, len(queries)*(end-start)), make([]float32, len(queries)*(end-start))
	fixture.Check(t, vectors.Dots(got, queries, start, end))
	cpu.NewPortable(1).QuantizedDots(want, queries, values[start*depth:end*depth], scales[start:end])
	if !slices.Equal(got, want) {
		t.Errorf("the scores are off by %g", fixture.RelativeError(got, want))
	}
}

func TestAFullMemoryNamesTheSettingAndHarmsNothing(t *testing.T) {
	d := openGPU(t, cuda.Config{})
	_, ofBuffer := d.Alloc(1 << 40)

	// A graph turns this panic into an error. The cosines of so many rows need a terabyte.
	var ofScratch error
	run(t, d, func(b *bench) {
		defer func() { ofScratch, _ = recover().(error) }()
		const rows = 1 << 19
		b.MultiSimilarity(b.alloc(rows), device.MultiSimilarity{X: b.alloc(rows), Classes: b.alloc(rows), Rows: rows, Cols: 1})
	}, nil)

	for _, err := range []error{ofBuffer, ofScratch} {
		if !errors.Is(err, device.ErrOutOfMemory) || !strings.Contains(err.Error(), "lower BatchTokens") {
			t.Errorf("got %v", err)
		}
	}
	m, _ := load(t, "bert", transformer.Config{Device: "cuda", BatchTokens: 1})
	expectLogits(t, m, fixture.Probes(t, "bert"), 1e-5)
}

func TestAMissingGPUIsAnError(t *testing.T) {
	if _, err := cuda.Open(cuda.Config{Ordinal: 99}); err == nil || !strings.Contains(err.Error(), "opening GPU 99: there are") {
		t.Errorf("got %v", err)
	}
}
