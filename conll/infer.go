package conll

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const digits = "0123456789"

// offsets returns a row's offsets, from one column or two.
func (sh *shape) offsets(c cells) (start, end int, ok bool) {
	first, second := c.at(sh.column[startRole]), c.at(sh.column[endRole])
	if sh.column[offsetsRole] >= 0 {
		first, second, _ = strings.Cut(c.at(sh.column[offsetsRole]), "_")
	}
	from, startErr := strconv.ParseUint(first, 10, 31)
	to, endErr := strconv.ParseUint(second, 10, 31)
	return int(from), int(to), startErr == nil && endErr == nil
}

// findOffsets takes numbers for offsets if they give the lengths of some column's
// values, and so finds the token too.
func (sh *shape) findOffsets(s *sample) {
	if sh.column[offsetsRole] != unknown || sh.column[startRole] != unknown || sh.column[endRole] != unknown {
		if sh.hasOffsets() {
			sh.takeFittingToken(s)
		}
		return
	}
	for column := sh.width - 1; column >= 0; column-- {
		joined, apart := *sh, *sh
		joined.column[offsetsRole] = column
		apart.column[startRole], apart.column[endRole] = column, column+1
		_, _, isJoined := joined.offsets(s.rows[0].cells)
		switch {
		case sh.uses(column):
		case isJoined && (joined.takeFittingToken(s) || joined.isOffsetsLayout()):
			*sh = joined
			return
		case !sh.uses(column+1) && apart.takeFittingToken(s):
			*sh = apart
			return
		}
	}
}

// isOffsetsLayout reports whether the columns are those that [Write] gives the [Offsets] layout.
func (sh *shape) isOffsetsLayout() bool {
	return sh.width == 4 && sh.column[offsetsRole] == 2 && sh.column[tagRole] == 3 && sh.column[tokenRole] <= 0
}

// takeFittingToken reports whether most of the offsets fit the token. If that is
// unknown, it takes the column that they fit best.
func (sh *shape) takeFittingToken(s *sample) bool {
	token, best, most := sh.column[tokenRole], none, len(s.rows)/2
	for column := range sh.width {
		if column != token && (token != unknown || sh.uses(column)) {
			continue
		}
		fitting := s.count(func(r sampleRow) bool {
			start, end, ok := sh.offsets(r.cells)
			return ok && end-start == utf8.RuneCountInString(r.at(column))
		})
		if fitting > most {
			best, most = column, fitting
		}
	}
	if best != none {
		sh.column[tokenRole] = best
	}
	return best != none
}

// A trend says how a column changes from one row to the next.
type trend struct {
	pairs      int  // of rows inside a sentence
	same, next int  // those pairs that repeat a value, or count up by one
	carried    int  // the sentences that start with the value that the last one ended with
	numbered   bool // every value ends in a number
}

// Most pairs are enough, since rows get deleted, and sentences may lack their blank lines.
func (t trend) counts() bool { return 2*t.next > t.pairs }
func (t trend) groups() bool { return 2*t.same > t.pairs }

func (s *sample) trend(column int) trend {
	t := trend{numbered: true}
	previous := ""
	for i, r := range s.rows {
		value := r.at(column)
		if value == "" { // a spreadsheet gives an ID on its first row only
			value = previous
		}
		before, okBefore := lastNumber(previous)
		number, ok := lastNumber(value)
		t.numbered = t.numbered && ok
		switch {
		case !r.follows && i > 0 && value == previous:
			t.carried++
		case !r.follows:
		case value == previous:
			t.pairs, t.same = t.pairs+1, t.same+1
		case ok && okBefore && number == before+1:
			t.pairs, t.next = t.pairs+1, t.next+1
		default:
			t.pairs++
		}
		previous = value
	}
	return t
}

// lastNumber returns the number that ends an ID such as 7, s7 or 2-7.
func lastNumber(id string) (int, bool) {
	suffix := id[len(strings.TrimRight(id, digits)):]
	if suffix == "" {
		return 0, false
	}
	number, err := strconv.Atoi(suffix)
	return number, err == nil
}

