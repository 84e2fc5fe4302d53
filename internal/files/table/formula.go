package table

import (
	"regexp"
	"strings"
	"unicode"
)

// mark makes a spreadsheet take a cell for text.
const mark = "'"

var negativeNumber = regexp.MustCompile(`^-\d+([.,]\d+)?$`)

// Cell returns a text as it is written in a table with this delimiter.
//
// A text that a spreadsheet would run gets an apostrophe and CSV's quotes, as
// in "'=1+1". Readers take an apostrophe off only such a cell, so a text that
// starts with one of its own needs another only if it must be quoted.
func Cell(text string, delimiter rune) string {
	if !IsFormula(text) && !strings.ContainsAny(text, "\"\t\r\n") && !strings.ContainsRune(text, delimiter) {
		return text
	}
	return Quote(Escape(text))
}

// Quote puts a text in CSV's quotes.
func Quote(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` }

// Escape puts an apostrophe before a formula, and before one that already has
// some, so that [Unescape] can undo it.
func Escape(text string) string {
	if IsFormula(strings.TrimLeft(text, mark)) {
		return mark + text
	}
	return text
}

// Unescape undoes [Escape]. It leaves any other apostrophe, as in 'flu.
func Unescape(cell string) string {
	if strings.HasPrefix(cell, mark) && IsFormula(strings.TrimLeft(cell, mark)) {
		return cell[len(mark):]
	}
	return cell
}

// IsFormula reports whether a spreadsheet may run a text. It looks past the
// space and quotes that an import may strip. East Asian ones take wide signs too.
func IsFormula(text string) bool {
	for _, r := range text {
		switch {
		case strings.ContainsRune("=+-@\t\r＝＋－＠", r):
			return !negativeNumber.MatchString(text)
		case r != '"' && !unicode.IsSpace(r) && !unicode.In(r, unicode.Cc, unicode.Cf):
			return false
		}
	}
	return false
}
