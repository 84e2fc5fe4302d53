package tokenizer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// A bertConfig is what tokenizer_config.json and special_tokens_map.json say of
// a vocab.txt.
type bertConfig struct {
	Class        string `json:"tokenizer_class"`
	Lowercase    bool   `json:"do_lower_case"`
	StripAccents *bool  `json:"strip_accents"`
	SpaceChinese bool   `json:"tokenize_chinese_chars"`

	Unknown     tokenName   `json:"unk_token"`
	Cls         tokenName   `json:"cls_token"`
	Sep         tokenName   `json:"sep_token"`
	Pad         tokenName   `json:"pad_token"`
	Mask        tokenName   `json:"mask_token"`
	MoreSpecial []tokenName `json:"additional_special_tokens"`

	Added map[int32]addedToken `json:"added_tokens_decoder"`
}

// A tokenName is written as a string, or as an object with that content.
type tokenName string

func (n *tokenName) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		return json.Unmarshal(data, &struct{ Content *string }{(*string)(n)})
	}
	return json.Unmarshal(data, (*string)(n))
}

// bertClasses are the tokenizer classes that read vocab.txt in BERT's way.
var bertClasses = []string{"BertTokenizer", "DistilBertTokenizer", "ElectraTokenizer"}

// parseVocabTxt describes the tokenizer that transformers makes of a vocab.txt.
func parseVocabTxt(source files) (*spec, error) {
	config := bertConfig{
		Class: "BertTokenizer", Lowercase: true, SpaceChinese: true,
		Unknown: "[UNK]", Cls: "[CLS]", Sep: "[SEP]", Pad: "[PAD]", Mask: "[MASK]",
	}
	var oldAdded map[string]int32
	if err := errors.Join(
		source.decode(configFile, &config), source.decode(specialFile, &config), source.decode(addedFile, &oldAdded),
	); err != nil {
		return nil, err
	}
	if !slices.Contains(bertClasses, strings.TrimSuffix(config.Class, "Fast")) {
		return nil, fmt.Errorf("%s: tokenizer_class %q is %w without %s", configFile, config.Class, errUnsupported, tokenizerFile)
	}

	vocab, err := readLines(source[vocabFile])
	if err != nil {
		return nil, fmt.Errorf("%s: %w", vocabFile, err)
	}
	cls, clsErr := vocab.idOf("cls_token", string(config.Cls))
	sep, sepErr := vocab.idOf("sep_token", string(config.Sep))
	if err := cmp.Or(clsErr, sepErr); err != nil {
		return nil, fmt.Errorf("%s: %w", vocabFile, err)
	}
	return &spec{
		Added: config.addedTokens(vocab, oldAdded),
		Normalizer: &normalizerSpec{
			Type: "BertNormalizer", Clean: true,
			SpaceChinese: config.SpaceChinese, StripAccents: config.StripAccents, Lowercase: config.Lowercase,
		},
		Splitter: &splitterSpec{Type: "BertPreTokenizer"},
		Model:    modelSpec{Type: "WordPiece", Vocab: vocab, Unknown: string(config.Unknown), Continuation: "##", LongestWord: 100},
		Post:     &postSpec{Type: "BertProcessing", Cls: &namedID{cls}, Sep: &namedID{sep}},
	}, nil
}

// readLines reads a vocabulary in which a piece's id is its line number.
func readLines(data []byte) (vocabulary, error) {
	vocab := vocabulary{ids: map[string]int32{}}
	var id int32
	for line := range strings.Lines(string(data)) {
		if !utf8.ValidString(line) {
			return vocabulary{}, fmt.Errorf("line %d is not UTF-8", id+1)
		}
		vocab.ids[strings.TrimRight(line, "\r\n")] = id
		id++
	}
	return vocab, nil
}

// addedTokens gathers the special tokens and the added ones. Old checkpoints
// list the latter in added_tokens.json, and new ones in the config.
func (c *bertConfig) addedTokens(vocab vocabulary, oldAdded map[string]int32) []addedToken {
	special := append([]tokenName{c.Unknown, c.Cls, c.Sep, c.Pad, c.Mask}, c.MoreSpecial...)
	var tokens []addedToken
	for id, token := range c.Added {
		token.ID = id
		tokens = append(tokens, token)
	}
	for content, id := range oldAdded {
		if _, listed := c.Added[id]; !listed {
			tokens = append(tokens, addedToken{ID: id, Content: content, Normalized: true})
		}
	}
	for _, name := range special {
		if id, ok := vocab.ids[string(name)]; ok {
			tokens = append(tokens, addedToken{ID: id, Content: string(name)})
		}
	}
	for i, token := range tokens {
		tokens[i].Special = token.Special || slices.Contains(special, tokenName(token.Content))
	}
	slices.SortFunc(tokens, func(a, b addedToken) int { return cmp.Compare(a.ID, b.ID) })
	return tokens
}
