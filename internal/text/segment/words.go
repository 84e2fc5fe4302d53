// Package segment cuts text into words and sentences.
package segment

import (
	"unicode"
	"unicode/utf8"

	"github.com/medspan/medspan/internal/text/offsets"
)

// Words returns the words of text. A word is a run of letters, marks and
// digits, or one other visible character. In scripts that are written without
// spaces, each ideograph or kana is a word, so that a mention can end anywhere.
func Words(text string) []offsets.Span {
	var words []offsets.Span
	inRun := false // whether a letter or digit would extend the last word
	for start := 0; start < len(text); {
		r, size := utf8.DecodeRuneInString(text[start:])
		end := start + size
		touches := len(words) > 0 && words[len(words)-1].End == start
		switch {
		case !visible(r):
			inRun = false
		case inRun && joinsRun(r), touches && unicode.IsMark(r):
			words[len(words)-1].End = end
		default:
			words = append(words, offsets.Span{Start: start, End: end})
			inRun = joinsRun(r)
		}
		start = end
	}
	return words
}

func visible(r rune) bool {
	if r < utf8.RuneSelf {
		return r > ' ' && r != 0x7f
	}
	return !unicode.IsSpace(r) && !unicode.In(r, unicode.Cc, unicode.Cf)
}

func joinsRun(r rune) bool {
	const firstCJK = 0x2e80
	if r >= firstCJK && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) {
		return false
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}
