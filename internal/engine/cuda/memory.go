//go:build gpu

package cuda

import (
	"errors"
	"fmt"
	"unsafe"

	"gorgonia.org/cu"

	"github.com/medspan/medspan/internal/engine/device"
)

// A pointer is an address in the GPU's memory.
type pointer cu.DevicePtr

// plus skips n values of 32 bits.
func (p pointer) plus(n int) pointer { return p + pointer(4*n) }

type buffer struct {
	start pointer
	n     int
}

func (b *buffer) Len() int { return b.n }

// addressOf returns a buffer's address, or 0 for a nil one. It panics on a freed
// buffer, since a kernel that read one would break the GPU for all models.
func addressOf(b device.Buffer) pointer {
	if b == nil {
		return 0
	}
	start := b.(*buffer).start
	if start == 0 {
		panic("the buffer was freed")
	}
	return start
}

func allocate(n int) (buffer, error) {
	start, err := cu.MemAlloc(4 * int64(max(n, 1)))
	if errors.Is(err, cu.OutOfMemory) {
		free, total, _ := cu.MemInfo() // zeros, at worst
		err = outOfMemory(fmt.Sprintf("%d MB are needed, and %d of the GPU's %d are free", ceilDiv(n, 1<<18), free>>20, total>>20))
	}
	if err != nil {
		return buffer{}, err
	}
	return buffer{pointer(start), n}, nil
}

func outOfMemory(detail string) error {
	return fmt.Errorf("%w: %s: lower BatchTokens (the flag -batch-tokens), or take a smaller model", device.ErrOutOfMemory, detail)
}

// translateError turns the driver's out-of-memory error into ours. A launch can give
// one too, since the driver loads a kernel at its first launch.
func translateError(err error) error {
	if errors.Is(err, cu.OutOfMemory) {
		return outOfMemory("the driver has no room")
	}
	return err
}

// release frees the memory, after the kernels that may use it have finished.
func (b *buffer) release() {
	if b.start != 0 {
		_ = cu.MemFree(cu.DevicePtr(b.start)) // fails only on a broken GPU, which other calls report
	}
	*b = buffer{}
}

// Alloc returns n zeros.
func (d *Device) Alloc(n int) (device.Buffer, error) {
	var b buffer
	err := d.try(func(q *queue) {
		if b, q.err = allocate(n); q.err == nil {
			d.buffers++
			q.clear(b.start, n)
		}
	})
	if err != nil {
		return nil, err
	}
	return &b, nil
}

// Share returns a copy of values.
func (d *Device) Share(values []float32) (device.Buffer, error) { return upload(d, values) }

func upload[T any](d *Device, values []T) (device.Buffer, error) {
	b, err := d.Alloc(ceilDiv(size(values), 4))
	if err != nil {
		return nil, err
	}
	return b, write(d, b, values)
}

// Free releases a buffer. A later use of it panics.
func (d *Device) Free(b device.Buffer) {
	_ = d.call(func() error { // a broken GPU has nothing to give back
		if b, ok := b.(*buffer); ok && b.start != 0 {
			b.release()
			d.buffers--
		}
		for i := 0; i < len(d.scratch) && d.buffers == 0; i++ {
			d.scratch[i].release()
		}
		return nil
	})
}

// take returns scratch memory for the rest of the op, with whatever an earlier op left there.
func (q *queue) take(n int) pointer {
	if q.scratchTaken == len(q.scratch) {
		q.scratch = append(q.scratch, buffer{})
	}
	b := &q.scratch[q.scratchTaken]
	q.scratchTaken++
	if q.err == nil && b.n < n {
		b.release()
		*b, q.err = allocate(n + n/4) // batches vary, and growing waits for the GPU
	}
	return b.start
}

func (q *queue) zeros(n int) pointer {
	p := q.take(n)
	q.clear(p, n)
	return p
}

func (q *queue) clear(p pointer, n int) {
	q.do("clearing", func() error { return cu.MemsetD32(cu.DevicePtr(p), 0, int64(n)) })
}

// size is the number of bytes in values.
func size[T any](values []T) int { return len(values) * int(unsafe.Sizeof(*new(T))) }

func copyToDevice[T any](q *queue, dst pointer, values []T) {
	q.do("writing", func() error {
		return cu.MemcpyHtoD(cu.DevicePtr(dst), unsafe.Pointer(unsafe.SliceData(values)), int64(size(values)))
	})
}

// copyToHost waits for the queued kernels, and so also reports their faults.
func copyToHost[T any](q *queue, values []T, src pointer) {
	q.do("reading", func() error {
		return cu.MemcpyDtoH(unsafe.Pointer(unsafe.SliceData(values)), cu.DevicePtr(src), int64(size(values)))
	})
}

// checkedAddress returns a buffer's address, and panics if the buffer is smaller than bytes.
func checkedAddress(b device.Buffer, bytes int) pointer {
	if bytes > 4*b.Len() {
		panic(fmt.Sprintf("%d bytes do not fit in %d values", bytes, b.Len()))
	}
	return addressOf(b)
}

func write[T any](d *Device, dst device.Buffer, values []T) error {
	return d.try(func(q *queue) { copyToDevice(q, checkedAddress(dst, size(values)), values) })
}

// Write copies values to the start of dst.
func (d *Device) Write(dst device.Buffer, values []float32) error { return write(d, dst, values) }

// WriteInts copies values to the start of dst.
func (d *Device) WriteInts(dst device.Buffer, values []int32) error { return write(d, dst, values) }

// Read fills values from the start of src.
func (d *Device) Read(values []float32, src device.Buffer) error {
	return d.try(func(q *queue) { copyToHost(q, values, checkedAddress(src, size(values))) })
}

// Copy copies src to the start of dst.
func (d *Device) Copy(dst, src device.Buffer) {
	d.enqueue(func(q *queue) {
		bytes := 4 * src.Len()
		q.do("copying", func() error {
			return cu.MemcpyDtoD(cu.DevicePtr(checkedAddress(dst, bytes)), cu.DevicePtr(addressOf(src)), int64(bytes))
		})
	})
}

// WeightLen is that of the row-major matrix, which cuBLAS takes as it is.
func (d *Device) WeightLen(out, in int) int { return out * in }

// WriteWeight is [Device.Write].
func (d *Device) WriteWeight(dst device.Buffer, values []float32, _, _ int) error {
	return d.Write(dst, values)
}

// ReadWeight is [Device.Read].
func (d *Device) ReadWeight(values []float32, src device.Buffer, _, _ int) error {
	return d.Read(values, src)
}
