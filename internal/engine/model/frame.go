package model

import "github.com/medspan/medspan/internal/hf/tokenizer"

// Frame returns the sequence that an encoder takes for some tokens: their ids
// between the special ones, of which offset come first.
func Frame(t *tokenizer.Tokenizer, tokens []tokenizer.Token) (sequence []int32, offset int) {
	prefix, suffix := t.Frame()
	sequence = append(make([]int32, 0, FrameLen(t)+len(tokens)), prefix...)
	for _, token := range tokens {
		sequence = append(sequence, token.ID)
	}
	return append(sequence, suffix...), len(prefix)
}

// FrameLen is the number of special tokens in a sequence.
func FrameLen(t *tokenizer.Tokenizer) int {
	prefix, suffix := t.Frame()
	return len(prefix) + len(suffix)
}
