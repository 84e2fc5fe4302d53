package eval

import (
	"fmt"
	"io"
	"slices"

	"github.com/medspan/medspan/internal/files/table"
	"github.com/medspan/medspan/internal/text/flags"
)

// A tsv is a table whose columns have been found.
type tsv struct {
	*table.Table
	TSVConfig
	// at gives the position of each of the columns, or -1.
	at     []int
	header []string
	// detailsAt and flagsAt give the positions of those groups of columns, or are nil.
	detailsAt, flagsAt []int
	// unheaded are the columns that must be empty.
	unheaded []int
}

func openTSV(r io.Reader, cfg *TSVConfig) (*tsv, error) {
	t := &tsv{}
	if cfg != nil {
		t.TSVConfig = *cfg
	}
	if err := ruleSets.Check(t.Rules); err != nil {
		return nil, err
	}
	schema, err := table.NewSchema(t.Columns, columns...)
	if err != nil {
		return nil, err
	}
	t.Table, err = schema.Read(r)
	if err != nil {
		return nil, err
	}
	if err := t.Check(); err != nil {
		return nil, err
	}
	for column := range columns {
		t.at = append(t.at, t.Index(column))
	}
	if t.Header == nil {
		return t, t.makeHeader()
	}
	return t, t.takeHeader()
}

func (t *tsv) takeHeader() error {
	t.header, t.unheaded = t.Header.Cells(), t.Unheaded()
	t.nameColumns()
	seen := map[string]bool{}
	for _, i := range t.Others() {
		heading := t.Header.Cell(i)
		if seen[heading] && heading != "" {
			return t.Reject(t.Header.Line, fmt.Errorf("the header has the column %.30q twice: rename one", heading), nil)
		}
		seen[heading] = true
	}
	t.flagsAt, t.detailsAt = t.findGroup(flags.Names[:]), t.findGroup(longDetails)
	if t.detailsAt == nil {
		t.detailsAt = t.findGroup(shortDetails)
	}
	return t.CheckTitle(t.looksLikeRow)
}

// findGroup returns the positions of the columns with these headings, or nil unless all are there.
func (t *tsv) findGroup(headings []string) (at []int) {
	others := t.Others()
	for _, heading := range headings {
		i := slices.IndexFunc(others, func(column int) bool { return table.SameName(t.Header.Cell(column), heading) })
		if i < 0 {
			return nil
		}
		at = append(at, others[i])
	}
	return at
}

// makeHeader makes up a header for a table whose columns are all named by number. Its first
// row of several cells gives its width.
func (t *tsv) makeHeader() error {
	for row := range t.Peek() {
		if row.Len() < 2 {
			continue
		}
		if last := slices.Max(t.at[:colCode]); last >= row.Width() {
			return t.Reject(row.Line, table.Unclear("column %d is named, and the row has %d", last+1, row.Width()), nil)
		}
		if !t.HeaderStated() && !isOffset(row.Cell(t.at[colStart])) && !isOffset(row.Cell(t.at[colEnd])) {
			return t.Reject(row.Line, table.Unclear("the first row has no offsets in the named columns: if it is a header, name the columns with header=yes"), nil)
		}
		for i := range row.Width() {
			t.header = append(t.header, fmt.Sprint("column_", i+1))
		}
		break
	}
	if last := slices.Max(t.at); last > len(t.header) { // the code can be a new last column
		return t.Reject(0, table.Unclear("column %d is named, and the table has %d", last+1, len(t.header)), nil)
	}
	t.nameColumns()
	return nil
}

// nameColumns names each column that has no heading after its role.
func (t *tsv) nameColumns() {
	for column, i := range t.at {
		for len(t.header) <= i {
			t.header = append(t.header, "")
		}
		if i >= 0 && (t.Header == nil || t.header[i] == "") {
			t.header[i] = columns[column].Names[0]
		}
	}
}

// looksLikeRow is true of a row with an offset in its place or, since rows that
// lost their header may have another order, with two anywhere.
func (t *tsv) looksLikeRow(row table.Row) bool {
	if isOffset(row.Cell(t.at[colStart])) || isOffset(row.Cell(t.at[colEnd])) {
		return row.Len() >= colText
	}
	return row.Len() > colText && len(slices.DeleteFunc(row.Cells(), isOffset)) <= row.Len()-2
}

func isOffset(cell string) bool {
	_, err := parseOffset(cell)
	return err == nil
}
