package layout

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/medspan/medspan/internal/text/language"
)

// An ending is what a line's last characters say about the break after them.
type ending uint8

const (
	open   ending = iota // nothing
	goesOn               // a comma, a connective, half a word
	stop                 // the end of a sentence
	colon
)

// endingOf classifies the end of a line. next is the line under it, or "".
func (r *reader) endingOf(l *line, next string) ending {
	s := r.text[l.Start:l.End]
	last, size := utf8.DecodeLastRuneInString(s)
	switch {
	case inWord(last):
		if strings.HasPrefix(r.text[l.End:], softHyphen) || r.endsInConnective(s) || r.cutsClassName(s, next) || closesBracket(s, next) {
			return goesOn
		}
		return open
	case strings.ContainsRune(",([{¿¡", last):
		return goesOn
	case last == '-' || last == '‐':
		_, half := lastWord(s[:len(s)-size])
		if unicode.IsLetter(lastRune(half)) || unicode.IsMark(lastRune(half)) {
			return goesOn
		}
	}
	bare := strings.TrimRightFunc(s, isCloser)
	switch last = lastRune(bare); {
	case last == ':':
		return colon
	case last == '.' && bare == s && next != "":
		return r.endingAtFullStop(s, next)
	case isTerminator(last):
		return stop
	case closesBracket(s, next):
		return goesOn
	}
	return open
}

// cutsClassName reports a break such as the one in "tipo⏎2" or "hepatitis⏎C".
func (r *reader) cutsClassName(s, next string) bool {
	name, rest := firstWord(next)
	if !isClassName(name) || !r.lang.Is(language.Classifier, wordBefore(s)) {
		return false
	}
	// In a list, "hepatitis⏎E. coli" and "gripe⏎2 abortos" are two items each.
	following, _ := firstWord(trimLeft(strings.TrimPrefix(rest, ".")))
	if strings.HasPrefix(rest, ".") {
		return following == "" || r.lang.IsCommon(following)
	}
	if !startsDigit(name) {
		return !r.lang.IsConnective(name) || !r.lang.Is(language.Article, following) // "A los 20 años"
	}
	return following == "" || r.lang.IsCommon(following) || !strings.HasSuffix(strings.ToLower(following), "s")
}

// closesBracket reports whether s leaves a bracket open that next closes.
func closesBracket(s, next string) bool {
	s = tail(s, widestMargin)
	if !strings.Contains(s, "(") || strings.Contains(s[strings.LastIndexByte(s, '('):], ")") {
		return false
	}
	inside, _, closed := strings.Cut(head(next, widestMargin), ")")
	return closed && !strings.Contains(inside, "(")
}
