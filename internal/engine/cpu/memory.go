package cpu

import (
	"fmt"
	"sync"
	"unsafe"

	"github.com/medspan/medspan/internal/engine/device"
)

type buffer struct {
	values  []float32
	release func() // nil when the garbage collector owns the values
}

func (b *buffer) Len() int { return len(b.values) }

// floats returns a buffer's values, or nil for a nil buffer.
func floats(b device.Buffer) []float32 {
	if b == nil {
		return nil
	}
	return b.(*buffer).values
}

func ints(b device.Buffer) []int32 {
	values := floats(b)
	return unsafe.Slice((*int32)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
}

func bytesOf(words []float32) []int8 {
	return unsafe.Slice((*int8)(unsafe.Pointer(unsafe.SliceData(words))), 4*len(words))
}

// row returns row r of a matrix with the given number of columns.
func row(matrix []float32, r, cols int) []float32 { return matrix[r*cols : (r+1)*cols] }

// Alloc returns n zeros.
func (d *Device) Alloc(n int) (device.Buffer, error) {
	const small = 16 << 10
	if n < small {
		return &buffer{values: make([]float32, n)}, nil
	}
	b, err := allocOffHeap(n)
	if err != nil {
		return nil, fmt.Errorf("allocating %d MB: %w", n>>18, err)
	}
	return b, nil
}

// Share returns a buffer that aliases values.
func (d *Device) Share(values []float32) (device.Buffer, error) { return &buffer{values: values}, nil }

// Free releases a buffer. A later use of it panics, and never touches unmapped memory.
func (d *Device) Free(b device.Buffer) {
	if b, ok := b.(*buffer); ok {
		if b.release != nil {
			b.release()
		}
		*b = buffer{}
	}
}

// Write copies values to the start of dst.
func (d *Device) Write(dst device.Buffer, values []float32) error {
	copy(floats(dst)[:len(values)], values)
	return nil
}

// WriteInts copies values to the start of dst.
func (d *Device) WriteInts(dst device.Buffer, values []int32) error {
	copy(ints(dst)[:len(values)], values)
	return nil
}

// Read fills values from the start of src.
func (d *Device) Read(values []float32, src device.Buffer) error {
	copy(values, floats(src)[:len(values)])
	return nil
}

// Copy copies src to the start of dst.
func (d *Device) Copy(dst, src device.Buffer) { copy(floats(dst)[:src.Len()], floats(src)) }

// An arena hands out scratch memory, which holds whatever its last user left.
type arena struct {
	memory []float32
	used   int
	// strip holds the argument of a strip kernel. As a local variable it would escape to the heap.
	strip product
}

var arenas = sync.Pool{New: func() any { return new(arena) }}

func (a *arena) take(n int) []float32 {
	start := a.used
	a.used += roundUp(n, panelWidth) // whole cache lines
	if a.used > len(a.memory) {
		a.memory = make([]float32, a.used+a.used/4)
	}
	return a.memory[start : start+n : start+n]
}

func (a *arena) zeros(n int) []float32 {
	values := a.take(n)
	clear(values)
	return values
}

func getArena() *arena { return arenas.Get().(*arena) }

func (a *arena) release() {
	a.used, a.strip = 0, product{}
	arenas.Put(a)
}
