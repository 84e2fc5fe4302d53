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

// A shape says which column, from 0, has each role. Every row is held to it.
type shape struct {
	column [roles]int
	index  int // the column that numbers the tokens, or none
	width  int
	// ragged lets rows differ after the tag, where that is not the last column.
	ragged    bool
	comma     byte
	keepEmpty bool
	// whole has the labels that occur as a single word.
	whole map[string]bool
}

func (sh *shape) hasOffsets() bool { return sh.column[offsetsRole] >= 0 || sh.column[startRole] >= 0 }

func (sh *shape) uses(column int) bool {
	return column == sh.index || slices.Contains(sh.column[:], column)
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

// findShape takes the columns that the user has named, then those that the
// header names, and finds the others from the rows. The sample must have a row.
func findShape(s *sample, named map[string]string) (*shape, error) {
	sh := &shape{index: none, comma: s.comma, keepEmpty: s.keepEmpty, whole: map[string]bool{}}
	err := sh.takeNames(s, named)
	if err != nil {
		return nil, err
	}
	tagNamed := sh.column[tagRole] != unknown
	err = sh.findTag(s, named["tag"] != "")
	if err != nil {
		return nil, err
	}
	sh.findOffsets(s)
	err = sh.findToken(s)
	if err != nil {
		return nil, err
	}
	sh.findDocument(s)
	if !tagNamed && sh.column[tokenRole] > 0 {
		err = sh.checkOneTagColumn(s)
	}
	return sh, err
}

func (sh *shape) takeNames(s *sample, named map[string]string) error {
	for r := range roles {
		sh.column[r] = unknown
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
		case column != none && sh.uses(column):
			return unclear("column %d is named twice", column+1)
		}
		sh.column[r] = column
	}
	for r, names := range knownHeadings {
		column := findHeading(s.headings, names...)
		if role(r) == tagRole && column != none {
			column = tagHeading(s)
		}
		if sh.column[r] == unknown && column != none && !sh.uses(column) {
			sh.column[r] = column
		}
	}
	return nil
}

// tagHeading passes over a heading such as "tag" above parts of speech.
func tagHeading(s *sample) int {
	for column := range slices.Backward(s.headings) {
		isKnown := findHeading(s.headings[column:column+1], knownHeadings[tagRole]...) != none
		if isKnown && s.most(func(r sampleRow) bool { return isTag(r.at(column)) }) {
			return column
		}
	}
	return none
}

// findTag also settles the width, and leaves only the sound rows in the sample.
func (sh *shape) findTag(s *sample, byUser bool) error {
	tag := sh.column[tagRole]
	if tag != unknown {
		s.keep(func(r sampleRow) bool { return isTag(r.at(tag)) })
		if len(s.rows) == 0 {
			return unclear("column %d holds no tag such as O or B-SINTOMA", tag+1)
		}
		sh.width = len(slices.MinFunc(s.rows, func(a, b sampleRow) int { return len(a.values) - len(b.values) }).values)
		sh.ragged = (byUser || len(s.headings) > tag+1) && !s.all(func(r sampleRow) bool { return len(r.values) == tag+1 })
	} else {
		first := s.rows[0]
		sh.width = s.width()
		switch {
		case sh.width == 0 && first.spaced && isLabelled(first.at(1)):
			return unclear("what follows the tag may be a column, or part of its label, which then needs tabs between the columns")
		case sh.width == 0:
			return unclear("want a token and a tag, but the last column holds %.30q, not a tag such as O or B-SINTOMA", first.last())
		case sh.uses(sh.width - 1):
			return unclear("the last column has another role, so the tag's must be named")
		}
		tag, sh.column[tagRole] = sh.width-1, sh.width-1
		s.keep(func(r sampleRow) bool { return isTag(r.at(tag)) && (r.spaced || len(r.values) == sh.width) })
	}
	for _, r := range s.rows {
		if len(r.values) == tag+1 && isLabelled(r.last()) {
			sh.whole[r.last()[2:]] = true
		}
	}
	return nil
}

// checkOneTagColumn refuses layers of mentions, as in GermEval, whose last is not
// the main one. A column of chunks, as in CoNLL-2003, is no such layer.
func (sh *shape) checkOneTagColumn(s *sample) error {
	for column := range sh.width {
		if !sh.uses(column) && s.all(func(r sampleRow) bool { return isTag(r.at(column)) }) &&
			s.count(func(r sampleRow) bool { return isLabelled(r.at(column)) }) > 0 &&
			s.count(func(r sampleRow) bool { return strings.HasSuffix(r.at(column), "-NP") }) == 0 {
			return unclear("columns %d and %d both hold tags", column+1, sh.column[tagRole]+1)
		}
	}
	return nil
}
