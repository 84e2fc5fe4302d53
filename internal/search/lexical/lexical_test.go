package lexical

import (
	"math"
	"testing"

	"github.com/medspan/medspan/internal/search/nearest"
)

func TestCosinesMatchScikitLearn(t *testing.T) {
	// From TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), strip_accents="unicode").
	x := New([]string{"tos", "tos seca y tos", "náusea", "dolor de oído", "dolor"})
	for query, want := range map[string][]float64{
		"tos seca":             {0.572749, 0.905272, 0, 0, 0},
		"nausea y dolor dolor": {0, 0.0624446, 0.547472, 0.478226, 0.806424},
		"oido":                 {0, 0, 0, 0.657433, 0},
	} {
		scores := make([]float32, 5)
		x.Add(scores[:2], x.Query(query), nearest.Range{End: 2}, 0.5)
		x.Add(scores[2:], x.Query(query), nearest.Range{Start: 2, End: 5}, 0.5)
		for i, score := range scores {
			if math.Abs(2*float64(score)-want[i]) > 1e-5 {
				t.Errorf("%q: half the scores are %v, want all of %v", query, scores, want)
				break
			}
		}
	}
}

func TestVowelMarksAreNoAccents(t *testing.T) {
	if got := string(WithoutAccents("náusea बुखार")); got != "nausea बुखार" {
		t.Errorf("got %q", got)
	}
}
