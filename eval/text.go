package eval

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// mistakesInText keeps the text report to about one screen.
const mistakesInText = 10

// String returns the report as plain-text tables. The scores of each document
// are left to the JSON and the HTML page.
func (r *Report) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s\n", r.title(), r.conditions())
	for i, g := range r.scoreGrids() {
		g.writeText(&text)
		if c := r.Confidence; i == 0 && c != nil && r.Task != taskAssertion {
			fmt.Fprintf(&text, "\n95%% intervals: precision %s, recall %s, F1 %s\n",
				r.formatInterval(c.Precision), r.formatInterval(c.Recall), r.formatInterval(c.F1))
		}
	}
	if len(r.Mistakes) > 0 {
		r.mistakeGrid(mistakesInText).writeText(&text)
	}
	if len(r.Notes) > 0 {
		fmt.Fprintf(&text, "\n%s\n", strings.Join(r.Notes, "\n"))
	}
	return text.String()
}

// writeText aligns numbers on the right and words on the left, which
// text/tabwriter cannot do in one table.
func (g grid) writeText(text *strings.Builder) {
	widths := make([]int, len(g.Rows[0]))
	for _, row := range g.Rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	text.WriteByte('\n')
	for _, row := range g.Rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			format := "%-*s"
			if g.Numeric(i) {
				format = "%*s"
			}
			cells[i] = fmt.Sprintf(format, widths[i], strings.Map(replaceControl, cell))
		}
		fmt.Fprintln(text, strings.TrimRight(strings.Join(cells, "  "), " "))
	}
}

// replaceControl keeps a mention from moving a terminal's cursor.
func replaceControl(r rune) rune {
	if unicode.IsControl(r) {
		return unicode.ReplacementChar
	}
	return r
}
