// Package offheap allocates memory outside the Go heap. On the heap, a model or an
// index would let as much garbage again pile up, and would outlive Close.
package offheap

import (
	"runtime"

	"github.com/edsrzf/mmap-go"
)

// A Use says how much of some memory will be touched.
type Use int

const (
	// Dense memory gets huge pages, which spare most faults and address translations.
	Dense Use = iota
	// Sparse memory gets small pages, so that little more than what is touched takes room.
	Sparse
)

// Alloc returns some zeros, which cost nothing until they are touched. They must
// not be used after free, which may be repeated.
func Alloc(size int, use Use) (memory []byte, free func(), err error) {
	if size == 0 {
		return nil, func() {}, nil
	}
	private := mmap.COPY
	if runtime.GOOS == "windows" {
		private = mmap.RDWR // there, COPY would reserve the size twice
	}
	region, err := mmap.MapRegion(nil, size, private, mmap.ANON, 0)
	if err != nil {
		return nil, nil, err
	}
	advise(region, use)
	return region, func() { _ = region.Unmap() }, nil // it fails only when it is repeated
}
