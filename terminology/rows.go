package terminology

import (
	"fmt"
	"io"
	"slices"

	"github.com/medspan/medspan/internal/files/table"
)

// column returns the position of a heading, or -1.
func column(t *table.Table, name string) int {
	if t.Header == nil {
		return -1
	}
	return slices.IndexFunc(t.Header.Cells(), func(heading string) bool { return table.SameName(heading, name) })
}

func eachRow(t *table.Table, skip func(error), parse func(table.Row) error) error {
	for row, err := range t.Rows() {
		if err != nil {
			return err
		}
		if err := parse(row); err != nil {
			if err := t.Reject(row.Line, err, skip); err != nil {
				return err
			}
		}
	}
	return nil
}

// openTable starts to read a published table, whose header has these headings in any order.
// [table.Table.Index] takes their places in this list.
func openTable(r io.Reader, headings ...string) (*table.Table, error) {
	columns := make([]table.Column, len(headings))
	for i, heading := range headings {
		columns[i].Names = []string{heading}
	}
	schema, err := table.NewSchema(nil, columns...)
	if err != nil {
		return nil, err
	}
	t, err := schema.Read(r)
	if err != nil {
		return nil, err
	}
	return t, checkHeader(t)
}

// checkHeader refuses a header that lacks a column, or has a row above it.
func checkHeader(t *table.Table) error {
	if err := t.Check(); err != nil {
		return err
	}
	return t.CheckTitle(func(row table.Row) bool { return row.Width() >= t.Header.Len() && row.Len() > 2 })
}

// eachWholeRow is eachRow for a published table. It refuses a row whose cells do not
// match the headings, as a cut file or a bare delimiter leaves it.
func eachWholeRow(t *table.Table, skip func(error), parse func(table.Row) error) error {
	width := t.Header.Len()
	return eachRow(t, skip, func(row table.Row) error {
		if row.Len() > width || row.Width() < width && !t.TabSeparated() { // editors strip the tabs that end a line
			return fmt.Errorf("the row has %d cells, and the header has %d", row.Width(), width)
		}
		if err := t.CheckQuotes(row, func(line table.Row) bool { return line.Width() >= width }); err != nil {
			return err
		}
		return parse(row)
	})
}
