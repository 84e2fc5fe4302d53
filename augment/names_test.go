package augment

import (
	"slices"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func newNames(t *testing.T, terms []medspan.Term, vectors Vectors, recipe *Recipe) (lines []string, report *Report) {
	t.Helper()
	added, report, err := Names(t.Context(), terms, vectors, recipe)
	fixture.Check(t, err)
	for _, term := range added {
		lines = append(lines, term.Code+"||"+term.Name)
	}
	slices.Sort(lines)
	return lines, report
}

func TestNames(t *testing.T) {
	terms := termsOf(
		"A||Dolor de pie", "A||molestia de pie", "A||dolor de pie", "B||picor de pie",
		"C||l'abdomen gauche", "C||ventre",
		"D||dolor", "D||DOLOR", "NO_CODE||dolor", "NO_CODE||fiebre",
	)
	vectors := listed{"dolor": "molestia Dolor picor ardor", "de": "para", "abdomen": "thorax", "l'abdomen": "l'estomac", "gauche": "droit"}

	got, report := newNames(t, terms, vectors, nil)
	corpustest.Equal(t, got, []string{"A||Ardor de pie", "C||l'thorax gauche"})
	corpustest.Equal(t, report, &Report{
		Replacements: []Replacement{{"A", "", "Dolor de pie", "Dolor", "Ardor", 0.86}, {"C", "", "l'abdomen gauche", "abdomen", "thorax", 0.95}},
		Before:       Counts{Examples: 2, Unique: 4, Mentions: 4},
		After:        Counts{Examples: 6, Unique: 6, Mentions: 6},
	})

	got, _ = newNames(t, terms, vectors, recipeWith(published))
	corpustest.Equal(t, got, []string{"A||Dolor de pie", "A||ardor de pie", "A||picor de pie", "C||l'abdomen droit", "C||l'estomac gauche"})
}

func TestNamesDrawsThreeDifferentWords(t *testing.T) {
	terms, vectors := termsOf("A||aa bb cc dd aa", "A||zz"), listed{"aa": "ax ay", "bb": "bx by", "cc": "cx cy", "dd": "dx dy"}
	drawn := map[string]int{}
	for seed := range uint64(100) {
		got, report := newNames(t, terms, vectors, recipeWith(func(r *Recipe) { r.Seed, r.Words = seed, Words{} }))
		corpustest.Equal(t, len(got), 6)
		for _, r := range report.Replacements {
			drawn[r.Old]++
		}
	}
	for word := range vectors {
		if n := drawn[word] / 2; n < 60 || n > 90 {
			t.Errorf("%s is drawn in %d of 100 runs, not in about 75", word, n)
		}
	}
}

func TestCodesOfTwoSystemsStayApart(t *testing.T) {
	terms := []medspan.Term{{System: "x", Code: "1", Name: "tos", Label: "S"}, {System: "x", Code: "1", Name: "tusis"}, {System: "y", Code: "1", Name: "dolor"}}
	added, _, err := Names(t.Context(), terms, listed{"tos": "tusis toses", "dolor": "molestia"}, recipeWith(published))
	fixture.Check(t, err)
	corpustest.Equal(t, added, []medspan.Term{{System: "x", Code: "1", Name: "toses", Label: "S"}})
}

func TestNamesErrors(t *testing.T) {
	for want, terms := range map[string][]medspan.Term{
		"no code has two":                 termsOf("A||tos", "B||dolor"),
		"term 1: the name is blank":       termsOf("A||tos", "A|| "),
		"term 0 has no code":              termsOf("||tos"),
		"term 0: text is not valid UTF-8": termsOf("A||n\xe1usea"),
	} {
		_, _, err := Names(t.Context(), terms, listed{}, nil)
		wantError(t, err, want)
	}
}
