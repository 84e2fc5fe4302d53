package language

import (
	"errors"
	"iter"
	"strings"
)

// A pattern is a whole word, or a part of one with * for the rest: hémo*, *ción, *ñ*.

func checkPattern(pattern string) error {
	letters := strings.TrimSuffix(strings.TrimPrefix(pattern, "*"), "*")
	if checkWord(letters) != nil {
		return errors.New("is no word or part of one: write letters, with * for the rest of the word, as in hemo* or *itis")
	}
	return nil
}

// edge stands for either end of a word.
const edge = ' '

// bounded spells a pattern as it is found in a word that has an edge at each end.
func bounded(pattern string) string {
	text := string(edge) + pattern + string(edge)
	return strings.TrimSuffix(strings.TrimPrefix(text, string(edge)+"*"), "*"+string(edge))
}

// A patternSet finds all its patterns in one pass over a word. It is an
// Aho-Corasick automaton over bytes, with every transition in a table.
type patternSet struct {
	columns [256]uint8 // 0 for a byte that no pattern has
	width   int
	next    []int32 // by state × width + column
	longest []int32 // by state: 1 + the index of the longest pattern that ends there, or 0
}

// newPatternSet takes bounded patterns. Of two that are the same, it finds the later.
func newPatternSet(patterns []string) *patternSet {
	s := &patternSet{width: 1, longest: []int32{0}}
	for _, pattern := range patterns {
		for _, b := range []byte(pattern) {
			if s.columns[b] == 0 {
				s.columns[b] = uint8(s.width)
				s.width++
			}
		}
	}
	s.next = make([]int32, s.width)
	for i, pattern := range patterns {
		state := 0
		for _, b := range []byte(pattern) {
			cell := state*s.width + int(s.columns[b])
			if s.next[cell] == 0 {
				s.next[cell] = int32(len(s.longest))
				s.next = append(s.next, make([]int32, s.width)...)
				s.longest = append(s.longest, 0)
			}
			state = int(s.next[cell])
		}
		s.longest[state] = int32(i + 1)
	}
	s.complete()
	return s
}

// complete gives each state of the trie the transitions that it lacks: those of its longest suffix.
func (s *patternSet) complete() {
	suffix := make([]int32, len(s.longest))
	for queue := []int32{0}; len(queue) > 0; queue = queue[1:] {
		state := queue[0]
		if s.longest[state] == 0 {
			s.longest[state] = s.longest[suffix[state]]
		}
		row, fallback := s.next[int(state)*s.width:][:s.width], s.next[int(suffix[state])*s.width:]
		for column, child := range row {
			if child == 0 {
				row[column] = fallback[column]
				continue
			}
			if state != 0 {
				suffix[child] = fallback[column]
			}
			queue = append(queue, child)
		}
	}
}

// find yields, for each offset in a bounded word at which patterns end, that
// offset and the index of the longest.
func (s *patternSet) find(word []byte) iter.Seq2[int, int] {
	return func(yield func(end, pattern int) bool) {
		state := int32(0)
		for i, b := range word {
			state = s.next[int(state)*s.width+int(s.columns[b])]
			if s.longest[state] != 0 && !yield(i+1, int(s.longest[state])-1) {
				return
			}
		}
	}
}
