package layout_test

import (
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/text/language"
	"github.com/medspan/medspan/internal/text/layout"
)

// benchmark reads the texts and walks their sentences.
func benchmark(b *testing.B, texts ...string) {
	spanish, size := language.Builtin().Of("", "es"), 0
	for _, text := range texts {
		size += len(text)
	}
	b.SetBytes(int64(size))
	b.ReportAllocs()
	for b.Loop() {
		for _, text := range texts {
			for sentence := range layout.Of(text, spanish).Sentences(layout.Span{End: len(text)}) {
				_ = sentence
			}
		}
	}
}

func BenchmarkNotes(b *testing.B) {
	var tidy, wrapped, inCapitals []string
	for _, doc := range readCorpus(b, "multicardioner/cardioccc-es/dev") {
		tidy = append(tidy, doc.Text)
		wrapped = append(wrapped, wrap(doc.Text, 72, fixedWidth))
		inCapitals = append(inCapitals, capitals(wrap(doc.Text, 72, fixedWidth)))
	}
	b.Run("tidy", func(b *testing.B) { benchmark(b, tidy...) })
	b.Run("wrapped", func(b *testing.B) { benchmark(b, wrapped...) })
	b.Run("wrapped-capitals", func(b *testing.B) { benchmark(b, inCapitals...) })
}

// Each speed should be the same at both sizes.
func BenchmarkWorstCases(b *testing.B) {
	for _, c := range []struct{ name, unit string }{
		{"one-line", "Refiere dolor torácico. "}, {"breaks", "\n"}, {"items", "x\n"}, {"bullets", "- x\n"}, {"dots", "a."}, {"initials", "A. "},
		{"spaces", " "}, {"colons", ":"}, {"labels", "a: "}, {"headings", "AP:"}, {"heading-lines", "Plan\n"},
	} {
		b.Run(c.name+"/1MB", func(b *testing.B) { benchmark(b, strings.Repeat(c.unit, 1e6/len(c.unit))) })
		b.Run(c.name+"/10MB", func(b *testing.B) { benchmark(b, strings.Repeat(c.unit, 1e7/len(c.unit))) })
	}
}
