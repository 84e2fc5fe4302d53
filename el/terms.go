package el

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/table"
	"github.com/medspan/medspan/internal/textio"
)

// TermsConfig holds the options of [ReadTerms]. Its zero value is the default.
type TermsConfig struct {
	// System names the terminology in every term, such as "ICD-10".
	System string
	// Skip makes reading lenient: a bad row goes to Skip, and reading goes on.
	Skip func(error)
}

var (
	codeColumn = table.Column{Names: []string{"code", "concept_id", "cui", "sctid", "codigo", "código", "id"}}
	nameColumn = table.Column{Names: []string{"term", "name", "description", "descripcion", "descripción", "termino", "término", "nombre", "text"}}
	isHeading  = table.Headings(codeColumn, nameColumn)
)

const pipes = "||"

// ReadTerms reads a terminology in one of these forms, which it tells apart:
//
//   - Lines of code||name, with | between several names.
//   - A TSV or CSV table whose header has the columns code and term (or name).
//     Other columns are ignored.
//   - Such a table with no header: two columns, the code and then the name.
//
// A code may have many rows, and its first name is its preferred one. The error
// about a bad row is a [*medspan.ParseError].
func ReadTerms(r io.Reader, cfg *TermsConfig) ([]medspan.Term, error) {
	text, err := textio.ReadAll(r)
	if err != nil {
		return nil, err
	}
	reader := termReader{TermsConfig: *cmp.Or(cfg, &TermsConfig{})}
	read := reader.readTable
	if isPiped(text) {
		read = reader.readPiped
	}
	if err := read(textio.Named(strings.NewReader(text), textio.Name(r))); err != nil {
		return nil, err
	}
	if len(reader.terms) == 0 {
		return nil, &textio.Error{File: textio.Name(r), Err: errNoTerms}
	}
	return reader.terms, nil
}

// isPiped reports whether at least half of the lines have || after their first word.
func isPiped(text string) bool {
	piped, others := 0, 0
	for line := range strings.Lines(text) {
		if code, _, ok := strings.Cut(line, pipes); ok && len(strings.Fields(code)) <= 1 {
			piped++
		} else if strings.TrimSpace(line) != "" {
			others++
		}
	}
	return piped > 0 && piped >= others
}

type termReader struct {
	TermsConfig
	terms []medspan.Term
}

func (t *termReader) readPiped(r io.Reader) error {
	for line, err := range textio.Lines(r) {
		if err != nil {
			return err
		}
		code, names, ok := strings.Cut(line.Text, pipes)
		switch {
		case strings.TrimSpace(strings.ReplaceAll(line.Text, "|", "")) == "", isHeading(code) && isHeading(names):
		case !ok || strings.Contains(names, pipes):
			err = errors.New("the line is not code||name")
		default:
			err = t.add(code, strings.Split(names, "|")...)
		}
		if err != nil {
			if err := line.Reject(err, t.Skip); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *termReader) readTable(r io.Reader) error {
	rows, err := table.Read(r, codeColumn, nameColumn)
	if err != nil {
		return err
	}
	// A header that lacks a column must not pass for a term.
	if first := rows.First(); rows.Header != nil || isHeading(first.Cell(0)) || isHeading(first.Cell(1)) {
		if err := rows.CheckHeader(); err != nil {
			return err
		}
	}
	code, name, width := 0, 1, 2
	if rows.Header != nil {
		code, name, width = rows.Index(codeColumn), rows.Index(nameColumn), rows.Header.Width()
	}
	for row, err := range rows.Rows() {
		if err != nil {
			return err
		}
		if row.Len() <= width {
			err = t.add(row.Cell(code), row.Cell(name))
		} else { // one more name, a column of another kind, or a comma in a name?
			err = fmt.Errorf("the row has %d cells, not %d: name the columns in a header, with code and term among them, and quote a name that holds the delimiter", row.Len(), width)
		}
		if err != nil {
			if err := rows.Reject(row.Line, err, t.Skip); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *termReader) add(code string, names ...string) error {
	code = strings.TrimSpace(code)
	switch {
	case code == "":
		return errors.New("the row has no code")
	case strings.ContainsFunc(code, unicode.IsSpace):
		return errors.New("the code has a space in it: a row is a code and then its name, unless a header names the columns code and term")
	}
	before := len(t.terms)
	for _, name := range names {
		if name = strings.TrimSpace(name); name != "" {
			t.terms = append(t.terms, medspan.Term{System: t.System, Code: code, Name: name})
		}
	}
	if len(t.terms) == before {
		return fmt.Errorf("the code %s has no name", code)
	}
	return nil
}
