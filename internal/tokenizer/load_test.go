package tokenizer

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// folder makes a file system of alternating names and contents.
func folder(namesAndContents ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for pair := range slices.Chunk(namesAndContents, 2) {
		fsys[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return fsys
}

const (
	tinyModel = `"model": {"unk_id": 0, "vocab": [["<unk>", 0], ["a", -1]]}`
	tinyVocab = "[PAD]\n[UNK]\n[CLS]\n[SEP]\ntos\nTos\nté\nte\n"
)

func described(parts ...string) fs.FS {
	return folder(tokenizerFile, "{"+strings.Join(parts, ",")+"}")
}

func TestLoadNamesTheFault(t *testing.T) {
	const bpe = `"model": {"type": "BPE", "vocab": {"a": 0, "b": 1}, `
	charsmap := func(base64 string) fs.FS {
		return described(tinyModel, `"normalizer": {"type": "Precompiled", "precompiled_charsmap": "`+base64+`"}`)
	}
	for _, test := range []struct {
		fsys       fs.FS
		file, want string
	}{
		{folder(), tokenizerFile, "neither tokenizer.json nor vocab.txt"},
		{folder(tokenizerFile, `{"model":`), tokenizerFile, "unexpected end"},
		{described(), tokenizerFile, "no vocabulary"},
		{described(tinyModel, `"normalizer": {"type": "Sequence", "normalizers": [{"type": "Nmt"}]}`), tokenizerFile, `normalizer "Nmt"`},
		{described(tinyModel, `"normalizer": {"type": "Replace", "pattern": {"Regex": "a(?!b)"}}`), tokenizerFile, "`a(?!b)` is not supported"},
		{described(tinyModel, `"normalizer": {"type": "Replace", "pattern": {"Regex": "\\w"}}`), tokenizerFile, `it holds \w`},
		{charsmap("AAQ="), tokenizerFile, "damaged"},
		{charsmap("AAQAAAAA"), tokenizerFile, "damaged"},
		{charsmap("AAQAAP//" + strings.Repeat("////", 341)), tokenizerFile, "damaged"},
		{described(tinyModel, `"pre_tokenizer": {"type": "Digits"}`), tokenizerFile, `pre_tokenizer "Digits"`},
		{described(tinyModel, `"pre_tokenizer": {"type": "Metaspace"}`), tokenizerFile, "not one character"},
		{described(tinyModel, `"pre_tokenizer": {"type": "Metaspace", "replacement": "_", "prepend_scheme": "last"}`), tokenizerFile, `"last"`},
		{described(tinyModel, `"post_processor": {"type": "Novel"}`), tokenizerFile, `post_processor "Novel"`},
		{described(tinyModel, `"post_processor": {"type": "BertProcessing"}`), tokenizerFile, "lacks cls or sep"},
		{described(tinyModel, `"post_processor": {"type": "TemplateProcessing"}`), tokenizerFile, "the sequence once"},
		{described(tinyModel, `"post_processor": {"type": "TemplateProcessing", "single": [{"SpecialToken": {"id": "<s>"}}]}`), tokenizerFile, `no id for "<s>"`},
		{described(tinyModel, `"added_tokens": [{"id": -2, "content": "x"}]`), tokenizerFile, "-2 is negative"},
		{described(`"model": {"vocab": {"a": 0}}`), tokenizerFile, `model "WordLevel"`},
		{described(`"model": {"unk_id": 1, "vocab": [["a", 0]]}`), tokenizerFile, "unk_id"},
		{described(`"model": {"vocab": [["a", 0], ["b"]]}`), tokenizerFile, "entry 1"},
		{described(`"model": {"vocab": ["a", "]"]}`), tokenizerFile, "entry 0"},
		{described(`"model": {"vocab": {"a": 0}, "unk_token": "?", "max_input_chars_per_word": 9}`), tokenizerFile, `unk_token "?"`},
		{described(`"model": {"vocab": {"a": 0}, "max_input_chars_per_word": 99999}`), tokenizerFile, "from 1 to 1000"},
		{described(bpe + `"merges": ["a b"]}`), tokenizerFile, `merge 1, of "a" and "b"`},
		{described(bpe + `"byte_fallback": true}`), tokenizerFile, "byte_fallback"},
		{described(bpe + `"dropout": 0.1}`), tokenizerFile, "dropout"},
		{described(bpe + `"end_of_word_suffix": "</w>"}`), tokenizerFile, "end_of_word_suffix"},
		{described(bpe + `"continuing_subword_prefix": "##"}`), tokenizerFile, "continuing_subword_prefix"},
		{folder(vocabFile, "[UNK]\n[SEP]\n"), vocabFile, `cls_token "[CLS]"`},
		{folder(vocabFile, "[UNK]\nt\xe9\n"), vocabFile, "line 2 is not UTF-8"},
		{folder(vocabFile, tinyVocab, configFile, `{"do_lower_case": "no"}`), configFile, "do_lower_case"},
		{folder(vocabFile, tinyVocab, configFile, `{"tokenizer_class": "BertJapaneseTokenizer"}`), configFile, "BertJapaneseTokenizer"},
	} {
		if _, err := Load(test.fsys); err == nil || !strings.Contains(err.Error(), test.file) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("error %v, want one with %s and %s", err, test.file, test.want)
		}
	}
	if _, err := Load(folder()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("without files: error %v, want fs.ErrNotExist", err)
	}
}

func TestSettings(t *testing.T) {
	for name, test := range map[string]struct {
		fsys fs.FS
		text string
		want []int32
	}{
		"uncased by default": {folder(vocabFile, tinyVocab), "Tos té", []int32{4, 7}},
		"Windows line ends":  {folder(vocabFile, strings.ReplaceAll(tinyVocab, "\n", "\r\n")), "tos", []int32{4}},
		"cased":              {folder(vocabFile, tinyVocab, configFile, `{"do_lower_case": false}`), "Tos té", []int32{5, 6}},
		"accents kept":       {folder(vocabFile, tinyVocab, configFile, `{"strip_accents": false}`), "Tos té", []int32{4, 6}},
		"own unknown token":  {folder(vocabFile, tinyVocab, specialFile, `{"unk_token": {"content": "te"}}`), "x", []int32{7}},
		"added_tokens.json": {
			folder(vocabFile, tinyVocab, addedFile, `{"EPOC": 8, "qq": 9}`, specialFile, `{"additional_special_tokens": ["qq"]}`),
			"epoc qq", []int32{8, 1},
		},
		"added tokens in the config": {
			folder(vocabFile, tinyVocab, configFile, `{"added_tokens_decoder": {"8": {"content": "EPOC", "normalized": false}}}`),
			"EPOC epoc", []int32{8, 1},
		},
		"a special word piece": {
			folder(vocabFile, tinyVocab, configFile, `{"mask_token": "tos"}`), "tos", []int32{1},
		},
		"the leftmost of equal merges": {
			described(`"model": {"vocab": {"0": 0, "00": 1}, "merges": ["0 0"]}`), "000x", []int32{1, 0},
		},
		"ignore_merges": {
			described(`"model": {"vocab": {"0": 0, "00": 1}, "merges": [], "ignore_merges": true}`), "00", []int32{1},
		},
		"escapes and exponents": {
			described(`"model": {"unk_id": 0, "vocab": [ ["?", 0], [ "\u00e9" , -1.5e1 ], ["]", -1], ["é]", -17] ]}`), "é]", []int32{1, 2},
		},
	} {
		if got := ids(must(Load(test.fsys)).Encode(test.text)); !slices.Equal(got, test.want) {
			t.Errorf("%s: %q has the ids %v, want %v", name, test.text, got, test.want)
		}
	}
}

func TestFiles(t *testing.T) {
	description := "{" + tinyModel + "}"
	files := must(Load(folder(tokenizerFile, description, configFile, "{}", "config.json", "{}"))).Files()
	if names := slices.Sorted(maps.Keys(files)); !slices.Equal(names, []string{tokenizerFile, configFile}) || string(files[tokenizerFile]) != description {
		t.Errorf("Files() = %q", files)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add([]byte("{" + tinyModel + "}"))
	for _, name := range []string{"bert-uncased", "roberta", "camembert"} {
		f.Add(must(os.ReadFile("testdata/" + name + "/" + tokenizerFile)))
	}
	f.Fuzz(func(t *testing.T, description []byte) {
		if tokenizer, err := Load(folder(tokenizerFile, string(description))); err == nil {
			if err := checkTokens(tokenizer, "Ne\u0301 a  5 µg\r\n<s>ﬁ COVID"); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestScoresRoundAsInTheReference(t *testing.T) {
	const written, held = "-9.038961410522461", -9.03896141052246
	if got, err := parseScore(written); err != nil || got != held {
		t.Errorf("parseScore(%s) = %v, %v, want %v", written, got, err, held)
	}
}
