package embed

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestNegativesFollowTheNoise(t *testing.T) {
	const draws = 1 << 20
	from, random := newNoise([]int64{625, 81, 16, 1, 81}, 0.75), rand.NewPCG(1, 2)
	var n negativeSampler
	n.reset(from, random)
	var seen [5]float64
	for range draws {
		seen[n.next(from, random)]++
	}
	for i, weight := range []float64{125, 27, 8, 1, 27} {
		if want := draws * weight / 188; math.Abs(seen[i]-want) > 4*math.Sqrt(negativeUses*want) {
			t.Errorf("word %d was drawn %v times, want about %.0f", i, seen[i], want)
		}
	}
}

func TestSubsampling(t *testing.T) {
	recipe := small(Word2VecRecipe())
	words := &vocabulary{index: map[string]int32{"de": 0, "tos": 1}}
	// "de" is 100 times over the threshold, so √0.01 + 0.01 of it stays.
	w := &worker{model: &model{vocabulary: words, recipe: recipe, keep: keepProbabilities([]int64{900, 9, 91}, 0.009)}}
	w.random.Seed(1, 2)
	if kept := len(w.sample(strings.Fields(strings.Repeat("de tos x ", 10_000)))); math.Abs(float64(kept-11_100)) > 120 {
		t.Errorf("kept %d words", kept)
	}
}
