package eval

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/table"
)

// AddCodes copies a mention TSV with a code in each row, and its other columns
// as they are, but for formulas, which it escapes as [WriteMentions] does. link
// is given the rows' mentions, and replaces their links. A bad row that cfg
// skips keeps its cells. A table with no header gets one.
func AddCodes(w io.Writer, r io.Reader, cfg *TSVConfig, link func([]medspan.Mention) error) error {
	t, err := openTSV(r, cfg)
	if err != nil {
		return err
	}
	if err := t.checkDialect(); err != nil {
		return err
	}
	var (
		rows     []table.Row
		mentions []medspan.Mention
		places   = map[int]int{} // from a row's line to the index of its mention
	)
	for row, err := range t.Rows() {
		if err != nil {
			return err
		}
		if m, err := t.mention(row); err == nil {
			places[row.Line], mentions = len(mentions), append(mentions, m)
		} else if err := t.reject(row, err); err != nil {
			return err
		}
		rows = append(rows, row)
	}
	if err := link(mentions); err != nil {
		return err
	}

	out, at := bufio.NewWriter(w), t.at[colCode]
	if at < 0 {
		at = len(t.header)
	}
	width, delimiter := max(len(t.header), at+1), string(t.delimiter())
	fmt.Fprintln(out, strings.Join(t.copyHeader(width, at), delimiter))
	for _, row := range rows {
		cells := t.copyRow(row, width)
		if place, ok := places[row.Line]; ok {
			cells[at] = t.cell(mentions[place].Code())
			if !t.copiesLiteral(row, t.at[colText]) {
				cells[t.at[colText]] = t.copiedCell(mentions[place].Text)
			}
		}
		fmt.Fprintln(out, strings.Join(cells, delimiter))
	}
	return out.Flush() // reports any earlier failure too
}

func (t *tsv) copyHeader(width, codeAt int) []string {
	cells := append(make([]string, 0, width), t.header...)[:width]
	if t.Header != nil {
		cells = t.copyRow(*t.Header, width)
	}
	if !t.Named(colCode) {
		cells[codeAt] = "code"
	}
	return cells
}

func (t *tsv) copyRow(row table.Row, width int) []string {
	cells := make([]string, max(width, row.Len()))
	for i := range cells {
		if t.copiesLiteral(row, i) {
			cells[i] = oneLine(row.Literal(i))
		} else {
			cells[i] = t.copiedCell(row.Value(i))
		}
	}
	return cells
}

// copiesLiteral reports whether a cell can be copied as it was written, which
// keeps its quotes whichever kind they are.
func (t *tsv) copiesLiteral(row table.Row, i int) bool {
	return t.TabSeparated() && !t.Comma && (t.Rules.official() || !table.IsFormula(row.Literal(i)))
}

// copiedCell writes a cell that is not copied literally. It quotes as CSV does, even in a scorer's dialect.
func (t *tsv) copiedCell(text string) string {
	if t.Rules.official() {
		return quoted(oneLine(text))
	}
	return t.cell(text)
}
