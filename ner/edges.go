package ner

import (
	"strings"
	"unicode/utf8"

	"github.com/medspan/medspan"
)

const (
	openers = "([{«“"
	closers = ")]}»”"
	// stops are the marks that are trimmed from a mention when they share a token with it.
	stops = ".,;:!?¡¿…"
)

// mentionSpan returns the span of the mention that covers units. Where its
// first or last unit holds several words, one tag cannot say which of them
// belong to it. Punctuation then stays outside, unless it pairs with a mark
// inside: of the token ")." a mention takes ")" and leaves the full stop.
func mentionSpan(text string, units []unit) medspan.Span {
	first, last := units[0], units[len(units)-1]
	span := medspan.Span{Start: first.Start, End: last.End}
	for {
		mention := text[span.Start:span.End]
		head, headSize := utf8.DecodeRuneInString(mention)
		tail, tailSize := utf8.DecodeLastRuneInString(mention)
		switch {
		case span.End-tailSize > max(last.Start, span.Start) && isStray(tail, mention, closers, openers):
			span.End -= tailSize
		case span.Start+headSize < min(first.End, span.End) && isStray(head, mention, openers, closers):
			span.Start += headSize
		default:
			return span
		}
	}
}

// isStray reports whether a mark at the edge of a mention should be trimmed: it
// is one of stops, or a bracket or quote with no partner in the mention.
func isStray(mark rune, mention, brackets, partners string) bool {
	count := func(r rune) int { return strings.Count(mention, string(r)) }
	if i := strings.IndexRune(brackets, mark); i >= 0 {
		partner, _ := utf8.DecodeRuneInString(partners[i:])
		return count(mark) > count(partner)
	}
	return strings.ContainsRune(stops, mark) || mark == '"' && count(mark)%2 == 1
}
