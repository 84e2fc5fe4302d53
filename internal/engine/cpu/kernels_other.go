//go:build !amd64 && !arm64

package cpu

func fastest() kernels { return portable{} }
