package layout

import (
	"strings"
	"unicode"

	"github.com/medspan/medspan/internal/text/language"
)

// A stopped is the kind of word that a full stop follows.
type stopped uint8

const (
	wholeWord    stopped = iota
	initial              // "S."
	acronym              // "H.T.A."
	neverEnds            // "Dr."
	beforeNumber         // "fig."
	mayEnd               // "mg.", and the letter of "hepatitis C." or "38 ºC."
)

// stoppedWord classifies the last word of s, which ends in a full stop.
func (r *reader) stoppedWord(s string) stopped {
	rest, word := lastWord(s[:len(s)-1])
	if word == "" || unicode.IsDigit(lastRune(word)) {
		return wholeWord
	}
	letters, parts := isOneLetter(word), 1
	for range 6 { // take in the other parts of "p.ej" or "H.T.A"
		if !strings.HasSuffix(rest, ".") {
			break
		}
		earlier, part := lastWord(rest[:len(rest)-1])
		if part == "" || len(part) > 4 || startsDigit(part) {
			break
		}
		rest, letters, parts = earlier, letters && isOneLetter(part), parts+1
	}
	if letters && parts == 1 {
		glued := rest != "" && !unicode.IsSpace(lastRune(rest)) && !strings.ContainsRune(openers+":,;", lastRune(rest))
		previous := strings.TrimRight(trimRight(rest), "º°")
		if glued || unicode.IsDigit(lastRune(previous)) && !isGenus(word) || r.namesLetter(rest) {
			return mayEnd
		}
		return initial
	}
	dotted := withoutHidden(s[len(rest):])
	switch r.lang.Abbreviation(dotted) {
	case language.NeverEnds:
		return neverEnds
	case language.BeforeNumber:
		return beforeNumber
	case language.MayEnd:
		if !letters || hasLower(dotted) {
			return mayEnd
		}
	case language.NotAbbreviation:
		// Among capitals, "DR." may be "Dr." as well as an acronym.
		if len(dotted) <= 4 && !hasLower(tail(s, nearby)) && r.lang.Abbreviation(strings.ToLower(dotted)) == language.NeverEnds {
			return acronym
		}
	}
	if letters {
		return acronym
	}
	return wholeWord
}

// isGenus reports whether a letter after a number is likelier a microbe's initial than a unit.
func isGenus(letter string) bool { return letter == "E" || letter == "K" || letter == "P" }

// fullStopEnds judges the full stop that ends s, before a capital, a digit or a sign. body is
// next from its first letter or digit.
func (r *reader) fullStopEnds(s, next, body string) bool {
	kind := r.stoppedWord(s)
	if kind == wholeWord {
		return true
	}
	word, rest := firstWord(body)
	first := firstRune(next)
	// A capital shows something only in text that has lower case.
	cased := hasLower(word) || hasLower(tail(s, nearby)) && hasLower(head(body, 2*nearby))
	switch {
	case isBullet(first):
		return true
	case kind == neverEnds:
		return false
	case kind == beforeNumber:
		return !startsDigit(word)
	case startsDigit(word) || first == '(' || word == "":
		return false
	case kind == mayEnd:
		return cased || !r.lang.Is(language.Linker, word)
	case isOneLetter(word) && strings.HasPrefix(rest, "."):
		return false // "J. A. Pérez"
	case !r.lang.IsCommon(word):
		return false
	case cased:
		return true
	case kind == initial:
		return !r.lang.Is(language.Linker, word)
	}
	return !r.lang.IsConnective(word) || r.lang.Is(language.Article, word)
}

// endsInLowerCase judges the full stop that ends s, in a block that is typed without
// capitals. A short word may be an abbreviation that we do not know.
func (r *reader) endsInLowerCase(s, next string) bool {
	const longestAbbreviation = 7
	if r.lang.Is(language.Linker, next) || isNumbering(s) {
		return false
	}
	_, word := lastWord(s[:len(s)-1])
	switch r.stoppedWord(s) {
	case wholeWord:
		return len(word) > longestAbbreviation || r.lang.IsCommon(next)
	case mayEnd:
		return r.lang.IsCommon(next) && (!r.lang.IsConnective(next) || r.lang.Is(language.Article, next))
	default:
		return false
	}
}

// endingAtFullStop classifies a line that ends in a full stop. An
// abbreviation may end a list's item, so alone it says nothing.
func (r *reader) endingAtFullStop(s, next string) ending {
	kind := r.stoppedWord(s)
	if kind != initial && kind != neverEnds && kind != beforeNumber || !startsLower(next) && r.fullStopEnds(s, next, next) {
		return stop
	}
	rest, word := lastWord(s[:len(s)-1])
	isSideOrClass := strings.ContainsAny(word, "ADILRVXadilrvx")
	if kind == initial && !isSideOrClass || r.endsInConnective(trimRight(rest)) || kind == beforeNumber && startsDigit(next) {
		return goesOn // "por S.⏎Aureus"
	}
	return open
}
