package conll

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/medspan/medspan"
)

// A role is what a column holds.
type role int

const (
	tokenRole role = iota
	tagRole
	documentRole
	sentenceRole
	offsetsRole
	startRole
	endRole
	roles
)

var roleNames = [roles]string{"token", "tag", "document", "sentence", "offsets", "start", "end"}

const (
	none    = -1 // the file has no such column
	unknown = -2 // it is yet to be found
)

// A schema says which column, from 0, has each role. Every row must match it.
type schema struct {
	column [roles]int
	index  int // the column that numbers the tokens, or none
	width  int
	// ragged lets rows differ after the tag, where that is not the last column.
	ragged    bool
	comma     byte
	keepEmpty bool
	// oneWordLabels has the labels that end a row, and so have no space in them.
	oneWordLabels map[string]bool
}

func (sc *schema) hasOffsets() bool { return sc.column[offsetsRole] >= 0 || sc.column[startRole] >= 0 }

func (sc *schema) uses(column int) bool {
	return column == sc.index || slices.Contains(sc.column[:], column)
}

func unclear(format string, args ...any) error {
	return fmt.Errorf("%w: %s", medspan.ErrColumns, fmt.Sprintf(format, args...))
}

// checkColumns checks what can be known of [ReadConfig.Columns] without the file.
func checkColumns(named map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(named)) {
		number, err := strconv.Atoi(named[name])
		switch {
		case !slices.Contains(roleNames[:], name):
			return unclear("CoNLL has no role %q: use %s", name, strings.Join(roleNames[:], ", "))
		case named[name] == "" || err == nil && (number < 0 || number == 0 && (name == "token" || name == "tag")):
			return unclear("%s needs a heading, or a number from 1", name)
		}
	}
	given := func(name string) bool { return named[name] != "" && named[name] != "0" }
	if given("start") != given("end") || given("start") && given("offsets") {
		return unclear("name either offsets, or both start and end")
	}
	return nil
}

// findSchema takes the columns that the user has named, then those that the
// header names, and finds the others from the rows. The sample must have a row.
func findSchema(s *sample, named map[string]string) (*schema, error) {
	sc := &schema{index: none, comma: s.comma, keepEmpty: s.keepEmpty, oneWordLabels: map[string]bool{}}
	err := sc.assignNamed(s, named)
	if err != nil {
		return nil, err
	}
	tagNamed := sc.column[tagRole] != unknown
	err = sc.findTag(s, named["tag"] != "")
	if err != nil {
		return nil, err
	}
	sc.findOffsets(s)
	err = sc.findToken(s)
	if err != nil {
		return nil, err
	}
	sc.findDocument(s)
	if !tagNamed && sc.column[tokenRole] > 0 {
		err = sc.checkOneTagColumn(s)
	}
	return sc, err
}

func (sc *schema) assignNamed(s *sample, named map[string]string) error {
	for r := range roles {
		sc.column[r] = unknown
	}
	for r, name := range roleNames {
		if named[name] == "" {
			continue
		}
		number, err := strconv.Atoi(named[name])
		column := number - 1
		if err != nil {
			column = findHeading(s.headings, named[name])
		}
		switch {
		case err != nil && column == none:
			return unclear("no column has the heading %q", named[name])
		case s.all(func(r sampleRow) bool { return len(r.values) <= column }):
			return unclear("no row has a column %d", column+1)
		case column != none && sc.uses(column):
			return unclear("column %d is named twice", column+1)
		}
		sc.column[r] = column
	}
	for r, names := range knownHeadings {
		column := findHeading(s.headings, names...)
		if role(r) == tagRole && column != none {
			column = tagHeading(s)
		}
		if sc.column[r] == unknown && column != none && !sc.uses(column) {
			sc.column[r] = column
		}
	}
	return nil
}

// tagHeading returns the last column that has a tag heading and holds tags. A heading
// such as "tag" may also stand above parts of speech.
func tagHeading(s *sample) int {
	for column := range slices.Backward(s.headings) {
		isKnown := findHeading(s.headings[column:column+1], knownHeadings[tagRole]...) != none
		if isKnown && s.most(func(r sampleRow) bool { return isTag(r.at(column)) }) {
			return column
		}
	}
	return none
}

// findTag finds the column of tags and the width, and drops the invalid rows from the sample.
func (sc *schema) findTag(s *sample, byUser bool) error {
	tag := sc.column[tagRole]
	if tag != unknown {
		s.keep(func(r sampleRow) bool { return isTag(r.at(tag)) })
		if len(s.rows) == 0 {
			return unclear("column %d holds no tag such as O or B-SINTOMA", tag+1)
		}
		sc.width = len(slices.MinFunc(s.rows, func(a, b sampleRow) int { return len(a.values) - len(b.values) }).values)
		sc.ragged = (byUser || len(s.headings) > tag+1) && !s.all(func(r sampleRow) bool { return len(r.values) == tag+1 })
	} else {
		first := s.rows[0]
		sc.width = s.width()
		switch {
		case sc.width == 0 && first.spaced && isLabelled(first.at(1)):
			return unclear("what follows the tag may be a column, or part of its label, which then needs tabs between the columns")
		case sc.width == 0:
			return unclear("want a token and a tag, but the last column holds %.30q, not a tag such as O or B-SINTOMA", first.last())
		case sc.uses(sc.width - 1):
			return unclear("the last column has another role, so the tag's must be named")
		}
		tag, sc.column[tagRole] = sc.width-1, sc.width-1
		s.keep(func(r sampleRow) bool { return isTag(r.at(tag)) && (r.spaced || len(r.values) == sc.width) })
	}
	for _, r := range s.rows {
		if len(r.values) == tag+1 && isLabelled(r.last()) {
			sc.oneWordLabels[r.last()[2:]] = true
		}
	}
	return nil
}

// checkOneTagColumn refuses a file with several columns of entity tags, since the last
// need not be the main one, as in GermEval. CoNLL-2003's chunk tags do not count.
func (sc *schema) checkOneTagColumn(s *sample) error {
	for column := range sc.width {
		if !sc.uses(column) && s.all(func(r sampleRow) bool { return isTag(r.at(column)) }) &&
			s.count(func(r sampleRow) bool { return isLabelled(r.at(column)) }) > 0 &&
			s.count(func(r sampleRow) bool { return strings.HasSuffix(r.at(column), "-NP") }) == 0 {
			return unclear("columns %d and %d both hold tags", column+1, sc.column[tagRole]+1)
		}
	}
	return nil
}
