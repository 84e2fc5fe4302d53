package meaning

import (
	"slices"
	"strconv"
	"strings"

	"github.com/medspan/medspan/internal/text/language"
)

// numerals has the Roman numerals that number types, stages and factors.
var numerals = func() map[string]string {
	all := map[string]string{}
	for n := 1; n < 30; n++ {
		ones := [...]string{"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"}[n%10]
		all[strings.Repeat("x", n/10)+ones] = strconv.Itoa(n)
	}
	return all
}()

// ordinalEndings follow the digits of 2nd, 1er and 3º. NFKC has made º into o.
var ordinalEndings = strings.Fields("st nd rd th o er ere re e eme do da ro ra to ta")

// markAt reads a number or a letter at a token, and returns how many tokens it has, or 0.
// listed is true if the token is also a function word, as A and E are.
func (b *builder) markAt(at int, listed bool) (kind Kind, stem string, length int) {
	t := b.tokens[at]
	switch {
	case t.isNumber():
		return b.numberAt(at)
	case len(t.text) > 6 || t.next == '\'' && listed:
		return Plain, "", 0
	case t.isLetter() && listed && !b.standsAsLetter(at):
		return Plain, "", 0
	case t.text == "x" && !b.followsNumbered(at):
		return Letter, t.text, 1
	case numerals[t.text] != "":
		return Number, numerals[t.text], 1
	case t.isLetter():
		return Letter, t.text, 1
	}
	// Stage IIIb is 3 and then b.
	number, letter := numerals[t.text[:len(t.text)-1]], t.text[len(t.text)-1:]
	if number != "" && letter >= "a" && letter <= "d" && b.followsNumbered(at) {
		b.add(t, Word{Stem: number, Kind: Number}, 0)
		return Letter, letter, 1
	}
	return Plain, "", 0
}

func (b *builder) numberAt(at int) (kind Kind, stem string, length int) {
	t := b.tokens[at]
	stem = strings.ReplaceAll(t.text, ",", ".")
	var next token
	if at+1 < len(b.tokens) {
		next = b.tokens[at+1]
	}
	switch {
	case b.followsNumbered(at) || t.attached:
	case b.units[next.text], next.text == "c" && (t.next == '°' || len(stem) > 1):
		return Measurement, stem, 2
	case next.text == "o" && at+2 < len(b.tokens) && b.tokens[at+2].text == "c":
		return Measurement, stem, 3
	case strings.Contains(stem, ".") || t.next == '%':
		return Measurement, stem, 1
	case next.attached && (slices.Contains(ordinalEndings, next.text) || next.text == "a" && at+2 < len(b.tokens)):
		return Number, stem, 2
	}
	return Number, stem, 1
}

func (b *builder) followsNumbered(at int) bool {
	return at > 0 && b.entries[at-1].traits&numbered != 0 && b.tokens[at-1].clause == b.tokens[at].clause
}

// standsAsLetter tells the A of "hepatitis A" and the E of "E. coli" from connectives.
func (b *builder) standsAsLetter(at int) bool {
	t := b.tokens[at]
	endsClause := at+1 == len(b.tokens) || b.tokens[at+1].clause != t.clause
	if endsClause || t.attached || t.next == '.' || b.tokens[at+1].attached || t.capital && at > 0 || t.next == '-' && at == 0 {
		return true
	}
	if at == 0 || t.text == "y" || t.text == "o" {
		return false
	}
	// The e of "hepatite e cirrose" is "and", so only a word such as "type" makes it a letter.
	return b.followsNumbered(at) || t.text != "e" && b.languages.Of("", "en").Is(language.Classifier, b.tokens[at-1].text)
}
