package el

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/testkit/fixture"
)

func TestPairs(t *testing.T) {
	terms := termsOf(t, "A||c|B|a|b\nSOLO||uno|UNO\nNO_CODE||x|y\n", nil)
	if got := fmt.Sprint(Pairs(terms, 0, 1)); got != "[{A a b} {A a c} {A b c}]" {
		t.Errorf("got %s", got)
	}
	if got := codesOf(t, linkerOf(t, nil, terms, nil), "uno"); got != "SOLO" {
		t.Errorf("a code with one name left the dictionary: %q", got)
	}
	clashing := slices.Concat(termsOf(t, "1||a|b", &TermsConfig{System: "X"}), termsOf(t, "1||c|d", &TermsConfig{System: "Y"}))
	if got := fmt.Sprint(Pairs(clashing, 0, 1)); got != "[{1 a b} {Y:1 c d}]" {
		t.Errorf("two systems: %s", got)
	}
}

func TestACapDrawsDistinctPairsBySeed(t *testing.T) {
	terms := termsOf(t, "A||"+strings.Join(strings.Split("abcdefghijklmnopqrst", ""), "|")+"\nB||x|y", nil)
	all, some := Pairs(terms, 0, 1), Pairs(terms, 50, 1)
	if len(all) != 191 || len(slices.Compact(slices.Clone(some))) != 51 || slices.ContainsFunc(some, func(p Pair) bool { return !slices.Contains(all, p) }) {
		t.Errorf("%d pairs in all, and %v", len(all), some)
	}
	if !slices.Equal(some, Pairs(terms, 50, 1)) || slices.Equal(some, Pairs(terms, 50, 2)) {
		t.Error("the seed does not decide the sample")
	}
}

func TestPairFiles(t *testing.T) {
	translations, err := ReadPairs(strings.NewReader("\ufefftos || cough\r\n\r\nfiebre||fever\r\n"), nil)
	fixture.Check(t, err)
	var out strings.Builder
	fixture.Check(t, WritePairs(&out, append(translations, Pair{"A|1", "a", "b"})))
	again, err := ReadPairs(strings.NewReader(out.String()), nil)
	if err != nil || len(again) != 3 || again[0].B != "cough" || again[0].Code == again[1].Code || again[2] != (Pair{"A|1", "a", "b"}) {
		t.Errorf("%q reads as %v, %v", out.String(), again, err)
	}
	for _, text := range []string{"A||a||b\nA||a\n", "A||a||b\nA||a||\n", "A||a||b\n2E+16||a||b\n"} {
		if _, err := ReadPairs(strings.NewReader(text), nil); err == nil || !strings.Contains(err.Error(), "2: ") {
			t.Errorf("%q: %v", text, err)
		}
	}
}
