package tokenizer

import (
	"fmt"
	"unicode/utf8"
)

// A wordPiece takes the longest piece that fits, again and again. A word that
// cannot be spelled so, or is too long, is unknown as a whole.
type wordPiece struct {
	vocab        *trie
	continuation int32 // the node of ##, with which all pieces but a word's first begin
	unknown      int32
	longestWord  int
}

func newWordPiece(s *modelSpec, special map[int32]bool) (model, error) {
	if s.LongestWord < 1 {
		return nil, fmt.Errorf("max_input_chars_per_word is %d, and must be positive", s.LongestWord)
	}
	unknown, err := s.Vocab.idOf("unk_token", s.Unknown)
	if err != nil {
		return nil, err
	}
	s.Vocab.removeSpecial(special, unknown)
	vocab := newTrie(s.Vocab.entries)
	return &wordPiece{vocab, vocab.walk(0, s.Continuation), unknown, s.LongestWord}, nil
}

func (m *wordPiece) pieces(word string) []piece {
	length := utf8.RuneCountInString(word)
	pieces := make([]piece, 0, 4)
	for node, start := int32(0), 0; start < length; node = m.continuation {
		longest, longestSize := piece{}, 0
		m.vocab.prefixes(node, word, func(id int32, runes, size int) { longest, longestSize = piece{id, start, start + runes}, size })
		if longestSize == 0 || length > m.longestWord {
			return append(pieces[:0], piece{m.unknown, 0, length})
		}
		pieces = append(pieces, longest)
		word, start = word[longestSize:], longest.end
	}
	return pieces
}
