package tokenizer

import (
	"fmt"
	"unicode/utf8"

	sugarme "github.com/sugarme/tokenizer/model"
	"github.com/sugarme/tokenizer/model/wordpiece"
)

// A wordPiece takes the longest piece that fits, again and again. A word that
// cannot be spelled so, or is too long, is unknown as a whole.
type wordPiece struct {
	search  wordpiece.WordPiece
	unknown int32
}

// Search time grows with the cube of a word's length. BERT's limit is 100.
const maxLongestWord = 1000

func newWordPiece(s *modelSpec, special map[int32]bool) (model, error) {
	if s.LongestWord < 1 || s.LongestWord > maxLongestWord {
		return nil, fmt.Errorf("max_input_chars_per_word is %d, and must be from 1 to %d", s.LongestWord, maxLongestWord)
	}
	unknown, err := s.Vocab.idOf("unk_token", s.Unknown)
	if err != nil {
		return nil, err
	}
	s.Vocab.withdraw(special, unknown)
	vocab := make(sugarme.Vocab, len(s.Vocab.ids))
	for piece, id := range s.Vocab.ids {
		vocab[piece] = int(id)
	}
	search := wordpiece.NewWordPieceBuilder().
		Vocab(&vocab).
		UnkToken(noUnknown).
		ContinuingSubwordPrefix(s.Continuation).
		MaxInputCharsPerWord(s.LongestWord).
		Build()
	return &wordPiece{search, unknown}, nil
}

// noUnknown is in no vocabulary, so the search reports an unknown word as an
// error. Its own way needs a piece for that, which a text could then spell.
const noUnknown = "\xff"

func (m *wordPiece) pieces(word string) []piece {
	tokens, err := m.search.Tokenize(word)
	if err != nil {
		return []piece{{m.unknown, 0, utf8.RuneCountInString(word)}}
	}
	pieces := make([]piece, len(tokens))
	for i, token := range tokens {
		pieces[i] = piece{int32(token.Id), token.Offsets[0], token.Offsets[1]}
	}
	return pieces
}
