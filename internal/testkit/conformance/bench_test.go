package conformance

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/medspan/medspan/internal/engine/device"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

// A bench makes the same random buffers on any device, and keeps track of those
// that an op writes.
type bench struct {
	device.Device
	t       *testing.T
	random  *rand.Rand
	batch   device.Sequences
	results []func() []float32
}

// run returns all that an op writes, on a batch of sequences of some lengths.
func run(t *testing.T, d device.Device, op func(*bench), lengths []int) (results [][]float32) {
	b, starts := &bench{Device: d, t: t, random: rand.New(rand.NewPCG(1, 2))}, []int{0}
	for i, length := range lengths {
		starts = append(starts, starts[i]+length)
	}
	b.batch = device.Sequences{Count: len(lengths), Rows: starts[len(lengths)], Starts: b.ints(len(starts), func(i int) int { return starts[i] })}
	op(b)
	for _, result := range b.results {
		results = append(results, result())
	}
	return results
}

func (b *bench) alloc(n int) device.Buffer {
	buffer, err := b.Alloc(n)
	fixture.Check(b.t, err)
	b.t.Cleanup(func() { b.Free(buffer) })
	return buffer
}

func (b *bench) bufferOf(values []float32) device.Buffer {
	buffer := b.alloc(len(values))
	fixture.Check(b.t, b.Write(buffer, values))
	return buffer
}

func (b *bench) read(buffer device.Buffer) []float32 {
	values := make([]float32, buffer.Len())
	fixture.Check(b.t, b.Read(values, buffer))
	return values
}

func (b *bench) normal(n int, scale float64) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(scale * b.random.NormFloat64())
	}
	return values
}

func (b *bench) input(n int) device.Buffer { return b.bufferOf(b.normal(n, 1)) }

// rows is an input with a row for each token.
func (b *bench) rows(cols int) device.Buffer { return b.input(b.batch.Rows * cols) }

func (b *bench) ints(n int, value func(i int) int) device.Buffer {
	values, buffer := make([]int32, n), b.alloc(n)
	for i := range values {
		values[i] = int32(value(i))
	}
	fixture.Check(b.t, b.WriteInts(buffer, values))
	return buffer
}

// output is a buffer whose first n values an op must write, and the rest leave alone.
func (b *bench) output(n int) device.Buffer {
	const poison, spare = 1e9, 70
	buffer := b.bufferOf(slices.Repeat([]float32{poison}, n+spare))
	b.results = append(b.results, func() []float32 {
		values := b.read(buffer)
		if slices.ContainsFunc(values[n:], func(x float32) bool { return x != poison }) {
			b.t.Errorf("the op wrote beyond its %d values", n)
		}
		return values[:n]
	})
	return buffer
}

// watch adds to the results a buffer that an op changes.
func (b *bench) watch(buffer device.Buffer) device.Buffer {
	b.results = append(b.results, func() []float32 { return b.read(buffer) })
	return buffer
}

// gradient is a parameter's gradient. It starts at random, since an op must add to it.
func (b *bench) gradient(n int) device.Buffer { return b.watch(b.input(n)) }

// weight is a matrix in the device's own layout. It is a result too.
func (b *bench) weight(out, in int, scale float64) device.Buffer {
	buffer, values := b.alloc(b.WeightLen(out, in)), b.normal(out*in, scale)
	fixture.Check(b.t, b.WriteWeight(buffer, values, out, in))
	b.results = append(b.results, func() []float32 {
		clear(values)
		fixture.Check(b.t, b.ReadWeight(values, buffer, out, in))
		return values
	})
	return buffer
}

func (b *bench) dropout(rate float32) device.Dropout {
	return device.Dropout{Rate: rate, Seed: b.random.Uint32(), Keys: b.ints(b.batch.Rows, func(int) int { return b.random.Int() })}
}