var (
	numeralPattern      = regexp.MustCompile(`^(CD|NUM|CARD|CRD|LS|Z|Num)$`)
	partOfSpeechPattern = regexp.MustCompile(`^[A-Z]{1,5}$`)
)

// findToken takes the first column that neither numbers the rows nor groups them.
func (sh *shape) findToken(s *sample) error {
	if sh.column[tokenRole] == unknown && sh.isOffsetsLayout() {
		sh.column[tokenRole] = 0
	}
	var free []int
	for column := range sh.width {
		if !sh.uses(column) {
			free = append(free, column)
		}
	}
	for i, column := range free {
		token := sh.column[tokenRole]
		if token != unknown && column > token {
			break
		}
		t := s.trend(column)
		if token == unknown {
			isText, err := true, error(nil)
			if i < len(free)-1 {
				isText, err = s.isText(column, free[i+1], t)
			}
			if err != nil {
				return err
			}
			if isText {
				sh.column[tokenRole] = column
				break
			}
		}
		switch {
		case t.numbered && t.counts():
			sh.index = column
		case t.groups():
			sh.takeGroup(s, column, t)
		}
	}
	if sh.column[tokenRole] == unknown {
		return unclear("no column is left for the token")
	}
	return nil
}

// isText reports whether a column holds the tokens, and not IDs for those of a later one.
func (s *sample) isText(column, next int, t trend) (bool, error) {
	numbers := s.count(func(r sampleRow) bool { return isNumber(r.at(column)) })
	numerals := s.count(func(r sampleRow) bool { return isNumber(r.at(column)) && numeralPattern.MatchString(r.at(next)) })
	partsOfSpeech := s.all(func(r sampleRow) bool { return partOfSpeechPattern.MatchString(r.at(next)) })
	first, _ := lastNumber(s.rows[0].at(column))
	counts, groups := t.counts(), t.groups()
	switch {
	case numbers > 0 && numerals == numbers:
		return true, nil
	case t.numbered && (counts || groups), groups && t.same >= 3:
		if !partsOfSpeech || s.trend(next).same < t.pairs { // else it may be numerals and their one tag
			return false, nil
		}
	case counts, groups: // like IDs, but not for sure
	case !t.numbered, partsOfSpeech && (first > 1 || numbers < len(s.rows)):
		return true, nil
	}
	return false, unclear("column %d may hold the tokens, or IDs for those of column %d", column+1, next+1)
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, digits) == "" }

// takeGroup takes a column of IDs for the document's if it spans sentences, or else for the sentence's.
func (sh *shape) takeGroup(s *sample, column int, t trend) {
	if isFiller(s, column) {
		return
	}
	canName := sh.column[documentRole] == unknown && !s.hasMarker
	switch {
	case canName && (t.carried > 0 || sh.hasOffsets()):
		sh.column[documentRole] = column
	case t.carried > 0:
	case sh.column[sentenceRole] == unknown:
		sh.column[sentenceRole] = column
	case canName && sh.column[sentenceRole] >= 0: // of two such columns, the document's comes first
		outer, inner := min(column, sh.column[sentenceRole]), max(column, sh.column[sentenceRole])
		sh.column[documentRole], sh.column[sentenceRole] = outer, inner
	}
}

func isFiller(s *sample, column int) bool {
	return s.all(func(r sampleRow) bool { return slices.Contains([]string{"_", "-", "-X-"}, r.at(column)) })
}

// findDocument takes the column between the token and its offsets for the
// document, unless it changes from word to word, as a part of speech does.
func (sh *shape) findDocument(s *sample) {
	column := max(sh.column[offsetsRole], sh.column[startRole]) - 1
	if sh.column[documentRole] != unknown || column < 0 || sh.uses(column) || s.hasNamedMarker ||
		!sh.isOffsetsLayout() && (s.hasMarker || isFiller(s, column)) {
		return
	}
	onward, changes := 0, 0
	for i, r := range s.rows[1:] {
		_, end, _ := sh.offsets(s.rows[i].cells)
		start, _, _ := sh.offsets(r.cells)
		if r.follows && start >= end {
			onward++
			if r.at(column) != s.rows[i].at(column) {
				changes++
			}
		}
	}
	if 2*changes <= onward {
		sh.column[documentRole] = column
	}
}
