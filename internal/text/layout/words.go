package layout

import (
	"strings"
	"unicode"

	"github.com/medspan/medspan/internal/text/language"
)

// endsInConnective reports whether s ends in an article, preposition or
// conjunction, and not in a letter or an acronym that is spelt like one.
func (r *reader) endsInConnective(s string) bool {
	before, word := lastWord(s)
	if word == "" || !r.lang.IsConnective(word) {
		return false
	}
	glued := lastRune(before)
	if before != "" && !unicode.IsSpace(glued) && !strings.ContainsRune(openers, glued) {
		return false // "HLA-A", "mg/al"
	}
	if !hasLower(word) && hasLower(tail(before, nearby)) {
		return false // "amiloidosis AL"
	}
	return !isOneLetter(word) || !r.namesLetter(before)
}

// namesLetter reports whether a letter after s names a class, as after
// "vitamina" or "hepatitis B y".
func (r *reader) namesLetter(s string) bool {
	s, word := lastWord(strings.TrimRight(trimRight(s), ","))
	for range 3 {
		if !isOneLetter(word) && !r.lang.Is(language.Linker, word) || len(word) > 1 && r.lang.Is(language.Classifier, wordBefore(s)) {
			break
		}
		s, word = lastWord(strings.TrimRight(trimRight(s), ","))
	}
	return r.lang.Is(language.Classifier, word)
}

// isClassName reports whether a word can follow a classifier: "2", "C", "IIIb".
func isClassName(word string) bool {
	if len(word) > 4 {
		return false
	}
	return isOneLetter(word) || startsDigit(word) && len(word) <= 2 || numberOf(strings.TrimRight(word, "ABCabc")) > 0 && !startsDigit(word)
}
