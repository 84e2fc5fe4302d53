// Package conformance is the one suite that every device must pass: each op
// against the portable Go twin, and then the encoder against PyTorch's fixtures.
// With the build tag gpu it also runs on CUDA. -short leaves out what an
// emulator would take long over.
package conformance

import (
	"testing"

	"github.com/medspan/medspan/internal/engine/cpu"
	"github.com/medspan/medspan/internal/engine/device"
	"github.com/medspan/medspan/transformer"
)

// A subject is a device under test.
type subject struct {
	name string
	// config opens it for a model, and open opens it alone.
	config transformer.Config
	open   func() (device.Device, error)
	// tolerance is the relative error of an op.
	tolerance float64
}

var subjects = []subject{{"cpu", transformer.Config{Threads: 2}, func() (device.Device, error) { return cpu.New(2), nil }, 1e-5}}

func eachSubject(t *testing.T, test func(*testing.T, subject)) {
	for _, s := range subjects {
		t.Run(s.name, func(t *testing.T) { test(t, s) })
	}
}
