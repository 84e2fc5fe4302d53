package ner

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/hf/tokenizer"
	"github.com/medspan/medspan/internal/text/reading"
	"github.com/medspan/medspan/internal/text/tags"
)

// A BPE or Unigram tagger from elsewhere may have learnt from longer words than
// ours, such as "X-linked" or "(ASA),", with a tag on their first token alone. What it
// says of their other tokens is then a guess. This file keeps such guesses from
// deciding a mention. bench/words.py measures it beside the other ways to read.

// seesSpacing reports whether a tokenizer's tokens depend on the spaces around
// punctuation. BERT's do not, so that its words are ours.
func seesSpacing(t *tokenizer.Tokenizer) bool {
	sameID := func(a, b tokenizer.Token) bool { return a.ID == b.ID }
	return !slices.EqualFunc(t.Encode("a(a"), t.Encode("a ( a"), sameID)
}

// maxDoubt is the most probability that a part of a compound may give to the label
// of the part before it, or to O if that has none, and still take a tag of its own.
const maxDoubt = 0.1

// joinCompounds returns a passage's units, breaks and logits with each compound as
// one unit, which has the scores of its first part. A compound stays in parts from
// where the tagger is sure that they differ, as in "cocaine-induced".
func joinCompounds(text string, p passage, logits []float32, classes []tags.Tag) (joined passage, kept []float32) {
	inner, breaks := innerUnits(text, p.units), p.breaks
	parted := false // whether the current compound has been parted
	for u, current := range p.units {
		row := logits[u*len(classes):][:len(classes)]
		if len(breaks) > 0 && breaks[0] == u {
			joined.breaks, breaks = append(joined.breaks, len(joined.units)), breaks[1:]
			inner[u] = false
		}
		parted = inner[u] && (parted || surelyDiffers(row, kept[len(kept)-len(classes):], classes))
		if inner[u] && !parted {
			joined.units[len(joined.units)-1].End = current.End
		} else {
			joined.units, kept = append(joined.units, current), append(kept, row...)
		}
	}
	return joined, kept
}

// innerUnits marks the units of each compound but its first. A compound runs from the
// first to the last letter or digit of a stretch with no space. Scripts that are
// written without spaces have none.
func innerUnits(text string, units []unit) []bool {
	inner := make([]bool, len(units))
	previous := -1 // the stretch's last unit with a letter or digit
	for u, current := range units {
		if u > 0 && units[u-1].End < current.Start {
			previous = -1
		}
		switch word := text[current.Start:current.End]; {
		case strings.ContainsFunc(word, isUnspaced):
			previous = -1
		case strings.ContainsFunc(word, isLetterOrDigit):
			for i := u; previous >= 0 && i > previous; i-- {
				inner[i] = true
			}
			previous = u
		}
	}
	return inner
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isUnspaced(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) }

// surelyDiffers reports whether a row of logits all but rules out the likeliest
// label of an earlier one.
func surelyDiffers(row, earlier []float32, classes []tags.Tag) bool {
	label := likeliest(classes, earlier).Label
	return massOf(classes, row, func(tag tags.Tag) bool { return tag.Label == label }) < maxDoubt
}

// trimPunctuation drops from a mention's edges the marks that a longer word would
// have held: stops, and brackets or quotes that have no partner or enclose it all.
// The full stop of an abbreviation or of ".5" stays. The result may be empty.
func trimPunctuation(text *reading.Text, span medspan.Span) medspan.Span {
	for span.Start < span.End {
		mention := text.Source[span.Start:span.End]
		head, headSize := utf8.DecodeRuneInString(mention)
		tail, tailSize := utf8.DecodeLastRuneInString(mention)
		abbreviated := tail == '.' && !endsSentence(text, span.End)
		decimal := head == '.' && len(mention) > 1 && unicode.IsDigit(rune(mention[1]))
		switch {
		case unicode.IsSpace(tail) || !abbreviated && isStray(tail, mention, closers, openers):
			span.End -= tailSize
		case unicode.IsSpace(head) || !decimal && isStray(head, mention, openers, closers) || isEnclosed(mention):
			span.Start += headSize
		default:
			return span
		}
	}
	return span
}

// endsSentence reports whether the character before an offset is the last of its
// sentence, but for closing brackets and quotes.
func endsSentence(text *reading.Text, offset int) bool {
	const reach = 16 // bytes in which to look for the sentence's end
	for sentence := range text.Sentences(medspan.Span{Start: offset - 1, End: offset + reach}) {
		return strings.Trim(text.Source[offset:sentence.End], closers+`"`) == ""
	}
	return true
}

// isEnclosed reports whether a mention starts with a bracket or quote whose partner ends it.
func isEnclosed(mention string) bool {
	head, size := utf8.DecodeRuneInString(mention)
	i := strings.IndexRune(openers+`"`, head)
	if i < 0 {
		return false
	}
	partner, partnerSize := utf8.DecodeRuneInString((closers + `"`)[i:])
	return strings.IndexRune(mention[size:], partner) == len(mention)-size-partnerSize
}
