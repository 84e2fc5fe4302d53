package layout

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A marker is what may make a line a list item. The zero marker is none.
type marker struct {
	// sign is the bullet, or what follows the number or letter.
	sign rune
	// number is 0 for a bullet. Letters and Roman numerals count too.
	number int
	// size is its length in bytes, with the space after it.
	size int
}

const (
	// bullets start nothing but items.
	bullets = "•◦‣⁃∙·●○■□▪▫◆◇♦►▶▸➢➤➔✓✔✗☐☑☒❖"
	// dashes also stand between words, so wrapping may put one at a line's start.
	dashes = "-‐‑–—−*+>»→#"
)

func isBullet(r rune) bool {
	const firstSymbol, lastSymbol = '\uf020', '\uf0ff' // Word's Symbol and Wingdings fonts
	return r >= utf8.RuneSelf && (firstSymbol <= r && r <= lastSymbol || strings.ContainsRune(bullets, r))
}

// markerOf returns the marker with which s starts.
func markerOf(s string) marker {
	s = head(s, widestMargin)
	sign, size := utf8.DecodeRuneInString(s)
	if sign == '(' || inWord(sign) {
		return numberingOf(s)
	}
	rest := trimLeft(s[size:])
	spaced := strings.ContainsFunc(s[size:len(s)-len(rest)], unicode.IsSpace)
	// "-5" is a number, and "-fiebre" an item.
	if isBullet(sign) || strings.ContainsRune(dashes, sign) && (spaced || unicode.IsLetter(firstRune(rest))) {
		return marker{sign: sign, size: len(s) - len(rest)}
	}
	return marker{}
}

// numberingOf reads "1.", "2)", "(3)", "4.-", "5-", "1.2.", "a)", "IV." and Word's "o" before a tab.
func numberingOf(s string) marker {
	word, rest := firstWord(strings.TrimPrefix(s, "("))
	if len(word) > 4 {
		return marker{}
	}
	if word == "o" && (strings.HasPrefix(rest, "\t") || strings.HasPrefix(rest, "  ")) {
		return marker{sign: 'o', size: len(s) - len(trimLeft(rest))}
	}
	for depth := 0; depth < 3 && startsDigit(word) && strings.HasPrefix(rest, ".") && startsDigit(rest[1:]); depth++ {
		word, rest = firstWord(rest[1:])
	}
	if rest == "" || rest[0] != '.' && rest[0] != ')' && rest[0] != '-' {
		return marker{}
	}
	signs := head(rest, 3)
	signs = signs[:len(signs)-len(strings.TrimLeft(signs, ".)-"))]
	number, body := numberOf(word), trimLeft(rest[len(signs):])
	spaced := strings.ContainsFunc(rest[len(signs):len(rest)-len(body)], unicode.IsSpace)
	if number == 0 || !spaced && (!startsDigit(word) || !unicode.IsLetter(firstRune(body))) {
		return marker{}
	}
	return marker{sign: rune(signs[0]), number: number, size: len(s) - len(body)}
}

var romanNumerals = []string{"i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"}

// numberOf returns the place of an item that is numbered with a word, or 0.
func numberOf(word string) int {
	switch {
	case word == "" || len(word) > 4:
		return 0
	case len(word) == 1 && startsDigit(word):
		return int(word[0] - '0')
	case len(word) == 2 && startsDigit(word) && startsDigit(word[1:]):
		return int(word[0]-'0')*10 + int(word[1]-'0')
	case len(word) == 1 && 'a' <= word[0]|0x20 && word[0]|0x20 <= 'h':
		return int(word[0]|0x20-'a') + 1
	}
	if !strings.ContainsAny(word[:1], "ivxIVX") {
		return 0
	}
	for i, numeral := range romanNumerals {
		if strings.EqualFold(word, numeral) {
			return i + 1
		}
	}
	return 0
}

const farthestSibling = 12 // lines

// hasSibling reports whether a nearby line is an item of the same list as
// lines[i]: with the same bullet, or with the number before or after.
func hasSibling(lines []line, i int) bool {
	l := &lines[i]
	for _, step := range [...]int{-1, 1} {
		for j := i + step; 0 <= j && j < len(lines) && (j-i)*step <= farthestSibling; j += step {
			other := &lines[j]
			aligned := max(other.indent-l.indent, l.indent-other.indent) <= 1
			if !aligned || other.marker.sign != l.marker.sign {
				continue
			}
			if l.marker.number == 0 && other.marker.number == 0 || l.marker.number > 0 && other.marker.number == l.marker.number+step {
				return true
			}
		}
	}
	return false
}

// isRepeated reports whether the next numbered line has the number of lines[i],
// which is then the end of the item above: "1. Diabetes tipo⏎2. Dieta⏎2. Asma".
func isRepeated(lines []line, i int) bool {
	for _, other := range lines[i+1 : min(i+1+farthestSibling, len(lines))] {
		if other.marker.number > 0 {
			return other.marker.number == lines[i].marker.number
		}
	}
	return false
}

// isRule reports whether a line is drawn, as "-----" and "|---|---|" are.
func isRule(s string) bool {
	return len(s) >= 3 && !isAlphanumeric(s[0]) &&
		!strings.ContainsFunc(s, func(r rune) bool { return !isBlank(r) && !strings.ContainsRune("-=_*~#+|:.─━═—–", r) })
}
