package conll

import (
	"slices"
	"strings"
)

// The columns are found from the start of a file. This sample is bounded, so that any reader can stream.
const (
	sampleRows  = 1000
	sampleBytes = 1 << 20
)

// A sample is the start of a file, cut into cells.
type sample struct {
	header    *line
	headings  []string // nil if they do not line up with the rows
	rows      []sampleRow
	comma     byte // separates the cells of a CSV file
	keepEmpty bool // an empty cell is a column's value, and not padding

	hasMarker, hasNamedMarker bool
}

type sampleRow struct {
	line
	cells
	follows bool // the row before it is in the same sentence
}

func newSample(lines []line, named map[string]string) *sample {
	s := &sample{}
	s.comma = findComma(lines)
	header := findHeader(lines, s.comma, named)
	var headings cells
	if header >= 0 {
		s.header = &lines[header]
		headings, s.comma = splitHeader(s.header.Text, s.comma)
	}
	follows := false
	for i, l := range lines {
		switch {
		case l.kind == rowLine && i > header:
			s.rows = append(s.rows, sampleRow{l, split(l.Text, s.comma), follows})
			follows = true
		case l.kind == markerLine:
			s.hasMarker, s.hasNamedMarker, follows = true, s.hasNamedMarker || l.id != "", false
		case l.kind == blankLine:
			follows = false
		}
	}
	s.alignCells(headings)
	return s
}

// findComma returns the comma or semicolon at which more rows split into a tag than at spaces, or 0.
func findComma(lines []line) byte {
	best, most := byte(0), 0
	for _, comma := range []byte{' ', ',', ';'} {
		tagged := 0
		for _, l := range lines {
			if l.kind == rowLine && strings.IndexByte(l.Text, comma) >= 0 && split(l.Text, comma).hasTag() {
				tagged++
			}
		}
		if tagged > most {
			best, most = comma, tagged
		}
	}
	if best == ' ' {
		return 0
	}
	return best
}

// alignCells decides whether empty cells are columns or padding. They are columns if
// the rows have equal widths only with them.
func (s *sample) alignCells(headings cells) {
	full, compact := map[int]bool{}, map[int]bool{} // the widths that occur
	for _, r := range s.rows {
		if r.hasTag() {
			full[len(r.values)], compact[len(r.compact().values)] = true, true
		}
	}
	compactFits := headings.values == nil || compact[len(headings.compact().values)]
	fullFits := full[len(headings.values)]
	s.keepEmpty = len(compact) > 1 && (len(full) == 1 || fullFits) || !compactFits && fullFits
	if !s.keepEmpty {
		headings = headings.compact()
		for i := range s.rows {
			s.rows[i].cells = s.rows[i].compact()
		}
	}
	// Spaces may have cut a heading in two, and R gives row numbers no heading.
	if compactFits || !headings.spaced && s.most(func(r sampleRow) bool { return len(r.values) <= len(headings.values) }) {
		s.headings = headings.values
	}
}

// width returns the number of columns in the first row that ends in a tag, or 0 if
// none does.
func (s *sample) width() int {
	first := slices.IndexFunc(s.rows, sampleRow.endsInTag)
	if first < 0 {
		return 0
	}
	row := s.rows[first]
	if row.spaced && len(row.last()) == 1 && row.last() != "O" { // perhaps the end of B-Hepatitis B
		for _, other := range s.rows {
			if other.last() == "O" && len(other.values) > 1 && isLabelled(row.at(len(other.values)-1)) {
				return len(other.values)
			}
		}
	}
	return len(row.values)
}

// most reports whether over half of the rows pass a test.
func (s *sample) most(test func(sampleRow) bool) bool { return 2*s.count(test) > len(s.rows) }

func (s *sample) all(test func(sampleRow) bool) bool { return s.count(test) == len(s.rows) }

func (s *sample) count(test func(sampleRow) bool) (n int) {
	for _, r := range s.rows {
		if test(r) {
			n++
		}
	}
	return n
}

// keep leaves out the rows that fail a test, so that a damaged one decides nothing.
func (s *sample) keep(test func(sampleRow) bool) {
	var kept []sampleRow
	follows := false
	for _, r := range s.rows {
		follows = follows && r.follows
		if test(r) {
			r.follows, follows = follows, true
			kept = append(kept, r)
		}
	}
	s.rows = kept
}
