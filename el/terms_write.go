package el

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/search/index"
	"github.com/medspan/medspan/internal/text/codes"
)

const pipes = "||"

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
		if err := codes.Check(cells[0]); err != nil {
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
