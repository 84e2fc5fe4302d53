package ner

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

var caseFolder = cases.Fold() // stateless, unlike the other casers

// fold returns the form in which a word is compared. It reuses buffer, which
// must be empty.
func (c GazetteerConfig) fold(buffer []byte, word string) []byte {
	for _, b := range []byte(word) {
		switch {
		case b >= utf8.RuneSelf:
			return c.foldUnicode(buffer[:0], word)
		case c.IgnoreCase && 'A' <= b && b <= 'Z':
			b += 'a' - 'A'
		}
		buffer = append(buffer, b)
	}
	return buffer
}

// foldUnicode is fold for a word that is not ASCII. Whatever the config, it
// decomposes accented letters, and replaces the apostrophes and hyphens of word
// processors with plain ones.
func (c GazetteerConfig) foldUnicode(buffer []byte, word string) []byte {
	if c.IgnoreCase {
		word = caseFolder.String(word)
	}
	var previous rune
	return bytes.Map(func(r rune) rune {
		letter := unicode.ToLower(previous)
		previous = r
		switch {
		case r == '\u0303' && letter == 'n', r == '\u0306' && letter == 'и': // ñ and й are letters of their own
		case c.IgnoreAccents && r >= 0x300 && r <= 0x36f: // other marks are vowels, as in Devanagari
			return -1
		case r == '’':
			return '\''
		case r == '\u2010', r == '\u2011', r == '–':
			return '-'
		}
		return r
	}, norm.NFD.AppendString(buffer, word))
}
