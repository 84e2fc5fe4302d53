package ner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/engine/bridge"
	"github.com/medspan/medspan/internal/engine/model"
	"github.com/medspan/medspan/internal/files/save"
	"github.com/medspan/medspan/internal/files/versions"
	"github.com/medspan/medspan/internal/text/language"
	"github.com/medspan/medspan/transformer"
)

// ErrNotATagger is the cause of errors about a checkpoint that has no
// token-classification head, or does not name its tags. It may still be an encoder.
var ErrNotATagger = errors.New("not a tagger")

// Config holds the options of [Load]. Its zero value is the default.
type Config struct {
	// Window is the most tokens that the encoder sees at once, special tokens
	// included. 0 means all that the model's config allows.
	Window int
	// Overlap is how many tokens two windows of a longer text share. 0 means a
	// quarter of the window; for none, set NoOverlap.
	Overlap int
	// NoOverlap makes windows share no tokens. That is faster, but a word at the
	// edge of a window has context on one side only. Overlap must then be 0.
	NoOverlap bool
	// WholeDocument gives the encoder as much of a document at once as the window
	// holds, for a tagger that learnt from whole documents. By default a tagger reads
	// as its medspan.json says, or one sentence at a time if it has none.
	WholeDocument bool
	// Scheme is the scheme of the tags. "" means the one in medspan.json, or else the
	// one that the tagger shows in each document.
	Scheme Scheme
	// KeepCase gives the encoder stretches of capitals as they are, for a tagger that
	// learnt from them. By default they get the case and accents of ordinary text.
	KeepCase bool
	// LanguageData extends or replaces the built-in headings, abbreviations and words.
	// It has a folder for each language, as in es/headings.txt.
	LanguageData fs.FS
	// Device, Precision and BatchTokens are as in [transformer.Config].
	Device      string
	Precision   transformer.Precision
	BatchTokens int
	// Threads is the most cores that one call uses. 0 means GOMAXPROCS.
	Threads int
	// Progress is called during downloads.
	Progress func(medspan.Progress)
}

// settings is the file that records how a saved tagger reads text.
type settings struct {
	Version int    `json:"version"`
	Cut     string `json:"cut"`
	Scheme  Scheme `json:"scheme"`
	// Version 2 adds these.
	Passage int  `json:"passage,omitzero"`
	Context int  `json:"context,omitzero"`
	Head    Head `json:"head,omitzero"`
	Spaced  bool `json:"spaced,omitzero"`
	// Version 3 adds the schemes IOB1 and IO, and this: whether the tagger may have
	// learnt from other words than ours; see words.go.
	ForeignWords bool `json:"foreign_words,omitzero"`
}

const (
	latestVersion = 3

	cutSentences, cutNothing = "sentences", "none"
)

// externalSettings apply to a checkpoint with no settings file. Most have learnt
// from sentences, and find little in a longer text.
var externalSettings = settings{Version: 3, Cut: cutSentences, Scheme: schemeShown, ForeignWords: true}

// uninformed is what version 1 holds for any checkpoint from elsewhere. It says
// nothing of how the tagger learnt, so it counts as no settings file.
var uninformed = settings{Version: 1, Cut: cutNothing, Scheme: schemeShown}

// with returns the settings as the options change them. A save keeps the change.
func (s settings) with(cfg *Config) settings {
	if s == uninformed {
		s = externalSettings
	}
	s.Scheme = cmp.Or(cfg.Scheme, s.Scheme)
	if cfg.WholeDocument {
		s.Cut = cutNothing
	}
	if s.Scheme != IOB2 {
		s.Version = 3
	}
	return s
}

// settings returns the settings of a tagger trained with the recipe, in the lowest
// format version that can hold them.
func (r *Recipe) settings(training medspan.Corpus) settings {
	s := settings{1, cutSentences, IOB2, r.Passage, r.Context, r.Head, r.Spacing.spacesOut(training), false}
	if s.Passage > 0 || s.Context > 0 || s.Head != PlainHead || s.Spaced {
		s.Version = 2
	}
	return s
}

func (s *settings) parse(text []byte) error {
	*s = settings{}
	err := json.Unmarshal(text, s)
	// The version is checked first, since a later one may have values that do not parse.
	if err == nil || s.Version > 0 {
		err = cmp.Or(versions.Check(s.Version, latestVersion), err)
	}
	switch {
	case err != nil:
		return err
	case s.Passage < 0 || s.Context < 0:
		return fmt.Errorf("passage is %d and context %d, and neither can be negative", s.Passage, s.Context)
	case s.Cut != cutSentences && s.Cut != cutNothing:
		return fmt.Errorf("cut is %q, and must be %q or %q", s.Cut, cutSentences, cutNothing)
	case !slices.Contains([]Scheme{IOB2, IOB1, IO, schemeShown}, s.Scheme):
		return fmt.Errorf("scheme is %q, and must be %q, %q, %q or %q", s.Scheme, IOB2, IOB1, IO, schemeShown)
	}
	return nil
}

// Load opens a saved tagger, or any token-classification checkpoint whose tags
// are IOB, IOBES, BILOU or bare labels. name is a folder or a Hugging Face id.
func Load(ctx context.Context, name string, cfg *Config) (*Tagger, error) {
	t, err := save.Load(name, func() (*Tagger, error) { return load(ctx, name, cmp.Or(cfg, &Config{})) })
	if err != nil {
		return nil, fmt.Errorf("loading %s: %w", name, err)
	}
	return t, nil
}

func load(ctx context.Context, name string, cfg *Config) (*Tagger, error) {
	if cfg.NoOverlap && cfg.Overlap != 0 {
		return nil, fmt.Errorf("the overlap is %d tokens and NoOverlap is set: give only one of them", cfg.Overlap)
	}
	languages, err := language.Load(cfg.LanguageData)
	if err != nil {
		return nil, err
	}
	checkpoint, err := bridge.Open(ctx, name, &transformer.Config{
		Device: cfg.Device, Precision: cfg.Precision, BatchTokens: cfg.BatchTokens, Threads: cfg.Threads, Progress: cfg.Progress,
	})
	if err != nil {
		return nil, err
	}
	declared, err := checkpoint.Classifier()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotATagger, err)
	}
	s := externalSettings
	if err := checkpoint.Decode(ctx, model.SettingsFile, s.parse); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	s = s.with(cfg)
	set, err := newTagset(declared.Tags, s)
	if err != nil {
		return nil, err
	}
	if err := set.checkScheme(cfg.Scheme); err != nil {
		return nil, err
	}
	classifier := set.classifier(checkpoint.Config)
	m, err := checkpoint.Load(ctx, classifier)
	if err != nil {
		return nil, err
	}
	s.ForeignWords = s.ForeignWords && seesSpacing(m.Tokenizer())
	splitter, err := newSplitter(m, s, cfg.Window, cfg.Overlap)
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	splitter.languages = languages
	if cfg.KeepCase {
		splitter.spellings = nil
	}
	if cfg.NoOverlap {
		splitter.overlap = 0
	}
	t, err := newTagger(m, classifier, s, splitter, set)
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return t, nil
}

// Save writes the tagger as a Hugging Face token-classification checkpoint, of
// which transformers reads all but a CRF and the way that text is cut. The
// folder is replaced all at once, so it must be new, empty or saved before; see
// [github.com/medspan/medspan/transformer.CheckFolder].
func (t *Tagger) Save(dir string) error { return t.model.Save(dir, t.settings) }
