//go:build gpu

package cuda

import (
	_ "embed"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"gorgonia.org/cu"

	"github.com/medspan/medspan/internal/engine/device"
)

//go:embed kernels.ptx
var ptx string

// A gpu is what all models on one card share, until the process ends.
type gpu struct {
	context cu.CUContext
	memory  int64
	// capability is 90 for compute capability 9.0.
	capability int

	mu      sync.Mutex
	module  cu.Module
	kernels map[string]cu.Function
	blas    *blas
	// buffers counts those in use. When none is, the scratch memory is freed too.
	buffers int
	scratch []buffer
	// failure is the first error of a queued call. CUDA does not recover from those.
	failure error
}

var (
	opening sync.Mutex
	opened  = map[int]*gpu{}
)

// Device implements [device.Device].
type Device struct {
	*gpu
	config Config
}

// Open returns a GPU.
func Open(cfg Config) (device.Device, error) {
	opening.Lock()
	defer opening.Unlock()
	if opened[cfg.Ordinal] == nil {
		g, err := open(cfg.Ordinal)
		if err != nil {
			return nil, fmt.Errorf("opening GPU %d: %w", cfg.Ordinal, translateError(err))
		}
		opened[cfg.Ordinal] = g
	}
	g := opened[cfg.Ordinal]
	if cfg.TF32 && g.capability < 80 {
		return nil, fmt.Errorf("%w: TF32 needs compute capability 8.0, and GPU %d has %.1f", errors.ErrUnsupported, cfg.Ordinal, float64(g.capability)/10)
	}
	return &Device{g, cfg}, nil
}

func open(ordinal int) (*gpu, error) {
	if count, err := cu.NumDevices(); err != nil || ordinal >= count {
		return nil, errors.Join(err, fmt.Errorf("there are %d, numbered from 0", count))
	}
	card, err := cu.GetDevice(ordinal)
	if err != nil {
		return nil, err
	}
	major, minor, err := card.ComputeCapability()
	if err != nil {
		return nil, err
	}
	g := &gpu{capability: 10*major + minor, kernels: map[string]cu.Function{}}
	if g.memory, err = card.TotalMem(); err != nil {
		return nil, err
	}
	if g.context, err = card.RetainPrimaryCtx(); err != nil {
		return nil, err
	}
	err = g.call(func() (err error) {
		if g.module, err = cu.LoadData(ptx); err != nil {
			return fmt.Errorf("loading the kernels, which need a driver for CUDA 12.1 or later: %w", err)
		}
		g.blas, err = openBLAS(g.capability)
		return err
	})
	if err != nil {
		return nil, errors.Join(err, card.ReleasePrimaryCtx())
	}
	return g, nil
}

// call runs work with the GPU locked and its context current. A context is bound to
// a thread, so the goroutine is pinned to one meanwhile.
func (g *gpu) call(work func() error) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if g.failure != nil {
		return g.failure
	}
	if err := cu.SetCurrentContext(g.context); err != nil {
		return err
	}
	return work()
}

// Streams is 1: a batch fills the GPU.
func (d *Device) Streams() int { return 1 }

// BatchRows grow with the card's memory. At these sizes, the activations of training
// BERT-base take up to a third of it.
func (d *Device) BatchRows() (inference, training int) {
	if rows := d.config.BatchRows; rows > 0 {
		return rows, rows
	}
	const enough = 16 << 10
	rows := min(int(d.memory>>20), enough)
	return rows, rows / 2
}
