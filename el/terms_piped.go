package el

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/search/index"
)

const pipes = "||"

// isPiped reports whether a text is lines of code||name. The first line that can
// only be that, or only a table's row, decides.
func isPiped(text string) bool {
	either := false // as with A,B||name
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		code, _, hasPipes := strings.Cut(strings.TrimSpace(line), pipes)
		hasPipes = hasPipes && !hasSpace(strings.TrimSpace(code)) && !strings.Contains(code, `"`)
		if hasPipes != strings.ContainsAny(code, "\t,;") {
			return hasPipes
		}
		either = either || hasPipes
	}
	return either
}

func (c *collector) readPiped(r io.Reader) error {
	return eachLine(r, c.Skip, func(line string) error {
		code, names, ok := strings.Cut(line, pipes)
		switch {
		case strings.TrimSpace(strings.ReplaceAll(line, "|", "")) == "", isHeading(code) && isHeading(names):
			return nil
		case !ok || strings.Contains(names, pipes):
			return errors.New("the line is not code||name")
		case areHeadings(strings.TrimSpace(code), strings.TrimSpace(names)):
			return errors.New("the line looks like a header, which this form does not have: remove it")
		}
		return c.add(code, 0, strings.Split(names, "|")...)
	})
}

// WriteTerms writes a line of code||name for each term, as in SapBERT's
// dictionary and query files. Blank space in a name becomes one space. A name
// with a | in it cannot be written.
func WriteTerms(w io.Writer, terms []medspan.Term) error {
	if err := index.Check(terms); err != nil {
		return err
	}
	return writePiped(w, len(terms), func(i int) []string { return []string{terms[i].Code, terms[i].Name} })
}

// writePiped writes nothing unless it can write every row, which is a code and its names.
func writePiped(w io.Writer, rows int, row func(int) []string) error {
	for i := range rows {
		cells := row(i)
		if err := checkCode(cells[0]); err != nil {
			return fmt.Errorf("row %d: %w", i+1, err)
		}
		for _, name := range cells[1:] {
			if strings.Contains(name, "|") || strings.TrimSpace(name) == "" {
				return fmt.Errorf("row %d: the name %q is blank or has a |, which would be read as its end", i+1, name)
			}
		}
	}
	out := bufio.NewWriter(w)
	for i := range rows {
		cells := row(i)
		for j, cell := range cells {
			cells[j] = strings.Join(strings.Fields(cell), " ")
		}
		fmt.Fprintln(out, strings.Join(cells, pipes))
	}
	return out.Flush() // reports any earlier failure too
}
