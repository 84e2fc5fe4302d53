// Package cuda is the device that runs on an NVIDIA GPU. It needs cgo and the
// build tag gpu, without which it links nothing of CUDA's.
//
// gorgonia.org/cu gives the context, the memory and the launches, and cuBLAS the
// matrix products. The other kernels are ours, in the .cu files beside the Go
// files that launch them. All work goes through the GPU's default stream, in
// order, and only a read waits for it.
package cuda

//go:generate go run -tags nvrtc ./generate kernels.cu kernels.ptx

// Config picks a GPU, and says how to use it.
type Config struct {
	Ordinal int
	TF32    bool
	// BatchRows is what [device.Device.BatchRows] returns. 0 means the default.
	BatchRows int
}
