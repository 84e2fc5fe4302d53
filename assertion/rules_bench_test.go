package assertion_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/testkit/marked"
)

func benchmarkRules(b *testing.B, language, note string) {
	rules, doc := rulesWith(b, nil), marked.Parse("note", note)
	doc.Language = language
	b.SetBytes(int64(len(doc.Text)))
	for b.Loop() {
		if err := rules.Annotate(b.Context(), doc); err != nil {
			b.Fatal(err)
		}
	}
}

// Every sentence here has a cue and a mention, so real notes are faster.
func BenchmarkRules(b *testing.B) {
	for _, language := range ruleLanguages {
		b.Run(language, func(b *testing.B) { benchmarkRules(b, language, strings.Join(notesIn(b, language), "\n\n")) })
	}
}

// The bytes a second must not fall as one sentence or list grows.
func BenchmarkRulesGrowth(b *testing.B) {
	for name, piece := range map[string]string{
		"cues":     "no [pain](X) ",
		"items":    "[pain](X), ",
		"backward": "[pain](X) and [rash](X) were negative and ",
		"fillers":  "not the a of [pain](X) the a of the a of the a of ",
		"brackets": "(no [pain](X) negative ",
		"closed":   "([pain](X)) unlikely ",
		"lists":    "denies:\n- [pain](X)\n",
		"answers":  "[pain](X)? No? ",
	} {
		for _, n := range []int{1000, 10000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) { benchmarkRules(b, "en", "Denies "+strings.Repeat(piece, n)) })
		}
	}
}
