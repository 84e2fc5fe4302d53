package ner

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/text/tags"
)

func TestViterbiFindsTheBestValidSequence(t *testing.T) {
	set, err := newTagset(iob2([]string{"X", "Y"}, PlainHead), bySentence)
	fixture.Check(t, err)
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		rows := make([][]float32, 1+random.IntN(4))
		for i := range rows {
			for range set.names {
				rows[i] = append(rows[i], float32(random.NormFloat64()))
			}
		}
		var want []int
		best := math.Inf(-1)
		for code := range int(math.Pow(5, float64(len(rows)))) {
			var path []int
			var names []string
			sum := 0.0
			for _, row := range rows {
				path, names, sum = append(path, code%5), append(names, set.names[code%5]), sum+float64(row[code%5])
				code /= 5
			}
			chunks, _ := tags.Decode(names)
			if sum > best && slices.Equal(tags.Encode(chunks, len(names), tags.IOB2), names) {
				best, want = sum, path
			}
		}
		if got := newDecoder(set, nil).scorers[0].Best(rows); !slices.Equal(got, want) {
			t.Fatalf("%v gives %v, want %v", rows, got, want)
		}
	}
}

func TestDecode(t *testing.T) {
	logs := func(probabilities ...float64) (logits []float32) {
		for _, p := range probabilities {
			logits = append(logits, float32(3+math.Log(p)))
		}
		return logits
	}
	// Word by word, the likeliest tags are O and I-X.
	logits := logs(0.5, 0.4, 0.1, 0.1, 0.1, 0.8)
	for s, want := range map[settings]string{bySentence: "0-2 X 0.60", externalSettings: "1-2 X 0.80"} {
		set, err := newTagset(iob2([]string{"X"}, PlainHead), s)
		fixture.Check(t, err)
		chunks := newDecoder(set, nil).decode(logits)
		if c := chunks[0]; len(chunks) != 1 || fmt.Sprintf("%d-%d %s %.2f", c.Start, c.End, c.Label, c.score) != want {
			t.Errorf("%s: got %v, want %s", s.Scheme, chunks, want)
		}
	}
}
