// Package table reads TSV and CSV as people save them: with tabs, commas or
// semicolons, CSV quoting or bare quotes, any line end, blank rows, a title
// above the header, or no header at all.
package table

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/medspan/medspan/internal/textio"
)

const (
	delimiters = "\t;,"
	// sampleRows is how far down a header is sought.
	sampleRows = 50
	// lookahead is how many bytes are read ahead of a row, and so how far a
	// quoted cell can surely run on over line breaks.
	lookahead = 1 << 20
)

// A Column is one that the caller looks for in the header.
type Column struct {
	// Names are the column's name and its aliases, the preferred one first.
	// Case, spaces and punctuation do not count: "Start span" is start_span.
	Names    []string
	Optional bool
}

// A Table is a text cut into rows.
type Table struct {
	// Header is the first row that names every required column. The rows
	// above it are a title. With no such row Header is nil, and all rows are data.
	Header *Row

	file    string
	columns []Column
	body    scanner
	// more gives the next block of the text, or "". It is nil once all is read.
	more func() (string, error)
	// nearest is the row that came nearest to being the header.
	nearest candidate
}

// Read starts to read a table in UTF-8, or in UTF-16 with a byte order mark.
func Read(r io.Reader, columns ...Column) (*Table, error) {
	more := textio.Blocks(r, lookahead)
	text, err := more()
	if err != nil {
		return nil, err
	}
	t := Parse(text, columns...)
	t.file, t.more = textio.Name(r), more
	return t, nil
}

// Parse finds a text's delimiter, and its header if it has one.
func Parse(text string, columns ...Column) *Table {
	t := &Table{columns: columns}
	for _, delimiter := range []byte(delimiters) {
		s := scanner{rest: text, delimiter: delimiter}
		for range sampleRows {
			row, ok := s.next(0)
			if !ok {
				break
			}
			if c := consider(row, columns); c.beats(t.nearest) {
				t.nearest, t.body = c, s
			}
		}
	}
	if t.nearest.found > 0 && len(t.nearest.missing) == 0 {
		t.Header = &t.nearest.row
	} else {
		t.body = scanner{rest: text, delimiter: commonDelimiter(text)}
	}
	return t
}

// Rows yields the rows below the header once, without blank ones and without the
// repeats of the header that joining files leaves. An error is the last thing yielded.
func (t *Table) Rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for width := 0; ; {
			if err := t.fill(); err != nil {
				yield(Row{}, err)
				return
			}
			row, ok := t.body.next(width)
			if !ok && t.more == nil || ok && !t.repeatsHeader(row) && !yield(row, nil) {
				return
			}
			width = row.Width()
		}
	}
}

// First returns the next row without using it up. It has no cells if there is none.
func (t *Table) First() Row {
	s := t.body
	row, _ := s.next(0)
	return row
}

func (t *Table) fill() error {
	if t.more == nil || len(t.body.rest) >= lookahead {
		return nil
	}
	block, err := t.more()
	if t.body.rest += block; block == "" {
		t.more = nil
	}
	return err
}

func (t *Table) repeatsHeader(row Row) bool {
	if t.Header == nil {
		return false
	}
	for i := range max(row.Width(), t.Header.Width()) {
		if strings.TrimPrefix(row.Cell(i), "\ufeff") != t.Header.Cell(i) {
			return false
		}
	}
	return true
}

// Index returns the position of a column, or -1 if the header lacks it.
func (t *Table) Index(c Column) int {
	if t.Header == nil {
		return -1
	}
	return c.index(*t.Header)
}

// TabSeparated reports whether tabs part the cells.
func (t *Table) TabSeparated() bool { return t.body.delimiter == '\t' }

// CheckHeader returns an error, with file and line, if there is no header or
// if the header has one of the columns twice.
func (t *Table) CheckHeader() error {
	line, cause := 0, errors.New("the table is empty: it needs at least a header")
	switch {
	case t.Header != nil:
		if name := t.repeatedColumn(); name != "" {
			line, cause = t.Header.Line, fmt.Errorf("the header has the column %s twice", name)
			break
		}
		return nil
	case t.nearest.found > 0:
		line, cause = t.nearest.row.Line, fmt.Errorf("the header has no column %s", strings.Join(t.nearest.missing[0].Names, " or "))
	case strings.TrimSpace(t.body.rest) != "":
		var names []string
		for _, c := range consider(Row{}, t.columns).missing {
			names = append(names, c.Names[0])
		}
		line, cause = 1, fmt.Errorf("no header: a row must name the columns %s, with tabs, commas or semicolons between them", strings.Join(names, ", "))
	}
	return &textio.Error{File: t.file, Line: line, Err: cause}
}

func (t *Table) repeatedColumn() string {
	names := t.Header.Cells()
	for _, c := range t.columns {
		if i := t.Index(c); i >= 0 && slices.ContainsFunc(names[i+1:], named(names[i])) {
			return names[i]
		}
	}
	return ""
}

// Reject returns an error at a row's line. A lenient reader passes a skip
// function, which then takes the error, and Reject returns nil.
func (t *Table) Reject(line int, cause error, skip func(error)) error {
	return textio.Line{File: t.file, Number: line}.Reject(cause, skip)
}

func (c Column) index(header Row) int {
	cells := header.Cells()
	for _, name := range c.Names {
		if i := slices.IndexFunc(cells, named(name)); i >= 0 {
			return i
		}
	}
	return -1
}

// SameName reports whether two headings name the same column.
func SameName(a, b string) bool { return fold(a) == fold(b) }

// Headings returns a test of whether a cell names one of the columns.
func Headings(columns ...Column) func(cell string) bool {
	names := map[string]bool{}
	for _, c := range columns {
		for _, name := range c.Names {
			names[fold(name)] = true
		}
	}
	return func(cell string) bool { return names[fold(cell)] }
}

func named(name string) func(heading string) bool {
	return func(heading string) bool { return SameName(heading, name) }
}

func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// A candidate is a row that may be the header.
type candidate struct {
	row     Row
	found   int // of the required columns
	missing []Column
}

func consider(row Row, columns []Column) candidate {
	c := candidate{row: row}
	for _, column := range columns {
		switch {
		case column.Optional:
		case column.index(row) >= 0:
			c.found++
		default:
			c.missing = append(c.missing, column)
		}
	}
	return c
}

func (c candidate) beats(other candidate) bool {
	return c.found > other.found ||
		c.found == other.found && c.row.Line == other.row.Line && c.row.Len() > other.row.Len()
}

// commonDelimiter serves a table with no header. Names hold commas and
// semicolons but no tabs, so each line votes for the tab if it has one, and
// otherwise for the delimiter that ends its first cell.
func commonDelimiter(text string) byte {
	votes, lines := map[byte]int{}, 0
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if quoted, ok := strings.CutPrefix(line, `"`); ok && !strings.Contains(line, "\t") {
			_, line, _ = strings.Cut(quoted, `"`)
		}
		if strings.Contains(line, "\t") {
			votes['\t']++
		} else if i := strings.IndexAny(line, delimiters); i >= 0 {
			votes[line[i]]++
		}
		if lines++; lines == sampleRows {
			break
		}
	}
	return slices.MaxFunc([]byte(delimiters), func(a, b byte) int { return votes[a] - votes[b] })
}
