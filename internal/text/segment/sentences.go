package segment

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/sentences"

	"github.com/medspan/medspan/internal/text/offsets"
)

// Sentences returns the sentences of text, without the blank space around
// them. Every word of [Words] lies in exactly one.
//
// The breaks are Unicode's (UAX #29), less two kinds that fall inside clinical
// mentions: a break with no space at it, and a single line break before a
// lower-case letter, as hard-wrapped text has.
func Sentences(text string) []offsets.Span {
	var spans []offsets.Span
	for candidate := range candidates(text) {
		next := trim(text, candidate)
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

// candidates yields Unicode's sentences. The segmenter looks ahead from each
// space or bracket after a full stop, so a long run of them would take quadratic
// time: it gets the text in chunks, which are cut inside such runs.
func candidates(text string) iter.Seq[offsets.Span] {
	return func(yield func(offsets.Span) bool) {
		for start := 0; start < len(text); {
			end := start + chunkEnd(text[start:])
			for found := sentences.FromString(text[start:end]); found.Next(); {
				if !yield(offsets.Span{Start: start + found.Start(), End: start + found.End()}) {
					return
				}
			}
			start = end
		}
	}
}

// chunkEnd returns the end of the first line, or a place in a long run without
// letters and digits after a full stop.
func chunkEnd(text string) int {
	const longestRun = 100
	run := 0 // 0 outside a run
	for i, r := range text {
		switch {
		case r == '\n':
			return i + 1
		case r == '.' || r == '․' || r == '﹒' || r == '．':
			run = 1
		case run == 0:
		case unicode.IsDigit(r) || unicode.IsLetter(r) && !unicode.Is(unicode.Other_Grapheme_Extend, r):
			run = 0
		case run > longestRun:
			return i
		default:
			run++
		}
	}
	return len(text)
}

// BlockEnd returns the end of the first sentence of text that reaches beyond
// size bytes, or len(text) if that is the last one.
func BlockEnd(text string, size int) int {
	for size < len(text) && !utf8.RuneStart(text[size]) {
		size++
	}
	for ahead := 4 << 10; size < len(text); ahead *= 2 { // the cost must not be that of the whole text
		if found := Sentences(text[size:min(size+ahead, len(text))]); len(found) > 1 {
			return size + found[0].End
		} else if size+ahead >= len(text) {
			break
		}
	}
	return len(text)
}

func trim(text string, s offsets.Span) offsets.Span {
	blank := func(r rune) bool { return !Visible(r) }
	s.Start = s.End - len(strings.TrimLeftFunc(text[s.Start:s.End], blank))
	s.End = s.Start + len(strings.TrimRightFunc(text[s.Start:s.End], blank))
	return s
}

// continues reports whether next belongs to the sentence before it.
func continues(text string, previous, next offsets.Span) bool {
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
