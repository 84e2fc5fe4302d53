package tokenizer

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

// FuzzLoad puts other content in one file of a fixture.
func FuzzLoad(f *testing.F) {
	type target struct{ fixture, file string }
	targets := []target{
		{"bert-uncased", tokenizerFile}, {"roberta", tokenizerFile}, {"camembert", tokenizerFile}, {"unigram-nmt", tokenizerFile},
		{"bert-vocab", vocabFile}, {"bert-vocab-added", addedFile},
		{"roberta-merges", bpeVocabFile}, {"roberta-merges", mergesFile}, {"deberta-merges", configFile},
		{"xlm-roberta-spm", fairseqFile}, {"xlm-roberta-spm", configFile}, {"camembert-spm-bpe", fairseqFile},
		{"deberta-v3-spm", debertaFile}, {"albert-spm", albertFile},
	}
	var sources []files
	for i, target := range targets {
		f.Add(uint8(i), []byte(fixtureFile(target.fixture, target.file)))
		source := tiny(target.fixture).files
		if err := source.readExisting(os.DirFS("testdata/"+target.fixture), modelConfigFile); err != nil {
			f.Fatal(err)
		}
		sources = append(sources, source)
	}
	f.Fuzz(func(t *testing.T, choice uint8, content []byte) {
		i, fsys := int(choice)%len(targets), fstest.MapFS{}
		for name, data := range sources[i] {
			fsys[name] = &fstest.MapFile{Data: data}
		}
		fsys[targets[i].file].Data = content
		if tokenizer, err := Load(fsys); err == nil {
			if err := checkTokens(tokenizer, "Ne\u0301 a  5 µg\r\n<s>ﬁ COVID"); err != nil {
				t.Error(err)
			}
		}
	})
}

func FuzzEncode(f *testing.F) {
	for _, text := range readJSON[[]string]("testdata/texts.json") {
		f.Add(text)
	}
	f.Add("\xf0\x9f\xff a" + strings.Repeat("\u0301\u0344", 40))
	tokenizers := map[string]*Tokenizer{}
	for _, name := range fixtureNames(f) {
		tokenizers[name] = tiny(name)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for name, tokenizer := range tokenizers {
			if err := checkTokens(tokenizer, text); err != nil {
				t.Errorf("%s on %q: %v", name, text, err)
			}
		}
	})
}

// checkTokens tests what [Token] promises.
func checkTokens(tokenizer *Tokenizer, text string) error {
	isBoundary := map[int]bool{len(text): true}
	for at := range text {
		isBoundary[at] = true
	}
	var previous Token
	for _, token := range tokenizer.Encode(text) {
		switch {
		case token.ID < 0 || int(token.ID) >= tokenizer.Size():
			return fmt.Errorf("%v has an id outside the vocabulary", token)
		case !isBoundary[token.Start] || !isBoundary[token.End] || token.Start > token.End:
			return fmt.Errorf("%v is no range of characters", token)
		case token.Start < previous.Start || token.End < previous.End:
			return fmt.Errorf("%v follows %v", token, previous)
		}
		previous = token
	}
	return nil
}
