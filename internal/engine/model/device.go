package model

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/engine/cpu"
	"github.com/medspan/medspan/internal/engine/cuda"
	"github.com/medspan/medspan/internal/engine/device"
)

// Precision says how exact the matrix products are.
type Precision int

// The package transformer explains these, and has them in the same order.
const (
	Float32 Precision = iota
	TF32
	Int8
)

// Options say where and how a model runs, and who hears of its download.
type Options struct {
	Device      string
	Precision   Precision
	BatchTokens int
	Threads     int
	Progress    func(medspan.Progress)
}

// maxBatchTokens keeps the rows of all heads within the 32 bits that the kernels count in.
const maxBatchTokens = 1 << 20

func (o Options) openDevice() (device.Device, error) {
	kind, number, numbered := strings.Cut(strings.ToLower(o.Device), ":")
	ordinal, err := strconv.ParseUint(number, 10, 16)
	switch onCPU := o.Device == "" || kind == "cpu" && !numbered; {
	case o.Threads < 0:
		return nil, fmt.Errorf("the number of threads is %d, and cannot be negative", o.Threads)
	case o.Precision < Float32 || o.Precision > Int8:
		return nil, fmt.Errorf("unknown precision %d", o.Precision)
	case o.BatchTokens < 0 || o.BatchTokens > maxBatchTokens:
		return nil, fmt.Errorf("BatchTokens is %d, and must be from 0 to %d", o.BatchTokens, maxBatchTokens)
	case onCPU && o.BatchTokens > 0:
		return nil, fmt.Errorf("%w: BatchTokens is a setting for a GPU", errors.ErrUnsupported)
	case onCPU:
		return o.openCPU()
	case kind != "cuda" || numbered && err != nil:
		return nil, fmt.Errorf("unknown device %q: use cpu, cuda, or cuda:N for GPU number N", o.Device)
	case o.Precision == Int8:
		return nil, fmt.Errorf("%w: int8 runs on the CPU, and not on a GPU", errors.ErrUnsupported)
	}
	return cuda.Open(cuda.Config{Ordinal: int(ordinal), TF32: o.Precision == TF32, BatchRows: o.BatchTokens})
}

// checkExact refuses some use of a model whose weights were rounded as it was loaded.
func (m *Model) checkExact(use string) error {
	if _, rounded := m.device.(cpu.Int8); rounded {
		return fmt.Errorf("%w: a model that was loaded in int8 cannot be %s: load it in float32", errors.ErrUnsupported, use)
	}
	return nil
}

func (o Options) openCPU() (device.Device, error) {
	switch o.Precision {
	case Int8:
		return cpu.Int8{Device: cpu.New(o.Threads)}, nil
	case TF32:
		return nil, fmt.Errorf("%w: the CPU computes in float32 or int8, and TF32 needs a GPU", errors.ErrUnsupported)
	}
	return cpu.New(o.Threads), nil
}
