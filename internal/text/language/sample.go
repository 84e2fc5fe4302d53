package language

import (
	"iter"
	"math/bits"
	"unicode"
	"unicode/utf8"
)

// Recognition reads a text in short samples, so its cost has a bound.
const (
	sampleSize    = 64 // bytes
	fewestSamples = 4
	mostSamples   = 64
	mostLetters   = 1200
)

// samples yields the start and end of each sample of a text. They cover all of a
// short text. Those that come first lie far apart, so no header or quotation decides.
func samples(length int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		count := min((length+sampleSize-1)/sampleSize, mostSamples)
		step := max(sampleSize, length/mostSamples)
		width := bits.Len(uint(max(count, 1) - 1))
		for i := 1; i <= 1<<width; i++ {
			// Counting with the bits reversed gives 1/2, 1/4, 3/4, 1/8... and the start last.
			place := int(bits.Reverse8(uint8(i))>>(8-width)) % (1 << width)
			if place < count && !yield(place*step, min(place*step+sampleSize, length)) {
				return
			}
		}
	}
}

// wordsIn yields the words that start between two offsets of a text, less those
// that touch a digit or a slash, as units and codes do. It cuts a very long word short.
func wordsIn(text string, start, end int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start > 0 && start < end && !utf8.RuneStart(text[start]) {
			start++
		}
		limited := text[:min(end+longestWord+1, len(text))]
		previous, _ := utf8.DecodeLastRuneInString(text[:start])
		if isLetter(previous) {
			start = wordEnd(limited, start)
		}
		for start < end {
			stop := wordEnd(limited, start)
			if stop == start {
				_, size := utf8.DecodeRuneInString(text[start:])
				start += size
				continue
			}
			attached := start > 0 && isDigitOrSlash(text[start-1]) || stop < len(text) && isDigitOrSlash(text[stop])
			if !attached && !yield(text[start:stop]) {
				return
			}
			start = stop
		}
	}
}

func wordEnd(text string, start int) int {
	for i, r := range text[start:] {
		if !isLetter(r) {
			return start + i
		}
	}
	return len(text)
}

// isLetter is true too of marks and invisible characters, which folding deals with.
func isLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z'
	}
	return unicode.IsLetter(r) || unicode.In(r, unicode.M, unicode.Cf)
}

func isDigitOrSlash(c byte) bool { return '/' <= c && c <= '9' }
