package language

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

var space = []byte(" ")

func headingKey(text string) string {
	return string(appendHeadingKey(nil, strings.TrimRight(text, ": \u00a0")))
}

// appendHeadingKey appends the plain words of text, with one space between them.
// Single letters with dots make one word, so "A.P." is "ap". Whatever joins two
// headings becomes a comma, so "A/P" and "A&P" are "a , p". Other signs stay.
func appendHeadingKey(key []byte, text string) []byte {
	var buffer [longestHeading]byte
	folded := appendPlain(buffer[:0], text)
	start := len(key)
	afterInitial := false
	for len(folded) > 0 {
		r, size := utf8.DecodeRune(folded)
		token := folded[:size]
		switch {
		case isWordRune(r):
			size = wordLength(folded)
			token = folded[:size]
		case r == ',' || r == '/' || r == '&' || r == '+':
			token = []byte(",")
		case r == '.' || r == '-' || r == '_' || r == '\'' || r == '’' || r == '´' || r == '‐' || r == '–' || r == '—' || unicode.IsSpace(r):
			folded = folded[size:]
			continue
		}
		folded = folded[size:]
		isLetter := size == 1 && unicode.IsLetter(r)
		if len(key) > start && (!afterInitial || !isLetter) {
			key = append(key, ' ')
		}
		key = append(key, token...)
		afterInitial = isLetter && len(folded) > 0 && folded[0] == '.'
	}
	return key
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r && r <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.IsLetter(r) || unicode.IsMark(r)
}

// wordLength returns the size of the word that folded text starts with.
func wordLength(folded []byte) int {
	for i := 0; i < len(folded); {
		r, size := utf8.DecodeRune(folded[i:])
		if !isWordRune(r) {
			return i
		}
		i += size
	}
	return len(folded)
}

func firstWord(key []byte) []byte {
	word, _, _ := bytes.Cut(key, space)
	return word
}

func lastWord(key []byte) []byte { return key[bytes.LastIndexByte(key, ' ')+1:] }

// appendStem appends a word without the ending that tells singular from plural.
// Short words stay whole, as most are short forms.
func appendStem(buffer, word []byte) []byte {
	const shortest = 4
	if len(word) <= shortest {
		return append(buffer, word...)
	}
	if bytes.HasSuffix(word, []byte("aux")) || bytes.HasSuffix(word, []byte("ais")) { // familiaux, pessoais
		return append(append(buffer, word[:len(word)-2]...), 'l')
	}
	word = bytes.TrimSuffix(word, []byte("s"))
	for len(word) > shortest && strings.IndexByte("aeiouyh", word[len(word)-1]) >= 0 { // h for cliniche
		word = word[:len(word)-1]
	}
	return append(buffer, word...)
}

// cutSuffix cuts a bracket or a date from the end of a candidate. It returns no suffix if there is neither.
func cutSuffix(text string) (name, suffix string) {
	text = strings.TrimRight(text, ". ")
	i := strings.IndexAny(text, "([0123456789")
	if i <= 0 {
		return text, ""
	}
	name, suffix = text[:i], text[i:]
	if isDate(suffix) {
		return trimDatePreposition(name), suffix
	}
	closing := strings.IndexAny(suffix, ")]")
	if (suffix[0] == '(' || suffix[0] == '[') && closing > 0 && (closing == len(suffix)-1 || isDate(suffix[closing+1:])) {
		return name, suffix
	}
	return text, ""
}

// isDate reports whether text is a date in figures, perhaps with a time.
func isDate(text string) bool {
	return strings.Trim(text, "0123456789/-.:, h") == "" && (strings.Contains(text, "/") || strings.Count(text, "-") > 1 || strings.Count(text, ".") > 1)
}

// trimDatePreposition drops the short word in "Analítica del 3/5" and "Labs on 3/5".
func trimDatePreposition(name string) string {
	name = strings.TrimRight(name, " ,-–")
	i := strings.LastIndexByte(name, ' ')
	if i > 0 && len(name)-i <= len(" del") {
		return name[:i]
	}
	return name
}

func dropBrackets(r rune) rune {
	if strings.ContainsRune("()[]", r) {
		return ' '
	}
	return r
}
