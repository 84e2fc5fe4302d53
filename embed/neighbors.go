package embed

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/search/nearest"
)

// Neighbors returns each word's k nearest other words by cosine, best first.
// A word that has no vector, or one of zeros, gets none. The search is exact
// and uses all cores. It reads every vector, so ask for many words in one call.
func (v *Vectors) Neighbors(ctx context.Context, k int, words ...string) ([][]medspan.Neighbor, error) {
	if k < 1 {
		return nil, fmt.Errorf("the number of neighbours is %d, and must be at least 1", k)
	}
	var queries []float32
	var asked []int // each query's place in words
	for i, word := range words {
		vector := v.Vector(word)
		if scale := inverseLength(vector); scale > 0 {
			for _, x := range vector {
				queries = append(queries, x*scale)
			}
			asked = append(asked, i)
		}
	}
	k = min(k, v.Len())
	hits, err := nearest.Search{Queries: len(asked), Items: v.Len(), K: k + 1, Score: v.cosines(queries)}.Run(ctx)
	if err != nil {
		return nil, err
	}
	neighbors := make([][]medspan.Neighbor, len(words))
	for query, i := range asked {
		for _, hit := range hits[query] {
			if word := v.words[hit.Item]; word != words[i] && v.scales[hit.Item] > 0 && len(neighbors[i]) < k {
				neighbors[i] = append(neighbors[i], medspan.Neighbor{Word: word, Cosine: max(-1, min(1, float64(hit.Score)))})
			}
		}
	}
	return neighbors, nil
}

var dotBuffers = sync.Pool{New: func() any { return new([]float32) }}

// cosines scores the vocabulary against queries of length 1, block by block.
func (v *Vectors) cosines(queries []float32) nearest.Scorer {
	return func(scores []float32, q, items nearest.Range) {
		buffer := dotBuffers.Get().(*[]float32)
		defer dotBuffers.Put(buffer)
		*buffer = slices.Grow((*buffer)[:0], len(scores))
		for start, size := items.Start, v.values.blockRows(); start < items.End; {
			rows := nearest.Range{Start: start % size, End: min(size, start%size+items.End-start)}
			dots := (*buffer)[:q.Len()*rows.Len()]
			nearest.Dots(queries, v.values.blocks[start/size], v.Dimension())(dots, q, rows)
			for i := range q.Len() {
				scaleToCosines(scores[i*items.Len()+start-items.Start:], dots[i*rows.Len():], v.scales[start:][:rows.Len()])
			}
			start += rows.Len()
		}
	}
}

// scaleToCosines turns dot products into cosines. A vector of zeros has none, and ranks last.
func scaleToCosines(cosines, dots, scales []float32) {
	for i, scale := range scales {
		cosines[i] = dots[i] * scale
		if scale == 0 {
			cosines[i] = -math.MaxFloat32
		}
	}
}
