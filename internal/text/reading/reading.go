// Package reading is the one reading of a text that every annotator shares.
//
// [Read] finds a text's language and layout: its blocks, sentences and sections.
// A [View] is a part of the text as a model or a matcher should see it, without
// the marks of how it was typed or printed. The text itself never changes, and
// each span of a view maps back to it.
package reading

import (
	"iter"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/medspan/medspan/internal/text/language"
	"github.com/medspan/medspan/internal/text/layout"
	"github.com/medspan/medspan/internal/text/offsets"
)

// A Text is a text that has been read. Its spans are offsets in Source.
type Text struct {
	Source   string
	Language *language.Language
	layout.Layout
}

// Read reads a text. If lang is empty, the language is recognised. A nil set
// means the built-in language data.
func Read(text, lang string, set *language.Set) *Text {
	if set == nil {
		set = language.Builtin()
	}
	found := set.Of(text, lang)
	return &Text{Source: text, Language: found, Layout: layout.Of(text, found)}
}

// Whole returns the span of the whole text.
func (t *Text) Whole() offsets.Span { return offsets.Span{End: len(t.Source)} }

// Separates reports whether no mention may hold both of two words, given by
// their starts in order: they lie in different blocks, or a heading ends between them.
func (t *Text) Separates(first, second int) bool {
	block := sort.Search(len(t.Blocks), func(i int) bool { return t.Blocks[i].Start > first })
	if block < len(t.Blocks) && t.Blocks[block].Start <= second {
		return true
	}
	section := sort.Search(len(t.Sections), func(i int) bool { return t.Sections[i].Heading.End > first })
	return section < len(t.Sections) && t.Sections[section].Heading.End <= second
}

// PartSize is the length in bytes after which [Text.Parts] looks for a place to
// cut. It is large enough to keep any note or article whole.
const PartSize = 128 << 10

// Parts cuts the text into spans of at most twice [PartSize], at the end of a
// sentence if there is one. Words and tokens take many times the memory of their
// text, so an annotator works on a part at a time.
func (t *Text) Parts() iter.Seq[offsets.Span] {
	return func(yield func(offsets.Span) bool) {
		for start := 0; start < len(t.Source); {
			end := t.partEnd(start)
			if !yield(offsets.Span{Start: start, End: end}) {
				return
			}
			start = end
		}
	}
}

func (t *Text) partEnd(start int) int {
	if start+2*PartSize >= len(t.Source) {
		return len(t.Source)
	}
	ahead := offsets.Span{Start: t.runeStart(start + PartSize), End: t.runeStart(start + 2*PartSize)}
	first := true // that one may have begun earlier
	for sentence := range t.Sentences(ahead) {
		if !first {
			return sentence.Start
		}
		first = false
	}
	return t.CutWithin(ahead)
}

// CutWithin returns the place in a span at which to cut a sentence that is too long: its
// last space, or else a character's edge at its end. The span must end before the text does.
func (t *Text) CutWithin(span offsets.Span) int {
	end := t.runeStart(span.End)
	space := strings.LastIndexFunc(t.Source[span.Start:end], unicode.IsSpace)
	if space < 0 {
		return end
	}
	return span.Start + space
}

// runeStart moves an offset back to the start of its character.
func (t *Text) runeStart(offset int) int {
	for !utf8.RuneStart(t.Source[offset]) {
		offset--
	}
	return offset
}
