package layout

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/medspan/medspan/internal/text/language"
	"github.com/medspan/medspan/internal/text/segment"
)

func read(text string) Layout { return Of(text, language.Builtin().Of(text, "")) }

func sentencesOf(text string) []Span { return slices.Collect(Sentences(text, "")) }

// wordsOf returns the spans' words, with a bar between two spans.
func wordsOf(text string, spans []Span) string {
	parts := make([]string, len(spans))
	for i, s := range spans {
		parts[i] = strings.Join(strings.Fields(text[s.Start:s.End]), " ")
	}
	return strings.Join(parts, "|")
}

// randomNotes makes texts of the pieces that the rules look for.
var randomNotes = rapid.Custom(func(t *rapid.T) string {
	pieces := rapid.SampledFrom([]string{
		"a", "B", "1", "é", ".", "?", ")", "(", " ", " ", "  ", "\n", "\n", "\n\n", "\u0301", "\u200b", "\u00ad", "\u2028", "\u2029", "。", "发", "😷", "\xff",
		":", "AP:", "AF: ", "Plan", "Antecedentes familiares", "**", "# ", "- ", "• ", "1. ", "2. ", "-----", "\t", "\f", " de", "tipo", "S. ", "Dr. ",
		"Refiere dolor torácico, con disnea de esfuerzo",
	})
	return strings.Join(rapid.SliceOfN(pieces, 0, 40).Draw(t, "pieces"), "")
})

func TestEveryWordLiesInOneBlockAndOneSentence(t *testing.T) {
	for seed := range 4000 {
		text := randomNotes.Example(seed)
		l := read(text)
		sentences := slices.Collect(l.Sentences(Span{End: len(text)}))
		var byBlock []Span
		for _, block := range l.Blocks {
			byBlock = slices.AppendSeq(byBlock, l.Sentences(block))
		}
		if !slices.Equal(byBlock, sentences) {
			t.Fatalf("%q: sentences %v, but by block %v", text, sentences, byBlock)
		}
		for _, spans := range [][]Span{l.Blocks, sentences} {
			var words []Span
			for _, s := range spans {
				for _, w := range segment.Words(text[s.Start:s.End]) {
					words = append(words, Span{Start: s.Start + w.Start, End: s.Start + w.End})
				}
			}
			if !slices.Equal(words, segment.Words(text)) {
				t.Fatalf("%q: the words of %v are not the text's", text, spans)
			}
		}
	}
}

func TestSectionsAreInOrderAndStartBlocks(t *testing.T) {
	for seed := range 4000 {
		text := randomNotes.Example(seed)
		l, end := read(text), 0
		for _, s := range l.Sections {
			startsBlock := slices.ContainsFunc(l.Blocks, func(b Span) bool { return b.Start == s.Start })
			if s.Start < end || s.Heading.Start != s.Start || s.Heading.End > s.End || !startsBlock || l.SectionAt(s.End-1) != s.Kind {
				t.Fatalf("%q: sections %v, blocks %v", text, l.Sections, l.Blocks)
			}
			end = s.End
		}
	}
}

func TestLineEndingsAgree(t *testing.T) {
	describe := func(text string) string {
		l := read(text)
		return wordsOf(text, l.Blocks) + "\n" + wordsOf(text, slices.Collect(l.Sentences(Span{End: len(text)}))) + "\n" + sectionsOf(text, l)
	}
	for seed := range 2000 {
		text := randomNotes.Example(seed)
		for _, ending := range []string{"\r\n", "\r"} {
			if got, want := describe(strings.ReplaceAll(text, "\n", ending)), describe(text); got != want {
				t.Fatalf("%q with %q:\n%s\nwant\n%s", text, ending, got, want)
			}
		}
	}
}

func TestSentencesAreClipped(t *testing.T) {
	const text = "Sin tos. Tiene fiebre alta. Y disnea."
	for within, want := range map[Span]string{
		{Start: 4, End: 21}: "tos.|Tiene fiebre", {Start: 8, End: 9}: "", {Start: 14, End: 22}: "fiebre", {Start: -1, End: 8}: "Sin tos.", {Start: 28, End: 99}: "Y disnea.",
	} {
		if got := wordsOf(text, slices.Collect(read(text).Sentences(within))); got != want {
			t.Errorf("%v: got %q, want %q", within, got, want)
		}
	}
}
