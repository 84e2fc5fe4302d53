package layout

import (
	"strings"
	"unicode"
)

// A shape is a form that the lines of a list without markers may share.
type shape uint8

const (
	plain  shape = iota
	row          // cells between tabs, bars or runs of spaces
	field        // "Peso: 70 kg"
	amount       // "Enalapril 10 mg"
)

func (r *reader) shapeOf(s string) shape {
	s = head(s, widestMargin)
	if strings.Contains(s, "\t") || strings.Contains(s, "|") || strings.Contains(s, "   ") {
		return row
	}
	if hasLabel(s) {
		return field
	}
	previous, words := "", 0
	for word := range strings.FieldsSeq(s) {
		switch {
		case words > 0 && startsDigit(word) && !r.lang.IsCommon(previous):
			return amount
		case words == 3 || !unicode.IsLetter(firstRune(word)) || strings.ContainsAny(word, ",.;"):
			return plain
		}
		previous = word
		words++
	}
	return plain
}

// hasLabel reports whether s starts with a few words and a colon.
func hasLabel(s string) bool {
	label, value, found := strings.Cut(head(s, longestWord), ":")
	isTime := startsDigit(value) && unicode.IsDigit(lastRune(label))
	return found && !isTime && unicode.IsLetter(firstRune(label)) && strings.Count(label, " ") <= 4 &&
		!strings.Contains(label, ", ") && !strings.Contains(label, ". ") && !strings.Contains(label, ";")
}
