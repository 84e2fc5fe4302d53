// Package layout finds the blocks, sentences and sections of a text.
//
// It works in that order. Line breaks are judged first, as wrapping or as the
// end of a block. Sentences are found inside blocks, and headings where a
// sentence may start. Case only breaks ties, so a note in capitals is read much
// as its tidy twin is.
package layout

import (
	"iter"
	"sort"

	"github.com/medspan/medspan/internal/text/language"
	"github.com/medspan/medspan/internal/text/offsets"
)

// A Span is a range of bytes.
type Span = offsets.Span

// A Layout is the structure of one text. It is safe for concurrent use.
type Layout struct {
	// Blocks are the paragraphs, list items and headings on their own lines,
	// without the blank space around them. A line break inside a block is only
	// wrapping. An inline heading begins a block. Every visible character lies in one.
	Blocks []Span
	// Sections are in order and do not overlap. Text may lie outside them all.
	Sections []Section

	text           string
	sentenceStarts positions
}

// A Section runs from its heading to the next section, or to the end of the
// paragraph or list of a heading that claims no more.
type Section struct {
	Span
	// Heading includes numbering, decoration and the colon. It is empty where a
	// section resumes after an inline one that was nested in it.
	Heading Span
	// Kind is one of package language's kinds, or "" under any other heading.
	Kind string
}

// A reader holds what the passes over a text share.
type reader struct {
	text                        string
	lang                        *language.Language
	blockStarts, sentenceStarts positions
}

// Of returns the layout of a text, in time and memory that follow its length.
func Of(text string, lang *language.Language) Layout {
	r := &reader{text: text, lang: lang, blockStarts: newPositions(len(text)), sentenceStarts: newPositions(len(text))}
	whole := Span{End: len(text)}
	r.findBlocks()
	sections := sectioner{reader: r}
	for block := range r.blockStarts.pieces(text, whole) {
		r.findSentences(block)
		sections.read(block)
	}
	l := Layout{Sections: sections.finish(), text: text, sentenceStarts: r.sentenceStarts}
	l.Blocks = make([]Span, 0, r.blockStarts.count())
	for block := range r.blockStarts.pieces(text, whole) {
		l.Blocks = append(l.Blocks, block)
	}
	return l
}

// Sentences yields the sentences, clipped to within and without the blank space
// around them. None crosses a block. The cost follows within's length.
func (l Layout) Sentences(within Span) iter.Seq[Span] {
	return l.sentenceStarts.pieces(l.text, Span{Start: max(within.Start, 0), End: min(within.End, len(l.text))})
}

// SectionAt returns the kind of the section that holds an offset, or "".
func (l Layout) SectionAt(offset int) string {
	i := sort.Search(len(l.Sections), func(i int) bool { return l.Sections[i].End > offset })
	if i == len(l.Sections) || offset < l.Sections[i].Start {
		return ""
	}
	return l.Sections[i].Kind
}

// Sentences yields all the sentences of a text, read with the built-in data of
// the given language, or of the one recognised if that is "".
func Sentences(text, lang string) iter.Seq[Span] {
	return Of(text, language.Builtin().Of(text, lang)).Sentences(Span{End: len(text)})
}
