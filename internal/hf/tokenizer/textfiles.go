package tokenizer

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// bertSpec reads vocab.txt, in which a piece's id is its line's number from 0.
func bertSpec(source files, c *config) (*spec, error) {
	var vocab vocabulary
	for line, err := range source.lines(vocabFile) {
		if err != nil {
			return nil, err
		}
		if !line.Blank() {
			vocab.entries = append(vocab.entries, entry{strings.TrimRightFunc(line.Text, unicode.IsSpace), int32(line.Number - 1)})
		}
	}
	s := &spec{
		Normalizer:   &normalizerSpec{Type: "BertNormalizer", Clean: true, SpaceChinese: true, Lowercase: true},
		PreTokenizer: &preTokenizerSpec{Type: "BertPreTokenizer"},
		Model:        modelSpec{Type: "WordPiece", Vocab: vocab, Unknown: string(c.Unknown), Continuation: "##", LongestWord: 100},
		Post:         &postSpec{Type: "BertProcessing"},
	}
	c.override(s)
	return s, nil
}

func robertaSpec(source files, c *config) (*spec, error) {
	return byteLevelSpec(source, c, &postSpec{Type: "RobertaProcessing", TrimOffsets: true})
}

func debertaSpec(source files, c *config) (*spec, error) {
	return byteLevelSpec(source, c, &postSpec{Type: "BertProcessing"})
}

// byteLevelSpec reads vocab.json and merges.txt.
func byteLevelSpec(source files, c *config, post *postSpec) (*spec, error) {
	s := &spec{PreTokenizer: &preTokenizerSpec{Type: "ByteLevel", AddPrefixSpace: new(false)}, Model: modelSpec{Type: "BPE"}, Post: post}
	if err := source.decode(bpeVocabFile, &s.Model.Vocab); err != nil {
		return nil, err
	}
	for line, err := range source.lines(mergesFile) {
		if err != nil {
			return nil, err
		}
		if line.Blank() || strings.HasPrefix(line.Text, "#version") {
			continue
		}
		pair := strings.Fields(line.Text)
		if len(pair) != 2 {
			return nil, line.Reject(errors.New("a merge is two pieces with a space between them"), nil)
		}
		s.Model.Merges = append(s.Model.Merges, mergeSpec(pair))
	}
	if len(s.Model.Merges) == 0 {
		return nil, fmt.Errorf("%s holds no merges", mergesFile)
	}
	c.override(s)
	return s, nil
}
