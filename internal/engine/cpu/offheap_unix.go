//go:build unix

package cpu

import (
	"unsafe"

	"github.com/medspan/medspan/internal/engine/offheap"
)

// allocOffHeap takes memory that costs nothing until it is touched, so a graph's
// unused capacity is free.
func allocOffHeap(n int) (*buffer, error) {
	memory, free, err := offheap.Alloc(4*n, offheap.Dense)
	if err != nil {
		return nil, err
	}
	return &buffer{values: unsafe.Slice((*float32)(unsafe.Pointer(&memory[0])), n), release: free}, nil
}
