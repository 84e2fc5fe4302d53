package conll

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// knownHeadings has the headings of each role, the surest first, as foldHeading spells them.
var knownHeadings = [roles][]string{
	tokenRole:    {"token", "word", "form", "palabra", "text", "texto"},
	tagRole:      {"nertag", "ner", "ne", "biotag", "bio", "iobtag", "iob", "iob2", "label", "etiqueta", "tag"},
	documentRole: {"docid", "documentid", "document", "doc", "noteid", "filename", "file", "documento"},
	sentenceRole: {"sentenceid", "sentid", "sentenceidx", "sentence", "sent"},
}

func foldHeading(heading string) string {
	return strings.TrimSuffix(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, heading), "s")
}

// findHeading returns the column of the first name that is a heading, or none.
func findHeading(headings []string, names ...string) int {
	for _, name := range names {
		column := slices.Index(headings, name)
		if column < 0 && foldHeading(name) != "" {
			column = slices.IndexFunc(headings, func(heading string) bool { return foldHeading(heading) == foldHeading(name) })
		}
		if column >= 0 {
			return column
		}
	}
	return none
}

// splitHeader also returns the comma or semicolon of a CSV file.
func splitHeader(text string, comma byte) (cells, byte) {
	last := strings.LastIndexAny(text, ",;")
	if comma == 0 && last >= 0 && !strings.Contains(text, "\t") {
		comma = text[last]
	}
	return split(text, comma), comma
}

// multiwordHeader matches headings of several words, such as "Token text" and "NER tag".
var multiwordHeader = regexp.MustCompile(`(?i)^\W*(token|word|text|form)s?\W(.*\W)?(tag|label|ner|ner_tag|bio|iob)s?\W*$`)

// findHeader returns the index of the row of headings, or -1. It comes before
// the first row with a tag, and may have a spreadsheet's title above it.
func findHeader(lines []line, comma byte, named map[string]string) int {
	const maxTitleRows = 10
	var above []int
	width := 0
	for i, l := range lines {
		if l.kind != rowLine {
			continue
		}
		row := split(l.Text, comma)
		if row.endsInTag() || row.hasTag() && slices.ContainsFunc(above, func(i int) bool { return isHeader(lines[i].Text, comma, len(row.values), named) }) {
			width = len(row.values)
			break
		}
		if len(above) > maxTitleRows {
			break
		}
		above = append(above, i)
	}
	for n, i := range slices.Backward(above) {
		if !isHeader(lines[i].Text, comma, width, named) {
			continue
		}
		headings, _ := splitHeader(lines[i].Text, comma)
		if slices.ContainsFunc(above[:n], func(i int) bool {
			row := split(lines[i].Text, comma)
			return row.hasTag() && len(row.values) >= len(headings.values)
		}) {
			break // the lines above are rows, not a title
		}
		return i
	}
	return -1
}

func isHeader(text string, comma byte, width int, named map[string]string) bool {
	headings, _ := splitHeader(text, comma)
	has := func(names ...string) bool { return findHeading(headings.values, names...) != none }
	if headings.hasTag() || len(headings.values) < 2 {
		return false
	}
	for _, name := range named {
		_, err := strconv.Atoi(name)
		if err != nil && has(name) {
			return true
		}
	}
	return multiwordHeader.MatchString(text) || has(knownHeadings[tokenRole]...) && (has(knownHeadings[tagRole]...) || len(headings.values) == width)
}
