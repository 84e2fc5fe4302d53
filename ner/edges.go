package ner

import (
	"strings"
	"unicode/utf8"

	"github.com/medspan/medspan"
)

const (
	openers = "([{«“"
	closers = ")]}»”"
	// stops never begin or end a mention when they share its token.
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
		case span.End-tailSize > max(last.Start, span.Start) && isLoose(tail, mention, closers, openers):
			span.End -= tailSize
		case span.Start+headSize < min(first.End, span.End) && isLoose(head, mention, openers, closers):
			span.Start += headSize
		default:
			return span
		}
	}
}

// isLoose reports whether a mark at one edge of a mention is a stop, or one of
// that edge's brackets with no partner.
func isLoose(mark rune, mention, brackets, partners string) bool {
	count := func(r rune) int { return strings.Count(mention, string(r)) }
	if i := strings.IndexRune(brackets, mark); i >= 0 {
		partner, _ := utf8.DecodeRuneInString(partners[i:])
		return count(mark) > count(partner)
	}
	return strings.ContainsRune(stops, mark) || mark == '"' && count(mark)%2 == 1
}
