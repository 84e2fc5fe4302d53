package ner

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/sentences"

	"github.com/medspan/medspan/internal/engine/train"
	"github.com/medspan/medspan/internal/text/offsets"
	"github.com/medspan/medspan/internal/text/reading"
)

// A checkpoint holds only the embeddings of the tokens that its run saw, and does
// not say which they are. Runs of release 83cd982 read their texts verbatim, with
// Unicode's sentences, so a run that resumes one must read them that way to its end.

// readingMark ends the identity of a run that reads cleaned views. A change to the
// reading that alters tokens needs a new mark, and a way to resume runs with this one.
const readingMark = "/view"

// adaptToCheckpoint sets how the dataset's texts are read, and its identity accordingly.
func (d *dataset) adaptToCheckpoint() {
	d.splitter.verbatim = d.Checkpoint != "" && train.IdentityOf(d.Checkpoint) == d.identity
	if !d.splitter.verbatim {
		d.identity += readingMark
	}
}

// verbatimPassages is [splitter.passages] for such a run.
func (s splitter) verbatimPassages(text string, part offsets.Span) []passage {
	return s.cut(reading.View{Text: text}, part, slices.Values(unicodeSentences(text, part)))
}

// unicodeSentences returns the sentences of UAX #29, less two kinds of break: one
// with no space at it, and a single line break before a lower-case letter.
func unicodeSentences(text string, part offsets.Span) (spans []offsets.Span) {
	invisible := func(r rune) bool { return unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Cf) }
	for found := sentences.FromString(text[part.Start:part.End]); found.Next(); {
		rest := strings.TrimLeftFunc(found.Value(), invisible)
		start := part.Start + found.End() - len(rest)
		next := offsets.Span{Start: start, End: start + len(strings.TrimRightFunc(rest, invisible))}
		switch {
		case rest == "":
		case len(spans) > 0 && continuesSentence(text, spans[len(spans)-1], next):
			spans[len(spans)-1].End = next.End
		default:
			spans = append(spans, next)
		}
	}
	return spans
}

func continuesSentence(text string, previous, next offsets.Span) bool {
	last, _ := utf8.DecodeLastRuneInString(text[:previous.End])
	first, _ := utf8.DecodeRuneInString(text[next.Start:])
	gap := text[previous.End:next.Start]
	if gap == "" {
		return !strings.ContainsRune("。！？", last) || unicode.IsMark(first)
	}
	lineBreaks := max(strings.Count(gap, "\n"), strings.Count(gap, "\r"))
	return lineBreaks == 1 && unicode.IsLower(first) && !strings.ContainsRune(".!?", last)
}
