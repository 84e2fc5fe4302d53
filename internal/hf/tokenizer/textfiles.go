package tokenizer

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// describeBERT reads vocab.txt, in which a piece's id is its line's number from 0.
func describeBERT(source files, c *config) (*spec, error) {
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
		Normalizer: &normalizerSpec{Type: "BertNormalizer", Clean: true, SpaceChinese: true, Lowercase: true},
		Splitter:   &splitterSpec{Type: "BertPreTokenizer"},
		Model:      modelSpec{Type: "WordPiece", Vocab: vocab, Unknown: string(c.Unknown), Continuation: "##", LongestWord: 100},
		Post:       &postSpec{Type: "BertProcessing"},
	}
	c.override(s)
	return s, nil
}

func describeRoBERTa(source files, c *config) (*spec, error) {
	return describeByteLevel(source, c, &postSpec{Type: "RobertaProcessing", TrimOffsets: true})
}

func describeDeBERTa(source files, c *config) (*spec, error) {
	return describeByteLevel(source, c, &postSpec{Type: "BertProcessing"})
}

// describeByteLevel reads vocab.json and merges.txt.
func describeByteLevel(source files, c *config, post *postSpec) (*spec, error) {
	s := &spec{Splitter: &splitterSpec{Type: "ByteLevel", AddPrefixSpace: new(false)}, Model: modelSpec{Type: "BPE"}, Post: post}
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
