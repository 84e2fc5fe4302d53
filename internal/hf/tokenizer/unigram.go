package tokenizer

import (
	"errors"
	"slices"
	"unicode/utf8"
)

// A unigram cuts a word into the pieces whose scores have the highest sum, by Viterbi's algorithm.
type unigram struct {
	vocab        *trie
	scores       []float64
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
	s.Vocab.removeSpecial(special, unknown)
	return &unigram{newTrie(s.Vocab.entries), s.Vocab.scores, unknown, slices.Min(s.Vocab.scores) - unknownPenalty}, nil
}

// A path is the best segmentation of a word up to some rune: its score and its last piece.
type path struct {
	last  piece
	score float64
}

func (m *unigram) pieces(word string) []piece {
	var room [32]path // keeps the paths of most words off the heap
	ends := utf8.RuneCountInString(word) + 1
	best := slices.Grow(room[:0], ends)[:ends]
	relax := func(p piece, score float64) {
		score += best[p.start].score
		if old := &best[p.end]; old.last.end == 0 || score > old.score {
			*old = path{p, score}
		}
	}
	start := 0
	for from := range word {
		known := false
		m.vocab.prefixes(0, word[from:], func(id int32, runes, _ int) {
			relax(piece{id, start, start + runes}, m.scores[id])
			known = known || runes == 1
		})
		if !known {
			relax(piece{m.unknown, start, start + 1}, m.unknownScore)
		}
		start++
	}
	return m.backtrack(best)
}

// backtrack follows the best path back, and joins unknown neighbours into one piece.
func (m *unigram) backtrack(best []path) []piece {
	pieces := make([]piece, 0, 4)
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
