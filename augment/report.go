package augment

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/medspan/medspan/internal/files/table"
)

// A Report says what a run did. It prints as a table of its counts.
type Report struct {
	Replacements []Replacement
	// Before counts the input, and After the input with what was added.
	Before, After Counts
}

// A Replacement is one change in a copy of a sentence, or in a new name.
type Replacement struct {
	// ID is the copy's, or the code of the name.
	ID string
	// Label is the mention's. A name has none.
	Label string
	// Mention is the whole mention or name, as it was.
	Mention string
	// Old is the word or the mention that New replaced.
	Old, New string
	// Cosine is that of the word with its synonym, or of the sentence with the term.
	Cosine float64
}

// Counts is the size of a training set.
type Counts struct {
	// Examples are sentences, or for [Names] the pairs of names that share a code.
	Examples int
	// Unique counts the distinct texts of the Mentions, in their own case. For
	// [Names], the mentions are the distinct names of each code that has pairs.
	Unique, Mentions int
}

// String returns the counts before and after.
func (r *Report) String() string {
	var out strings.Builder
	aligned := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(aligned, "\texamples\tunique mentions\ttotal mentions")
	fmt.Fprintf(aligned, "before\t%d\t%d\t%d\n", r.Before.Examples, r.Before.Unique, r.Before.Mentions)
	fmt.Fprintf(aligned, "after\t%d\t%d\t%d\n", r.After.Examples, r.After.Unique, r.After.Mentions)
	aligned.Flush()
	return out.String()
}

// WriteTSV writes the replacements as a table with a header.
func (r *Report) WriteTSV(w io.Writer) error {
	rows := [][]string{{"id", "label", "mention", "old", "new", "cosine"}}
	for _, x := range r.Replacements {
		rows = append(rows, []string{x.ID, x.Label, x.Mention, x.Old, x.New, strconv.FormatFloat(x.Cosine, 'f', 4, 64)})
	}
	return writeTSV(w, rows)
}

// writeTSV writes no cell that a spreadsheet would run as a formula.
func writeTSV(w io.Writer, rows [][]string) error {
	out := bufio.NewWriter(w)
	for _, row := range rows {
		for i, text := range row {
			row[i] = table.Cell(text, '\t')
		}
		fmt.Fprintln(out, strings.Join(row, "\t"))
	}
	return out.Flush() // reports any earlier failure too
}
