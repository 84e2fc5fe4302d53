package confidence

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/medspan/medspan/internal/text/meaning"
)

func TestFitFindsTheWeightsThatMadeTheCases(t *testing.T) {
	truth, random := Model{"near": -3, "trigrams": 5}, rand.New(rand.NewPCG(1, 1))
	cases := make([]Case, 4000)
	for i := range cases {
		c := Case{Mention: "dolor torácico", Weight: 1}
		for range 3 {
			c.Candidates = append(c.Candidates, Candidate{Trigrams: random.Float64(), Terms: 1, Repeats: 1, Share: 1})
		}
		draw := random.Float64()
		for j, chance := range truth.Judge(c) {
			c.Candidates[j].Right = draw >= 0 && draw < chance
			draw -= chance
		}
		cases[i] = c
	}
	fitted := Model{}.Fit(cases, 0.1)
	for _, c := range cases[:100] {
		if got, want := fitted.Judge(c)[0], truth.Judge(c)[0]; math.Abs(got-want) > 0.04 {
			t.Fatalf("the chance is %v, want %v, with %v", got, want, fitted.Rounded())
		}
	}
}

func TestNoWeightsOverruleTheLimits(t *testing.T) {
	full := meaning.Remainder{Covered: 1}
	for name, comparison := range map[string]meaning.Comparison{
		"contradiction": {Contradiction: true, Mention: full, Name: full},
		"narrower":      {Mention: full, Name: meaning.Remainder{Covered: 0.9, Required: 1}},
	} {
		c := Case{Candidates: []Candidate{{Comparison: comparison, Terms: 1, Repeats: 1, Share: 1}}}
		if chance := (Model{"near": 20}).Judge(c)[0]; !(chance < Enough) {
			t.Errorf("%s: the chance is %v", name, chance)
		}
	}
}

func TestTheShippedWeightsAreThoseOfTheFeatures(t *testing.T) {
	for _, model := range []Model{Shipped().Lexical, Shipped().Dense} {
		for name := range model {
			if !slices.Contains(featureNames, name) {
				t.Errorf("%q is no feature: fit the weights again", name)
			}
		}
	}
}
