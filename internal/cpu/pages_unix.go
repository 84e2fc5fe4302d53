//go:build unix

package cpu

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// allocPages takes memory from the system. On the Go heap, the weights would
// let as much garbage again pile up, and would outlive Close. Pages also cost
// nothing until they are touched, so a graph's unused capacity is free.
func allocPages(n int) (*buffer, error) {
	pages, err := unix.Mmap(-1, 0, 4*n, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		return nil, err
	}
	adviseHugePages(pages)
	return &buffer{
		values:  unsafe.Slice((*float32)(unsafe.Pointer(&pages[0])), n),
		release: func() { _ = unix.Munmap(pages) }, // fails only for a range that is not mapped
	}, nil
}
