// Package nearest finds the vectors with the highest dot product, exactly.
package nearest

import (
	"context"
	"errors"
	"slices"

	"github.com/medspan/medspan/internal/device"
)

// A search is a product of queryBlock queries with vectorBlock vectors at a time.
const (
	queryBlock  = 256
	vectorBlock = 4096
)

// An Index holds vectors on a device. Searches may run concurrently, but not
// beside Add or Close.
type Index struct {
	device    device.Device
	dimension int
	blocks    []block
	// groups has an entry for each vector.
	groups []int
}

// A block is some vectors, as the weight of a linear layer.
type block struct {
	weight      device.Buffer
	first, size int
}

// A Hit is a vector that a search found, by its place in the order of adding.
type Hit struct {
	Vector int
	Score  float32
}

// New returns an empty index.
func New(d device.Device, dimension int) *Index { return &Index{device: d, dimension: dimension} }

// Add copies vectors into the index, each with its group. A search returns only
// the best vector of a group, such as the best name of a concept.
func (x *Index) Add(vectors [][]float32, groups []int) error {
	for start := 0; start < len(vectors); start += vectorBlock {
		end := min(start+vectorBlock, len(vectors))
		weight, err := x.device.Alloc(x.device.WeightLen(end-start, x.dimension))
		if err != nil {
			return err
		}
		x.blocks = append(x.blocks, block{weight, len(x.groups), end - start})
		x.groups = append(x.groups, groups[start:end]...)
		if err := x.device.WriteWeight(weight, slices.Concat(vectors[start:end]...), end-start, x.dimension); err != nil {
			return err
		}
	}
	return nil
}

// Close frees the vectors.
func (x *Index) Close() {
	for _, b := range x.blocks {
		x.device.Free(b.weight)
	}
	x.blocks, x.groups = nil, nil
}

// Search returns each query's hits in the k best groups, best first. Among equal
// scores the vector that was added first wins.
func (x *Index) Search(ctx context.Context, queries [][]float32, k int) ([][]Hit, error) {
	most := min(len(queries), queryBlock)
	in, errIn := x.device.Alloc(most * x.dimension)
	out, errOut := x.device.Alloc(most * vectorBlock)
	bias, errBias := x.device.Alloc(vectorBlock)
	defer func() {
		for _, b := range []device.Buffer{in, out, bias} {
			x.device.Free(b)
		}
	}()
	if err := errors.Join(errIn, errOut, errBias); err != nil {
		return nil, err
	}

	hits, scores := make([][]Hit, len(queries)), make([]float32, most*min(len(x.groups), vectorBlock))
	for start := 0; start < len(queries); start += queryBlock {
		rows := min(queryBlock, len(queries)-start)
		if err := x.device.Write(in, slices.Concat(queries[start:start+rows]...)); err != nil {
			return nil, err
		}
		for _, b := range x.blocks {
			x.device.Linear(out, device.Linear{X: in, Weight: b.weight, Bias: bias, Rows: rows, In: x.dimension, Out: b.size})
			if err := errors.Join(ctx.Err(), x.device.Read(scores[:rows*b.size], out)); err != nil {
				return nil, err
			}
			for r := range rows {
				hits[start+r] = x.keepBest(hits[start+r], k, scores[r*b.size:(r+1)*b.size], b.first)
			}
		}
	}
	return hits, nil
}

// keepBest merges the scores of the vectors from first on into sorted hits.
func (x *Index) keepBest(hits []Hit, k int, scores []float32, first int) []Hit {
	for i, score := range scores {
		if len(hits) == k && score <= hits[k-1].Score {
			continue
		}
		group := x.groups[first+i]
		if rival := slices.IndexFunc(hits, func(h Hit) bool { return x.groups[h.Vector] == group }); rival >= 0 {
			if score <= hits[rival].Score {
				continue
			}
			hits = slices.Delete(hits, rival, rival+1)
		}
		place := len(hits)
		for place > 0 && hits[place-1].Score < score {
			place--
		}
		hits = slices.Insert(hits[:min(len(hits), k-1)], place, Hit{first + i, score})
	}
	return hits
}
