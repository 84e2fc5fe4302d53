package embed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func cosine(a, b []float32) float64 {
	var ab, aa, bb float64
	for i := range a {
		x, y := float64(a[i]), float64(b[i])
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	return ab / math.Sqrt(aa*bb)
}

func randomVectors(words, dimension int) *Vectors {
	random, v := rand.New(rand.NewPCG(1, 2)), &Vectors{values: matrix{cols: dimension}}
	for i := range words {
		v.words = append(v.words, fmt.Sprint("w", i))
		for row, j := v.values.add(), 0; j < dimension; j++ {
			row[j] = (random.Float32() - 0.5) * float32(1+i%7)
		}
	}
	v.indexWords()
	v.computeScales()
	return v
}

// The sizes cross the blocks of the matrix, and the search's blocks of items and of queries.
func TestNeighborsEqualAFullSort(t *testing.T) {
	v := randomVectors(9000, 100)
	queries := v.words[v.Len()-140:]
	lists, err := v.Neighbors(t.Context(), 7, queries...)
	fixture.Check(t, err)
	for i := 0; i < len(queries); i += 13 {
		var all []medspan.Neighbor
		for word := range v.Words() {
			all = append(all, medspan.Neighbor{Word: word, Cosine: cosine(v.Vector(word), v.Vector(queries[i]))})
		}
		slices.SortFunc(all, func(a, b medspan.Neighbor) int { return cmp.Compare(b.Cosine, a.Cosine) })
		if !slices.EqualFunc(lists[i], all[1:8], func(a, b medspan.Neighbor) bool { return a.Word == b.Word && math.Abs(a.Cosine-b.Cosine) < 1e-6 }) {
			t.Fatalf("%s is near %v, want %v", queries[i], lists[i], all[1:8])
		}
	}
}

func TestNeighborsOfOddWords(t *testing.T) {
	v := read(t, "zero 0 0\ntwin 2 0\na 1 0\nopposite -1 0\n")
	for k, want := range map[int]string{1: "[[] [{twin 1}] [] [{twin -1}]]", math.MaxInt: "[[] [{twin 1} {opposite -1}] [] [{twin -1} {a -1}]]"} {
		if lists, err := v.Neighbors(t.Context(), k, "unknown", "a", "zero", "opposite"); err != nil || fmt.Sprint(lists) != want {
			t.Errorf("%d neighbours: got %v, %v", k, lists, err)
		}
	}
	if _, err := v.Neighbors(t.Context(), 0, "a"); err == nil {
		t.Error("0 neighbours passed")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := v.Neighbors(ctx, 1, "a"); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled search: got %v", err)
	}
}

func TestNGramsGiveAnUnknownWordNeighbors(t *testing.T) {
	v := train(t, topical(topics), small(FastTextRecipe()))
	lists, err := v.Neighbors(t.Context(), 1, "glaucomas", "ж")
	fixture.Check(t, err)
	if !slices.Contains(topics[2], lists[0][0].Word) || lists[1] != nil || v.Vector("ж") != nil {
		t.Errorf("got %v", lists)
	}
}
