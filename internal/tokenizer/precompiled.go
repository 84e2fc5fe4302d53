package tokenizer

import (
	"encoding/binary"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"github.com/sugarme/tokenizer/spm"
)

// A charsmap is SentencePiece's table of rewrites: a trie whose leaves point
// into a block of zero-terminated strings. Only the trie search of package spm
// is used, since its own normalizer loses text and offsets.
type charsmap struct{ *spm.Precompiled }

var errCharsmap = errors.New("the Precompiled normalizer has a damaged precompiled_charsmap")

func newPrecompiled(blob []byte) (normalizer, error) {
	if len(blob) == 0 { // SentencePiece's identity rule
		return inTurn(), nil
	}
	// Package spm checks no bounds, so each one is checked here.
	const headerSize, unitSize, blockUnits = 4, 4, 256
	if len(blob) < headerSize {
		return nil, errCharsmap
	}
	trieSize := int64(binary.LittleEndian.Uint32(blob))
	if trieSize == 0 || trieSize%(blockUnits*unitSize) != 0 || trieSize > int64(len(blob)-headerSize) {
		return nil, errCharsmap
	}
	table, err := spm.NewPrecompiledFrom(blob)
	if err != nil {
		return nil, err
	}
	for i, unit := range table.Trie.Array {
		isNode := i == 0 || unit.Label() <= 0xff
		if isNode && uint(i)^unit.Offset() >= uint(len(table.Trie.Array)) { // a node's children share a block
			return nil, errCharsmap
		}
	}
	return charsmap{table}.normalize, nil
}

// normalize follows the reference: a short grapheme is looked up whole, and
// failing that, its characters are looked up one by one.
func (m charsmap) normalize(text []char) []char {
	const longestWhole = 5 // bytes
	out := make([]char, 0, len(text))
	for iter := graphemes.FromBytes(appendUTF8(make([]byte, 0, len(text)), text)); iter.Next(); {
		grapheme := iter.Value()
		chars := text[:utf8.RuneCount(grapheme)]
		text = text[len(chars):]
		if len(chars) > 1 && len(grapheme) <= longestWhole {
			if spelling, ok := m.rewrite(grapheme); ok {
				out = appendRewritten(out, chars, spelling)
				continue
			}
		}
		for i, c := range chars {
			size := utf8.RuneLen(c.r)
			if spelling, ok := m.rewrite(grapheme[:size]); ok {
				out = appendRewritten(out, chars[i:i+1], spelling)
			} else {
				out = append(out, c)
			}
			grapheme = grapheme[size:]
		}
	}
	return out
}

// rewrite returns what the table gives for the shortest prefix of key that it holds.
func (m charsmap) rewrite(key []byte) (spelling string, ok bool) {
	leaves := m.Trie.CommonPrefixSearch(key)
	if len(leaves) == 0 || leaves[0] > len(m.Normalized) {
		return "", false
	}
	spelling, _, _ = strings.Cut(m.Normalized[leaves[0]:], "\x00")
	return spelling, true
}
