package table

import (
	"regexp"
	"strings"
	"unicode"
)

// mark makes a spreadsheet take a cell for text.
const mark = "'"

var negativeNumber = regexp.MustCompile(`^-\d+([.,]\d+)?$`)

// Escape puts an apostrophe before a text that a spreadsheet would run as a
// formula. A text that already looks escaped gets one more, so that [Unescape]
// can undo it.
func Escape(text string) string {
	if isFormula(text) {
		return mark + text
	}
	return text
}

// Unescape undoes [Escape]. It leaves any other apostrophe, as in 'flu.
func Unescape(cell string) string {
	text, marked := strings.CutPrefix(cell, mark)
	if marked && isFormula(text) {
		return text
	}
	return cell
}

// isFormula looks past marks, and past the space and quotes that an import may strip.
func isFormula(text string) bool {
	text = strings.TrimLeft(text, mark)
	start := strings.TrimLeftFunc(text, func(r rune) bool {
		return r == '"' || r != '\t' && r != '\r' && (unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Cf))
	})
	return start != "" && strings.IndexByte("=+-@\t\r", start[0]) >= 0 && !negativeNumber.MatchString(text)
}
