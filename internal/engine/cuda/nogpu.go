//go:build !gpu

package cuda

import (
	"errors"
	"fmt"

	"github.com/medspan/medspan/internal/engine/device"
)

// Open says how to build a program that can use a GPU.
func Open(Config) (device.Device, error) {
	return nil, fmt.Errorf("%w: this program was built without CUDA: build it with `go build -tags gpu`, as docs/gpu.md shows", errors.ErrUnsupported)
}
