package fold

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	firstAccent, lastAccent = '\u0300', '\u036f'
	tilde, breve, dotAbove  = '\u0303', '\u0306', '\u0307'
	nonJoiner, joiner       = '\u200c', '\u200d'
)

// Invisible reports whether r, after the letter previous, is neither seen nor
// spelling: a soft hyphen, a zero-width space, a byte order mark or a mark of direction.
func Invisible(previous, r rune) bool {
	switch {
	case r < '\u034f':
		return r == '\u00ad'
	case r == nonJoiner, r == joiner:
		return !unicode.In(previous, joiningScripts...)
	}
	return r == '\u034f' || unicode.Is(unicode.Variation_Selector, r) ||
		unicode.Is(unicode.Cf, r) && !unicode.Is(unicode.Prepended_Concatenation_Mark, r)
}

// visible returns a text without its invisible characters.
func visible(text string) string {
	previous := ' '
	return strings.Map(func(r rune) rune {
		if Invisible(previous, r) {
			return -1
		}
		if !unicode.IsMark(r) {
			previous = r
		}
		return r
	}, text)
}

// joiningScripts spell with the zero-width joiner and non-joiner.
var joiningScripts = []*unicode.RangeTable{
	unicode.Arabic, unicode.Syriac, unicode.Nko, unicode.Mongolian, unicode.Myanmar, unicode.Khmer,
	unicode.Devanagari, unicode.Bengali, unicode.Gurmukhi, unicode.Gujarati, unicode.Oriya,
	unicode.Tamil, unicode.Telugu, unicode.Kannada, unicode.Malayalam, unicode.Sinhala,
}

// isIgnoredMark reports whether r, in a decomposed text, is a mark that is left out.
func isIgnoredMark(previous, r rune, ignore Ignore) bool {
	if r < firstAccent || r > lastAccent {
		return false
	}
	letter := unicode.ToLower(previous)
	if ignore&Accents != 0 {
		ownLetter := r == tilde && letter == 'n' || r == breve && letter == 'и'
		return !ownLetter
	}
	return ignore&Case != 0 && r == dotAbove && letter == 'i' // the Turkish İ is the capital of i
}

var ligatures = map[rune]string{
	'æ': "ae", 'œ': "oe", 'Æ': "AE", 'Œ': "OE", 'ĳ': "ij", 'Ĳ': "IJ",
	'ﬀ': "ff", 'ﬁ': "fi", 'ﬂ': "fl", 'ﬃ': "ffi", 'ﬄ': "ffl", 'ﬅ': "st", 'ﬆ': "st",
}

// dependsOnNeighbours reports whether a tabled character cannot be folded alone.
func dependsOnNeighbours(r rune, ignore Ignore) bool {
	switch r {
	case 'Σ', 'σ', 'ς':
		return ignore&Case != 0
	case 'Æ', 'Œ', 'Ǣ', 'Ǽ':
		return ignore&Case == 0
	}
	return firstAccent <= r && r <= lastAccent
}

// appendPlain appends the plain form of the first character of text.
func appendPlain(folded []byte, previous rune, text string, ignore Ignore) []byte {
	r, size := utf8.DecodeRuneInString(text)
	if ignore&Case != 0 && !unicode.IsMark(r) {
		r = unicode.ToLower(unicode.ToUpper(r))
		switch {
		case r == 'ß':
			return append(folded, "ss"...)
		case r == 'σ' && unicode.In(previous, unicode.Greek, unicode.Mn) && !unicode.Is(unicode.Ll, unicode.ToLower(nextBase(text[size:]))):
			r = 'ς' // the form that ends a word
		}
	}
	switch r {
	case '‘', '’', 'ʼ', '´', '′':
		r = '\''
	case '“', '”':
		r = '"'
	case '\u2010', '\u2011', '\u2012', '–', '—', '\u2212':
		r = '-'
	case '\u00b5':
		r = '\u03bc'
	}
	letters, isLigature := ligatures[r]
	if !isLigature {
		return utf8.AppendRune(folded, r)
	}
	if (r == 'Æ' || r == 'Œ') && unicode.IsLower(nextBase(text[size:])) { // Oedème, but OEDÈME
		letters = letters[:1] + "e"
	}
	return append(folded, letters...)
}

// nextBase returns the first character that is no mark, or a space.
func nextBase(text string) rune {
	for _, r := range text {
		if !unicode.IsMark(r) {
			return r
		}
	}
	return ' '
}
