package nearest

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// Small integers make the products exact, and ties frequent.
func integers(random *rand.Rand, n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(random.IntN(7) - 3)
	}
	return values
}

func dot(x, y []float32) (sum float32) {
	for i := range x {
		sum += x[i] * y[i]
	}
	return sum
}

func bySorting(vectors []float32, groups func(int) []uint32, query []float32, k int) (hits []Hit) {
	for i, vector := range slices.Collect(slices.Chunk(vectors, len(query))) {
		for _, group := range groups(i) {
			hits = append(hits, Hit{i, int(group), dot(vector, query)})
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	seen := map[int]bool{}
	return slices.DeleteFunc(hits, func(h Hit) bool {
		drop := seen[h.Group] || len(seen) >= k
		seen[h.Group] = true
		return drop
	})
}

func TestSearchEqualsSorting(t *testing.T) {
	const dimension = 11
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct{ items, groups, queries, k int }{
		{1, 1, 1, 1}, {50, 3, 5, 10}, {100, 20, queryBlock + 3, 4}, {3*itemBlock + 7, 40, 9, 5}, {2 * itemBlock, 0, 3, 7}, {10, 5, 0, 1}, {0, 0, 2, 1},
	} {
		vectors, queries := integers(random, c.items*dimension), integers(random, c.queries*dimension)
		search := Search{Queries: c.queries, Items: c.items, Score: Dots(queries, vectors, dimension), K: c.k, Threads: 3}
		groups := func(item int) []uint32 { return []uint32{uint32(item)} }
		if c.groups > 0 {
			groups = func(item int) []uint32 {
				return []uint32{uint32(item * 7 % c.groups), uint32(item % c.groups)}[:1+item%2]
			}
			search.Groups = groups
		}
		got, err := search.Run(t.Context())
		if err != nil || len(got) != c.queries {
			t.Fatalf("%+v: %d results, %v", c, len(got), err)
		}
		for i := range got {
			if want := bySorting(vectors, groups, queries[i*dimension:][:dimension], c.k); !slices.Equal(got[i], want) {
				t.Fatalf("%+v: query %d finds %v, want %v", c, i, got[i], want)
			}
		}
	}
}

func TestSearchStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	calls := 0
	search := Search{Queries: 1, Items: 9 * itemBlock, K: 1, Threads: 1, Score: func([]float32, Range, Range) { calls++; cancel() }}
	if _, err := search.Run(ctx); !errors.Is(err, context.Canceled) || calls != 1 {
		t.Errorf("%v after %d blocks", err, calls)
	}
}

func unitVectors(random *rand.Rand, n, dimension int) [][]float32 {
	vectors := make([][]float32, n)
	for i := range vectors {
		v := make([]float32, dimension)
		for j := range v {
			v[j] = float32(random.NormFloat64())
		}
		length := float32(math.Sqrt(float64(dot(v, v))))
		for j := range v {
			v[j] /= length
		}
		vectors[i] = v
	}
	return vectors
}

func TestQuantizedCosinesAreClose(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, dimension := range []int{100, 768} {
		vectors, x := unitVectors(random, 135, dimension), Quantized{Dimension: dimension}
		for _, v := range vectors {
			x.Add(v)
		}
		queries, scores := append(unitVectors(random, 3, dimension), vectors[7]), make([]float32, 3*130)
		x.Cosines(queries, 0.5)(scores, Range{1, 4}, Range{5, 135})
		for i, got := range scores {
			if want := dot(queries[1+i/130], vectors[5+i%130]); !(math.Abs(float64(2*got-want)) < 3e-3) {
				t.Fatalf("%d dimensions: score %d is %v, want %v", dimension, i, got, want)
			}
		}
	}
}
