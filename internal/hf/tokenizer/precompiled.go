package tokenizer

import (
	"encoding/binary"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"github.com/sugarme/tokenizer/spm"
)

// A charsmap is SentencePiece's table of rewrites: a trie whose leaves point into a
// block of zero-terminated strings. Only the trie search of package spm is used,
// since that package's normalizer loses text and offsets.
type charsmap struct {
	*spm.Precompiled
	plain [firstMark]bool // the characters that stay as they are, unless a mark follows
}

var errCharsmap = errors.New("the Precompiled normalizer has a damaged precompiled_charsmap")

func newPrecompiled(blob []byte) (normalizer, error) {
	if len(blob) == 0 { // SentencePiece's identity rule
		return sequence(), nil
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
	m := &charsmap{Precompiled: table}
	for r := range rune(firstMark) {
		_, rewritten := m.rewrite(utf8.AppendRune(nil, r))
		m.plain[r] = !rewritten && r != '\r' // which makes one grapheme with a line feed
	}
	return m.normalize, nil
}

// normalize skips plain Latin text, in which each character is a grapheme.
func (m *charsmap) normalize(text []char) []char {
	isPlain := func(r rune) bool { return r < firstMark && m.plain[r] }
	e := edit(text)
	var spelling []byte
	for {
		start := leading(text, isPlain)
		if start == len(text) {
			return e.result()
		}
		start = max(0, start-1) // what follows may be this one's mark
		end := start + 1
		for end < len(text) && (!isPlain(text[end-1].r) || !isPlain(text[end].r)) {
			end++
		}
		e.keep(start)
		spelling = appendUTF8(spelling[:0], text[start:end])
		m.rewriteGraphemes(&e, spelling)
		text = text[end:]
	}
}

// rewriteGraphemes follows the reference: a short grapheme is looked up whole,
// and failing that, its characters are looked up one by one.
func (m *charsmap) rewriteGraphemes(e *editor, text []byte) {
	const longestWhole = 5 // bytes
	for iter := graphemes.FromBytes(text); iter.Next(); {
		grapheme := iter.Value()
		if count := utf8.RuneCount(grapheme); count > 1 && len(grapheme) <= longestWhole {
			if spelling, ok := m.rewrite(grapheme); ok {
				e.rewrite(count, spelling)
				continue
			}
		}
		for len(grapheme) > 0 {
			_, size := utf8.DecodeRune(grapheme)
			if spelling, ok := m.rewrite(grapheme[:size]); ok {
				e.rewrite(1, spelling)
			} else {
				e.keep(1)
			}
			grapheme = grapheme[size:]
		}
	}
}

// rewrite returns what the table gives for the shortest prefix of key that it holds.
func (m *charsmap) rewrite(key []byte) (spelling string, ok bool) {
	leaves := m.Trie.CommonPrefixSearch(key)
	if len(leaves) == 0 || leaves[0] > len(m.Normalized) {
		return "", false
	}
	spelling, _, _ = strings.Cut(m.Normalized[leaves[0]:], "\x00")
	return spelling, true
}
