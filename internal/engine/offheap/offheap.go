// Package offheap allocates memory outside the Go heap. On the heap, a large model
// or index would let the collector pile up as much garbage as its own size, and
// Close could not free it.
package offheap

import (
	"runtime"

	"github.com/edsrzf/mmap-go"
)

// A Use says how much of some memory will be touched.
type Use int

const (
	// Dense memory gets huge pages, which avoid most page faults and TLB misses.
	Dense Use = iota
	// Sparse memory gets small pages, so that little more than what is touched is resident.
	Sparse
)

// Alloc returns zeroed memory, which costs nothing until it is touched. It must not
// be used after free. Calling free again does nothing.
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
