package nearest

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/medspan/medspan/internal/cpu"
)

// Small integers make the products exact, and ties frequent.
func integerVectors(random *rand.Rand, n, dimension int) [][]float32 {
	vectors := make([][]float32, n)
	for i := range vectors {
		for range dimension {
			vectors[i] = append(vectors[i], float32(random.IntN(7)-3))
		}
	}
	return vectors
}

func bySorting(vectors [][]float32, groups []int, query []float32, k int) []Hit {
	hits := make([]Hit, len(vectors))
	for i, vector := range vectors {
		hits[i].Vector = i
		for j := range vector {
			hits[i].Score += vector[j] * query[j]
		}
	}
	slices.SortFunc(hits, func(a, b Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.Vector-b.Vector) })
	seen := map[int]bool{}
	return slices.DeleteFunc(hits, func(h Hit) bool {
		drop := seen[groups[h.Vector]] || len(seen) >= k
		seen[groups[h.Vector]] = true
		return drop
	})
}

func TestSearchEqualsSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct{ vectors, groups, queries, k int }{
		{1, 1, 1, 1}, {50, 3, 5, 10}, {100, 20, queryBlock + 3, 4}, {2*vectorBlock + 7, 40, 9, 5}, {10, 5, 0, 1},
	} {
		vectors, queries, groups := integerVectors(random, c.vectors, 11), integerVectors(random, c.queries, 11), make([]int, c.vectors)
		for i := range groups {
			groups[i] = random.IntN(c.groups)
		}
		index, third := New(cpu.New(2), 11), c.vectors/3
		defer index.Close()
		if err := cmp.Or(index.Add(vectors[:third], groups[:third]), index.Add(vectors[third:], groups[third:])); err != nil {
			t.Fatal(err)
		}
		got, err := index.Search(t.Context(), queries, c.k)
		if err != nil || len(got) != len(queries) {
			t.Fatalf("%+v: %d results, %v", c, len(got), err)
		}
		for i, query := range queries {
			if want := bySorting(vectors, groups, query, c.k); !slices.Equal(got[i], want) {
				t.Fatalf("%+v: query %d finds %v, want %v", c, i, got[i], want)
			}
		}
	}
}
