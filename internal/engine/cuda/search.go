//go:build gpu

package cuda

import (
	"fmt"
	"slices"

	"github.com/medspan/medspan/internal/engine/device"
)

var _ device.Searcher = (*Device)(nil)

type vectors struct {
	device         *Device
	values, scales device.Buffer
	depth          int
}

// Keep copies an index's vectors to the GPU.
func (d *Device) Keep(values []int8, scales []float32) (_ device.Vectors, err error) {
	v := &vectors{device: d, depth: len(values) / max(len(scales), 1)}
	if v.values, err = upload(d, values); err == nil {
		v.scales, err = upload(d, scales)
	}
	if err != nil {
		v.Free()
		return nil, fmt.Errorf("copying the linker's %d MB of vectors to the GPU: %w", len(values)>>20, err)
	}
	return v, nil
}

func (v *vectors) Dots(scores []float32, queries [][]int16, start, end int) error {
	rows, cols, packed := len(queries), end-start, slices.Concat(queries...)
	return v.device.try(func(q *queue) {
		result, words := q.take(rows*cols), q.take(ceilDiv(len(packed), 2))
		copyToDevice(q, words, packed)
		q.launch("quantizedDots", grid{ceilDiv(cols, tileRows), ceilDiv(rows, tileRows), 1, tileThreads},
			result, words, addressOf(v.values)+pointer(start*v.depth), addressOf(v.scales).plus(start), rows, cols, v.depth)
		copyToHost(q, scores[:rows*cols], result)
	})
}

func (v *vectors) Free() {
	v.device.Free(v.values)
	v.device.Free(v.scales)
}
