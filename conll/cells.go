package conll

import (
	"encoding/csv"
	"slices"
	"strings"

	"github.com/medspan/medspan/internal/text/tags"
)

// cells are the fields of a row, up to the last that is not empty.
type cells struct {
	values []string
	spaced bool // spaces separate them, so a label may have been cut
}

// split cuts a line at the first of these that it has: tabs; comma, which is the
// file's comma or semicolon, or 0; spaces; any comma or semicolon.
func split(text string, comma byte) cells {
	text = strings.TrimRight(text, " \t")
	trimmed := strings.TrimLeft(text, " \t")
	last := strings.LastIndexAny(trimmed, ",;")
	separator := " "
	switch {
	case strings.Contains(trimmed, "\t"):
		separator = "\t"
	case comma != 0 && strings.IndexByte(trimmed, comma) >= 0:
		text, separator = trimmed, string(comma)
	case last >= 0 && !strings.Contains(trimmed, " "):
		text, separator = trimmed, trimmed[last:last+1]
	default:
		text = trimmed
	}
	values := strings.Split(text, separator)
	if isQuoted(trimmed, separator) {
		r := csv.NewReader(strings.NewReader(strings.TrimLeft(text, " ")))
		r.Comma = rune(separator[0])
		unquoted, err := r.Read()
		if err == nil {
			values = unquoted
		}
	}
	for i, value := range values {
		values[i] = strings.Trim(value, " ")
	}
	for len(values) > 0 && values[len(values)-1] == "" {
		values = values[:len(values)-1]
	}
	if separator == " " {
		return cells{values, true}.compact()
	}
	return cells{values: values}
}

// isQuoted reports whether a spreadsheet has quoted the line's fields. Between
// tabs and spaces, quotes are more often a token's own.
func isQuoted(text, separator string) bool {
	if separator == "," || separator == ";" {
		return strings.Contains(text, `"`)
	}
	quote := separator + `""""` + separator
	return strings.HasPrefix(text, quote[1:]) || strings.Contains(text, quote) || strings.HasPrefix(text, `"`) && strings.HasSuffix(text, `"`)
}

// compact leaves out the empty cells, which mostly come from lining columns up.
func (c cells) compact() cells {
	if slices.Contains(c.values, "") {
		c.values = slices.DeleteFunc(slices.Clone(c.values), func(value string) bool { return value == "" })
	}
	return c
}

// at returns "" for a column that the row lacks.
func (c cells) at(column int) string {
	if column < 0 || column >= len(c.values) {
		return ""
	}
	return c.values[column]
}

func (c cells) last() string { return c.at(len(c.values) - 1) }

func (c cells) endsInTag() bool { return isTag(c.last()) && len(c.compact().values) > 1 }

// hasTag reports whether any cell is a tag. A bare B, I, E or S counts only in the
// last cell, since elsewhere it is more often a word.
func (c cells) hasTag() bool {
	return c.endsInTag() || len(c.values) > 1 && slices.ContainsFunc(c.values, func(value string) bool { return value == "O" || isLabelled(value) })
}

func isTag(s string) bool {
	_, ok := tags.Parse(s)
	return ok
}

func isLabelled(s string) bool { return len(s) > 1 && isTag(s) }
