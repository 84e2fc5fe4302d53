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
func isHidden(r rune) bool {
	if ' ' <= r && r < 0x7f || 'À' <= r && r < '\u0600' {
		return false
	}
	return isBlank(r) && !unicode.IsSpace(r)
}

func isAlphanumeric(c byte) bool { return (c|0x20)-'a' < 26 || c-'0' < 10 }

func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return isAlphanumeric(byte(r))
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

// isPlain reports whether c is a visible ASCII character.
func isPlain(c byte) bool { return ' ' < c && c < 0x7f }

func trimLeft(s string) string {
	for s != "" && (s[0] == ' ' || s[0] == '\n') {
		s = s[1:]
	}
	if s == "" || isPlain(s[0]) {
		return s
	}
	return strings.TrimLeftFunc(s, isBlank)
}

func trimRight(s string) string {
	for s != "" && (s[len(s)-1] == ' ' || s[len(s)-1] == '\n') {
		s = s[:len(s)-1]
	}
	if s == "" || isPlain(s[len(s)-1]) {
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
	end, limit := 0, min(len(s), longestWord)
	for end < limit && isAlphanumeric(s[end]) {
		end++
	}
	if end == limit || s[end] < utf8.RuneSelf {
		return s[:end], s[end:]
	}
	for end < limit {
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
	start, limit := len(s), max(0, len(s)-longestWord)
	for start > limit && isAlphanumeric(s[start-1]) {
		start--
	}
	if start == limit || s[start-1] < utf8.RuneSelf {
		return s[:start], s[start:]
	}
	for start > limit {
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

// nearby is how many bytes around a word show whether the text there is in capitals.
const nearby = 16

func hasLower(s string) bool {
	for _, r := range s {
		// The ordinal signs of "1ª" and "38 ºC" are typed among capitals too.
		if 'a' <= r && r <= 'z' || r >= 'à' && r != 'μ' && unicode.IsLower(r) {
			return true
		}
	}
	return false
}

func startsLower(s string) bool { return unicode.IsLower(firstRune(s)) }
func startsUpper(s string) bool { return unicode.IsUpper(firstRune(s)) }
func startsDigit(s string) bool { return s != "" && '0' <= s[0] && s[0] <= '9' }

// isTitled reports whether a word has a capital and then lower case.
func isTitled(word string) bool { return startsUpper(word) && hasLower(word) }

func isOneLetter(word string) bool {
	r, size := utf8.DecodeRuneInString(word)
	return size == len(word) && (unicode.IsUpper(r) || unicode.IsLower(r))
}
