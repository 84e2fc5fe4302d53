package tokenizer

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
)

const (
	tokenizerFile = "tokenizer.json"
	configFile    = "tokenizer_config.json"
	specialFile   = "special_tokens_map.json"
	vocabFile     = "vocab.txt"
	addedFile     = "added_tokens.json"
)

// errUnsupported is [errors.ErrUnsupported] in words that end a sentence.
var errUnsupported unsupportedError

type unsupportedError struct{}

func (unsupportedError) Error() string { return "not supported" }
func (unsupportedError) Unwrap() error { return errors.ErrUnsupported }

// A spec describes a tokenizer, in the form of tokenizer.json. Every other
// layout of files is translated into one.
type spec struct {
	Added      []addedToken    `json:"added_tokens"`
	Normalizer *normalizerSpec `json:"normalizer"`
	Splitter   *splitterSpec   `json:"pre_tokenizer"`
	Model      modelSpec       `json:"model"`
	Post       *postSpec       `json:"post_processor"`
}

// layouts lists the ways in which checkpoints store a tokenizer, best first.
var layouts = []struct {
	file       string   // tells the layout
	companions []string // are read where they exist
	parse      func(files) (*spec, error)
}{
	{tokenizerFile, []string{configFile, specialFile}, parseTokenizerJSON},
	{vocabFile, []string{configFile, specialFile, addedFile}, parseVocabTxt},
}

// Load reads a checkpoint's tokenizer.json, or failing that, its vocab.txt and
// tokenizer_config.json.
func Load(fsys fs.FS) (*Tokenizer, error) {
	var absent error
	for _, layout := range layouts {
		data, err := fs.ReadFile(fsys, layout.file)
		if errors.Is(err, fs.ErrNotExist) {
			absent = err
			continue
		} else if err != nil {
			return nil, err
		}
		source := files{layout.file: data}
		if err := source.readExisting(fsys, layout.companions); err != nil {
			return nil, err
		}
		s, err := layout.parse(source)
		if err != nil {
			return nil, err
		}
		t, err := s.build()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", layout.file, err)
		}
		t.files = source
		return t, nil
	}
	return nil, fmt.Errorf("the model has neither %s nor %s: %w", tokenizerFile, vocabFile, absent)
}

func parseTokenizerJSON(source files) (*spec, error) {
	s := new(spec)
	return s, source.decode(tokenizerFile, s)
}

func (s *spec) build() (t *Tokenizer, err error) {
	t = new(Tokenizer)
	if t.normalize, err = s.Normalizer.build(); err != nil {
		return nil, err
	}
	if t.split, err = s.Splitter.build(); err != nil {
		return nil, err
	}
	if err := s.Post.applyTo(&t.post); err != nil {
		return nil, err
	}
	t.rawAdded, t.normalizedAdded = indexAdded(s.Added, t.normalize)

	lowest, highest := s.Model.Vocab.idRange()
	special := map[int32]bool{}
	for _, token := range s.Added {
		special[token.ID] = token.Special
	}
	for _, id := range slices.Concat(t.post.prefix, t.post.suffix) {
		special[id] = true
	}
	for id := range special {
		lowest, highest = min(lowest, id), max(highest, id)
	}
	if lowest < 0 {
		return nil, fmt.Errorf("the id %d is negative", lowest)
	}
	t.size = int(highest) + 1

	model, err := s.Model.build(special)
	if err != nil {
		return nil, err
	}
	t.model = &cachedModel{model: model, words: map[string][]piece{}}
	return t, nil
}

// files holds the content of files by name.
type files map[string][]byte

func (f files) readExisting(fsys fs.FS, names []string) error {
	for _, name := range names {
		data, err := fs.ReadFile(fsys, name)
		if err == nil {
			f[name] = data
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// decode reads a JSON file into value, which an absent file leaves as it is.
func (f files) decode(name string, value any) error {
	if data, ok := f[name]; ok {
		if err := json.Unmarshal(data, value); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func buildAll[Spec, Stage any](specs []Spec, build func(Spec) (Stage, error)) ([]Stage, error) {
	stages := make([]Stage, len(specs))
	for i, s := range specs {
		var err error
		if stages[i], err = build(s); err != nil {
			return nil, err
		}
	}
	return stages, nil
}

func valueOr[T any](optional *T, fallback T) T {
	if optional == nil {
		return fallback
	}
	return *optional
}
