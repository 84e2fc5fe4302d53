package conll

import (
	"bytes"
	"slices"
	"strings"

	"github.com/medspan/medspan/internal/files/textfile"
)

// Detect reports whether the start of a file, which may be cut anywhere, is
// CoNLL: nearly all its rows have a tag in one column, and these are not just
// the last words of a note's lines, such as "Blood group O". [Read] may still
// need to be told the columns.
func Detect(sample []byte) bool {
	var lines []line
	for source, err := range textfile.Lines(bytes.NewReader(bytes.ToValidUTF8(sample, nil))) {
		if err != nil || len(lines) == 2*sampleRows {
			break
		}
		lines = append(lines, classify(source))
	}
	s := newSample(lines, nil)
	s.keep(func(r sampleRow) bool {
		isCut := r.Number == len(lines) && !r.hasTag() && !bytes.HasSuffix(sample, []byte("\n"))
		return !isCut && (r.hasTag() || !strings.HasPrefix(r.Text, "#") && !extraNodePattern.MatchString(r.at(0)))
	})
	first := slices.IndexFunc(s.rows, sampleRow.hasTag)
	if first < 0 {
		return false
	}
	for column := range s.rows[first].values {
		if s.holdsTags(column) {
			return true
		}
	}
	return false
}

func (s *sample) holdsTags(column int) bool {
	width := s.width()
	tagged := func(test func(tag string) bool) int {
		return s.count(func(r sampleRow) bool {
			// Words may follow a label, but a line of prose does not end at its O.
			isRow := len(r.values) > 1 && (!r.spaced || len(r.values) == width || isLabelled(r.at(column)) || s.header != nil)
			return isRow && isTag(r.at(column)) && test(r.at(column))
		})
	}
	if 10*tagged(isTag) < 9*len(s.rows) {
		return false
	}
	outside := tagged(func(tag string) bool { return tag == "O" })
	tabs := s.all(func(r sampleRow) bool { return strings.Contains(r.Text, "\t") })
	// L-dopa cannot start a mention, and B-cell is a word unless other evidence says that it is a tag.
	mentions := tagged(func(tag string) bool {
		return len(tag) > 1 && strings.ContainsAny(tag[:1], "BISU") && (tabs || len(s.rows) > 2 || tag[2:] != strings.ToLower(tag[2:]))
	})
	switch {
	case s.hasMarker || s.header != nil:
		return true
	case mentions > 0:
		return tabs || outside+mentions > 1 && (outside > 0 || column == 1 || column == width-1)
	}
	return outside >= 5 || tabs && outside >= 2
}
