//go:build !unix

package cpu

func allocOffHeap(n int) (*buffer, error) { return &buffer{values: make([]float32, n)}, nil }
