package layout

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/medspan/medspan/internal/text/segment"
)

// longestWord bounds, in bytes, every look at a word, which keeps the work linear.
const longestWord = 48

const (
	openers = "([{¿¡«“‘\"'"
	closers = ")]}»”’\"'」』）*_"
)

func isBlank(r rune) bool { return !segment.Visible(r) }

// isHidden reports whether r takes no room, as a soft hyphen or a zero-width space does.
func isHidden(r rune) bool { return isBlank(r) && !unicode.IsSpace(r) }

func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || isHidden(r)
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

func trimLeft(s string) string {
	if s != "" && ' ' < s[0] && s[0] < 0x7f {
		return s
	}
	return strings.TrimLeftFunc(s, isBlank)
}

func trimRight(s string) string {
	if s != "" && ' ' < s[len(s)-1] && s[len(s)-1] < 0x7f {
		return s
	}
	return strings.TrimRightFunc(s, isBlank)
}

func trim(text string, s Span) Span {
	s.Start = s.End - len(trimLeft(text[s.Start:s.End]))
	s.End = s.Start + len(trimRight(text[s.Start:s.End]))
	return s
}

// withoutHidden copies s only if it has hidden characters.
func withoutHidden(s string) string {
	for i := range len(s) {
		// Hidden characters are controls, or start with one of these bytes.
		if c := s[i]; c < ' ' || c == 0x7f || c == 0xc2 || c >= 0xd8 {
			return strings.Map(func(r rune) rune {
				if isHidden(r) {
					return -1
				}
				return r
			}, s)
		}
	}
	return s
}

// firstWord returns the letters and digits with which s starts, and the rest.
func firstWord(s string) (word, rest string) {
	end := 0
	for end < min(len(s), longestWord) {
		r, size := utf8.DecodeRuneInString(s[end:])
		if !inWord(r) {
			break
		}
		end += size
	}
	return withoutHidden(s[:end]), s[end:]
}

// lastWord returns the letters and digits with which s ends, and what is before them.
func lastWord(s string) (before, word string) {
	start := len(s)
	for start > max(0, len(s)-longestWord) {
		r, size := utf8.DecodeLastRuneInString(s[:start])
		if !inWord(r) {
			break
		}
		start -= size
	}
	return s[:start], withoutHidden(s[start:])
}

// wordBefore returns the word that ends s, blank space aside.
func wordBefore(s string) string {
	_, word := lastWord(trimRight(s))
	return word
}

// head and tail bound a look into a string that may be long. They may cut a character.
func head(s string, size int) string { return s[:min(len(s), size)] }
func tail(s string, size int) string { return s[max(0, len(s)-size):] }

func hasLower(s string) bool { return strings.ContainsFunc(s, unicode.IsLower) }

func startsLower(s string) bool { return unicode.IsLower(firstRune(s)) }
func startsUpper(s string) bool { return unicode.IsUpper(firstRune(s)) }
func startsDigit(s string) bool { return s != "" && '0' <= s[0] && s[0] <= '9' }

// isTitled reports whether a word has a capital and then lower case.
func isTitled(word string) bool { return startsUpper(word) && hasLower(word) }

func isOneLetter(word string) bool {
	r, size := utf8.DecodeRuneInString(word)
	return size == len(word) && (unicode.IsUpper(r) || unicode.IsLower(r))
}

// isBlankOr returns a test for blank space and the given characters.
func isBlankOr(characters string) func(rune) bool {
	return func(r rune) bool { return isBlank(r) || strings.ContainsRune(characters, r) }
}
