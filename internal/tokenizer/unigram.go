package tokenizer

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A unigram spells a word with the pieces whose scores have the highest sum.
type unigram struct {
	ids          map[string]int32
	scores       []float64
	longest      map[string]int // by a piece's first two bytes, the most bytes that it has
	unknown      int32
	unknownScore float64
}

// An unknown character scores this much less than the rarest piece.
const unknownPenalty = 10

func newUnigram(s *modelSpec, special map[int32]bool) (model, error) {
	unknown := valueOr(s.UnknownID, noID)
	if unknown < 0 || int(unknown) >= len(s.Vocab.scores) {
		return nil, errors.New("the Unigram model needs a vocabulary with scores and an unk_id in it")
	}
	s.Vocab.withdraw(special, unknown)
	m := &unigram{
		ids: s.Vocab.ids, scores: s.Vocab.scores, longest: map[string]int{},
		unknown: unknown, unknownScore: slices.Min(s.Vocab.scores) - unknownPenalty,
	}
	for piece := range m.ids {
		if len(piece) > m.longest[opening(piece)] {
			m.longest[opening(piece)] = len(piece)
		}
	}
	return m, nil
}

func opening(s string) string { return s[:min(2, len(s))] }

// A path is the best spelling of a word up to some rune, known by its last piece.
type path struct {
	last  piece
	score float64
}

func (m *unigram) pieces(word string) []piece {
	var bounds []int // where each rune starts, and where the word ends
	for at := range word {
		bounds = append(bounds, at)
	}
	bounds = append(bounds, len(word))

	best := make([]path, len(bounds))
	offer := func(p piece, score float64) {
		score += best[p.start].score
		if old := best[p.end]; old.last.end == 0 || score > old.score {
			best[p.end] = path{p, score}
		}
	}
	for start, from := range bounds[:len(bounds)-1] {
		if id, ok := m.ids[word[from:bounds[start+1]]]; ok {
			offer(piece{id, start, start + 1}, m.scores[id])
		} else {
			offer(piece{m.unknown, start, start + 1}, m.unknownScore)
		}
		limit := from + m.longest[opening(word[from:])]
		for end := start + 2; end < len(bounds) && bounds[end] <= limit; end++ {
			if id, ok := m.ids[word[from:bounds[end]]]; ok {
				offer(piece{id, start, end}, m.scores[id])
			}
		}
	}
	return m.trace(best)
}

// trace follows the best path back, and joins unknown neighbours into one piece.
func (m *unigram) trace(best []path) []piece {
	var pieces []piece
	for end := len(best) - 1; end > 0; end = best[end].last.start {
		p := best[end].last
		if n := len(pieces); n > 0 && p.id == m.unknown && pieces[n-1].id == m.unknown {
			pieces[n-1].start = p.start
		} else {
			pieces = append(pieces, p)
		}
	}
	slices.Reverse(pieces)
	return pieces
}

// readScored reads valid JSON of the form [["piece", score], ...]. For XLM-R's
// 250,000 entries, encoding/json would take most of a program's start-up time.
func (v *vocabulary) readScored(list string) error {
	const space = " \t\r\n"
	count := strings.Count(list, "[")
	v.ids, v.scores = make(map[string]int32, count), make([]float64, 0, count)
	for rest := strings.TrimLeft(list[1:], space); rest != "]"; rest = strings.TrimLeft(rest, ","+space) {
		entry, isList := strings.CutPrefix(rest, "[")
		piece, entry, hasPiece := cutString(strings.TrimLeft(entry, space))
		number, entry, _ := strings.Cut(entry, "]")
		score, err := parseScore(strings.Trim(number, ","+space))
		if !isList || !hasPiece || err != nil {
			return fmt.Errorf("entry %d of the vocabulary is not a piece with a score", len(v.scores))
		}
		v.ids[piece] = int32(len(v.scores))
		v.scores = append(v.scores, score)
		rest = entry
	}
	return nil
}

// cutString reads the JSON string with which s begins.
func cutString(s string) (value, rest string, ok bool) {
	if !strings.HasPrefix(s, `"`) {
		return "", "", false
	}
	end, escaped := 1, false
	for ; s[end] != '"'; end++ {
		if s[end] == '\\' {
			end, escaped = end+1, true
		}
	}
	if !escaped {
		return s[1:end], s[end+1:], true
	}
	var unescaped string
	err := json.Unmarshal([]byte(s[:end+1]), &unescaped)
	return unescaped, s[end+1:], err == nil
}

// parseScore rounds as the reference does: first the digits, then their quotient
// by a power of ten. The last bit can be off, and it settles ties between
// spellings such as c|cc and cc|c.
func parseScore(number string) (float64, error) {
	whole, fraction, _ := strings.Cut(number, ".")
	digits, err := strconv.ParseInt(whole+fraction, 10, 64)
	if err != nil {
		return strconv.ParseFloat(number, 64)
	}
	return float64(digits) / math.Pow10(len(fraction)), nil
}
