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

// stoppedWord classifies the end of before, which a full stop follows.
func (r *reader) stoppedWord(before string) stopped {
	rest, word := lastWord(before)
	if word == "" || unicode.IsDigit(lastRune(word)) {
		return wholeWord
	}
	dotted, letters := word, isOneLetter(word)
	for range 6 { // take in the other parts of "p.ej" or "H.T.A"
		earlier, part := lastWord(strings.TrimSuffix(rest, "."))
		if !strings.HasSuffix(rest, ".") || part == "" || len(part) > 4 || startsDigit(part) {
			break
		}
		rest, dotted, letters = earlier, part+"."+dotted, letters && isOneLetter(part)
	}
	if letters && dotted == word {
		glued := rest != "" && !unicode.IsSpace(lastRune(rest)) && !strings.ContainsRune(openers+":,;", lastRune(rest))
		previous := strings.TrimRight(trimRight(rest), "º°")
		if glued || unicode.IsDigit(lastRune(previous)) && !isGenus(word) || namesLetter(rest) {
			return mayEnd
		}
		return initial
	}
	switch r.lang.Abbreviation(dotted + ".") {
	case language.NeverEnds:
		return neverEnds
	case language.BeforeNumber:
		return beforeNumber
	case language.MayEnd:
		if !letters || hasLower(dotted) {
			return mayEnd
		}
	case language.NotAbbreviation:
	}
	if letters {
		return acronym
	}
	return wholeWord
}

// isGenus reports whether a letter after a number is likelier a microbe's initial than a unit.
func isGenus(letter string) bool { return letter == "E" || letter == "K" || letter == "P" }

// fullStopEnds judges a full stop before a capital, a digit or a sign. body is
// next from its first letter or digit.
func (r *reader) fullStopEnds(before, next, body string) bool {
	kind := r.stoppedWord(before)
	if kind == wholeWord {
		return true
	}
	word, rest := firstWord(body)
	first := firstRune(next)
	// A capital shows something only in text that has lower case.
	cased := hasLower(word) || hasLower(tail(before, 12)) && hasLower(head(body, longestWord))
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
		return cased || !linkers.has(word)
	case isOneLetter(word) && strings.HasPrefix(rest, "."):
		return false // "J. A. Pérez"
	case !r.lang.IsCommon(word):
		return false
	case cased:
		return true
	case kind == initial:
		return !linkers.has(word)
	}
	return !r.lang.IsConnective(word) || articles.has(word)
}

// endsInLowerCase judges a full stop in a block that is typed without capitals.
// A short word may be an abbreviation that we do not know.
func (r *reader) endsInLowerCase(before, next string) bool {
	const longestAbbreviation = 7
	if linkers.has(next) || isNumbering(before) {
		return false
	}
	_, word := lastWord(before)
	switch r.stoppedWord(before) {
	case wholeWord:
		return len(word) > longestAbbreviation || r.lang.IsCommon(next)
	case mayEnd:
		return r.lang.IsCommon(next) && (!r.lang.IsConnective(next) || articles.has(next))
	default:
		return false
	}
}

// endingAtFullStop classifies a line that ends in before and a full stop. An
// abbreviation may end a list's item, so alone it says nothing.
func (r *reader) endingAtFullStop(before, next string) ending {
	kind := r.stoppedWord(before)
	if kind != initial && kind != neverEnds && kind != beforeNumber || !startsLower(next) && r.fullStopEnds(before, next, next) {
		return stop
	}
	rest, _ := lastWord(before)
	if r.endsInConnective(trimRight(rest)) || kind == beforeNumber && startsDigit(next) {
		return goesOn // "por S.⏎Aureus"
	}
	return open
}
