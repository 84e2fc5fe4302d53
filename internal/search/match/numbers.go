package match

import (
	"strings"

	"github.com/medspan/medspan/internal/text/language"
	"github.com/medspan/medspan/internal/text/meaning"
)

// This file tells the number or letter of a disease's type from that of a list's item.

func (s *sentence) isKind(at int, kind meaning.Kind) bool {
	return s.isContent(at) && s.tokens[at].Alone.Words[0].Kind == kind
}

// isItemLabel reports whether a token may only number its item, as in "1. Diabetes", "#5 CKD" or "b. Hepatitis".
func (f *Finder) isItemLabel(at int) bool {
	t := &f.tokens[at]
	hasStop := strings.HasPrefix(f.sentence.text[t.End:], ". ")
	if f.isKind(at, meaning.Letter) {
		return hasStop && at == 0
	}
	return f.isKind(at, meaning.Number) && f.isEdge(at+1) && (hasStop || t.before >= colon)
}

// startsWithItemLabel is true of "1. Diabetes", which has the words of "type 1 diabetes". Most
// letters in that place are initials, as in "E. coli", unless the next word takes one as its type.
func (f *Finder) startsWithItemLabel(c *candidate) bool {
	at := c.whole.first
	if c.literal || c.whole.length() == 1 || !f.isItemLabel(at) {
		return false
	}
	return f.isKind(at, meaning.Number) || f.text.Language.Is(language.Classifier, f.tokens[at+1].Text)
}

// isAside reports whether a number or a letter before a match says nothing of which disease it is.
// A number does only after a word such as "type". A grade is that of any disease.
func (f *Finder) isAside(at int) bool {
	if !f.isKind(at, meaning.Number) {
		return f.isItemLabel(at)
	}
	return f.gapAt(at) > space || !f.text.Language.Is(language.Classifier, f.tokens[at-1].Text) || f.tokens[at-1].Text == "grade"
}
