// Package segment cuts text into words.
package segment

import (
	"iter"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/medspan/medspan/internal/text/offsets"
)

// Words returns the words of text. A word is a run of letters, marks and
// digits, or one other visible character. In scripts that are written without
// spaces, each ideograph or kana is a word, so that a mention can end anywhere.
func Words(text string) []offsets.Span { return slices.Collect(EachWord(text)) }

// EachWord yields the [Words], whose list can take 16 times the memory of the text.
func EachWord(text string) iter.Seq[offsets.Span] {
	return func(yield func(offsets.Span) bool) {
		var word offsets.Span // the last one, which may yet grow
		inRun := false        // whether a letter or digit would extend it
		for start := 0; start < len(text); {
			r, size := utf8.DecodeRuneInString(text[start:])
			end := start + size
			touches := word.End > 0 && word.End == start
			switch {
			case !Visible(r):
				inRun = false
			case inRun && joinsRun(r), touches && unicode.IsMark(r):
				word.End = end
			case word.End > 0 && !yield(word):
				return
			default:
				word, inRun = offsets.Span{Start: start, End: end}, joinsRun(r)
			}
			start = end
		}
		if word.End > 0 {
			yield(word)
		}
	}
}

// Visible reports whether r is neither blank space nor a control or format character.
func Visible(r rune) bool {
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
