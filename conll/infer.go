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
func (sc *schema) offsets(c cells) (start, end int, ok bool) {
	first, second := c.at(sc.column[startRole]), c.at(sc.column[endRole])
	if sc.column[offsetsRole] >= 0 {
		first, second, _ = strings.Cut(c.at(sc.column[offsetsRole]), "_")
	}
	from, startErr := strconv.ParseUint(first, 10, 31)
	to, endErr := strconv.ParseUint(second, 10, 31)
	return int(from), int(to), startErr == nil && endErr == nil
}

// findOffsets looks for pairs of numbers whose difference is the length of another
// column's value. Those are the offsets, and that column is the token.
func (sc *schema) findOffsets(s *sample) {
	if sc.column[offsetsRole] != unknown || sc.column[startRole] != unknown || sc.column[endRole] != unknown {
		if sc.hasOffsets() {
			sc.fitToken(s)
		}
		return
	}
	for column := sc.width - 1; column >= 0; column-- {
		joined, apart := *sc, *sc
		joined.column[offsetsRole] = column
		apart.column[startRole], apart.column[endRole] = column, column+1
		_, _, isJoined := joined.offsets(s.rows[0].cells)
		switch {
		case sc.uses(column):
		case isJoined && (joined.fitToken(s) || joined.isOffsetsLayout()):
			*sc = joined
			return
		case !sc.uses(column+1) && apart.fitToken(s):
			*sc = apart
			return
		}
	}
}

// isOffsetsLayout reports whether the columns are those that [Write] gives the [Offsets] layout.
func (sc *schema) isOffsetsLayout() bool {
	return sc.width == 4 && sc.column[offsetsRole] == 2 && sc.column[tagRole] == 3 && sc.column[tokenRole] <= 0
}

// fitToken reports whether most of the offsets fit the token's length. If the token's
// column is unknown, it becomes the column that they fit best.
func (sc *schema) fitToken(s *sample) bool {
	token, best, most := sc.column[tokenRole], none, len(s.rows)/2
	for column := range sc.width {
		if column != token && (token != unknown || sc.uses(column)) {
			continue
		}
		fitting := s.count(func(r sampleRow) bool {
			start, end, ok := sc.offsets(r.cells)
			return ok && end-start == utf8.RuneCountInString(r.at(column))
		})
		if fitting > most {
			best, most = column, fitting
		}
	}
	if best != none {
		sc.column[tokenRole] = best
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
func (t trend) countsUp() bool { return 2*t.next > t.pairs }
func (t trend) repeats() bool  { return 2*t.same > t.pairs }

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
func (sc *schema) findToken(s *sample) error {
	if sc.column[tokenRole] == unknown && sc.isOffsetsLayout() {
		sc.column[tokenRole] = 0
	}
	var free []int
	for column := range sc.width {
		if !sc.uses(column) {
			free = append(free, column)
		}
	}
	for i, column := range free {
		token := sc.column[tokenRole]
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
				sc.column[tokenRole] = column
				break
			}
		}
		switch {
		case t.numbered && t.countsUp():
			sc.index = column
		case t.repeats():
			sc.assignIDColumn(s, column, t)
		}
	}
	if sc.column[tokenRole] == unknown {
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
	counts, groups := t.countsUp(), t.repeats()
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

// assignIDColumn gives a column of repeated IDs its role: document if an ID spans
// sentences, and otherwise sentence.
func (sc *schema) assignIDColumn(s *sample, column int, t trend) {
	if isFiller(s, column) {
		return
	}
	canName := sc.column[documentRole] == unknown && !s.hasMarker
	switch {
	case canName && (t.carried > 0 || sc.hasOffsets()):
		sc.column[documentRole] = column
	case t.carried > 0:
	case sc.column[sentenceRole] == unknown:
		sc.column[sentenceRole] = column
	case canName && sc.column[sentenceRole] >= 0: // of two such columns, the document's comes first
		outer, inner := min(column, sc.column[sentenceRole]), max(column, sc.column[sentenceRole])
		sc.column[documentRole], sc.column[sentenceRole] = outer, inner
	}
}

func isFiller(s *sample, column int) bool {
	return s.all(func(r sampleRow) bool { return slices.Contains([]string{"_", "-", "-X-"}, r.at(column)) })
}

// findDocument takes the column between the token and its offsets for the
// document, unless it changes from word to word, as a part of speech does.
func (sc *schema) findDocument(s *sample) {
	column := max(sc.column[offsetsRole], sc.column[startRole]) - 1
	if sc.column[documentRole] != unknown || column < 0 || sc.uses(column) || s.hasNamedMarker ||
		!sc.isOffsetsLayout() && (s.hasMarker || isFiller(s, column)) {
		return
	}
	pairs, changes := 0, 0
	for i, r := range s.rows[1:] {
		_, end, _ := sc.offsets(s.rows[i].cells)
		start, _, _ := sc.offsets(r.cells)
		if r.follows && start >= end {
			pairs++
			if r.at(column) != s.rows[i].at(column) {
				changes++
			}
		}
	}
	if 2*changes <= pairs {
		sc.column[documentRole] = column
	}
}
