package index

import (
	"sync"

	"github.com/medspan/medspan/internal/engine/device"
	"github.com/medspan/medspan/internal/search/nearest"
)

// gpuCopy is the copy of an index's vectors on a GPU, made by the first search there.
type gpuCopy struct {
	mu      sync.Mutex
	vectors device.Vectors
}

func (r *gpuCopy) get(searcher device.Searcher, x nearest.Quantized) (_ device.Vectors, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.vectors == nil {
		r.vectors, err = searcher.Keep(x.Values, x.Scales)
	}
	return r.vectors, err
}

func (r *gpuCopy) free() {
	if r.vectors != nil {
		r.vectors.Free()
	}
}

// cosines scores the names by their vectors. A device's failure goes to fail.
func (x *Index) cosines(s Search, fail func(error)) nearest.Scorer {
	searcher, onGPU := s.Device.(device.Searcher)
	switch {
	case s.DenseWeight == 0:
		return func(scores []float32, _, _ nearest.Range) { clear(scores) }
	case !onGPU:
		return x.Vectors.Cosines(s.Vectors, s.DenseWeight)
	}
	queries := nearest.QuantizeQueries(s.Vectors, s.DenseWeight)
	return func(scores []float32, q, names nearest.Range) {
		vectors, err := x.gpuCopy.get(searcher, x.Vectors)
		if err == nil {
			err = vectors.Dots(scores, queries[q.Start:q.End], names.Start, names.End)
		}
		if err != nil {
			fail(err)
		}
	}
}
