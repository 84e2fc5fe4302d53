package segment

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/sentences"
)

// Sentences returns the sentences of text, without the blank space around
// them. Every word of [Words] lies in exactly one.
//
// The breaks are Unicode's (UAX #29), less two kinds that fall inside clinical
// mentions: a break with no space at it, and a single line break before a
// lower-case letter, as hard-wrapped text has.
func Sentences(text string) []Span {
	var spans []Span
	for candidates := sentences.FromString(text); candidates.Next(); {
		next := trim(text, Span{candidates.Start(), candidates.End()})
		switch {
		case next.Start == next.End:
		case len(spans) > 0 && continues(text, spans[len(spans)-1], next):
			spans[len(spans)-1].End = next.End
		default:
			spans = append(spans, next)
		}
	}
	return spans
}

func trim(text string, s Span) Span {
	blank := func(r rune) bool { return !visible(r) }
	s.Start = s.End - len(strings.TrimLeftFunc(text[s.Start:s.End], blank))
	s.End = s.Start + len(strings.TrimRightFunc(text[s.Start:s.End], blank))
	return s
}

// continues reports whether next belongs to the sentence before it.
func continues(text string, previous, next Span) bool {
	last, _ := utf8.DecodeLastRuneInString(text[:previous.End])
	first, _ := utf8.DecodeRuneInString(text[next.Start:])
	gap := text[previous.End:next.Start]
	if gap == "" {
		// Chinese and Japanese sentences follow their own full stops directly.
		return !strings.ContainsRune("。！？", last) || unicode.IsMark(first)
	}
	lineBreaks := max(strings.Count(gap, "\n"), strings.Count(gap, "\r"))
	return lineBreaks == 1 && unicode.IsLower(first) && !strings.ContainsRune(".!?", last)
}
