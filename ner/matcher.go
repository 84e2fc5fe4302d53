package ner

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/el"
	"github.com/medspan/medspan/internal/search/match"
	"github.com/medspan/medspan/terminology"
)

// MatcherConfig holds the options of [NewMatcher] and [MatcherOf]. Its zero value is the default.
type MatcherConfig struct {
	// Label is given to the matches of terms that have none. The default is CONCEPT.
	Label string
	// Outermost leaves out the matches that lie inside another, as "colitis" does in "ulcerative colitis".
	Outermost bool
}

// A Matcher finds the concepts of a terminology in a text, and links them, with no
// model and no labelled data. It is safe for concurrent use.
//
// It finds a name despite other inflections, spellings or word order, function words such as "of",
// optional words, abbreviations and one typo in a long word. "Aplastic or hypoplastic nails" gives two
// mentions, the first of them discontinuous. A name inside a longer one is found too if the longer
// implies it: ulcerative colitis is a kind of colitis, but pulmonary hypertension is not a kind of
// hypertension. The terminology's tree decides that, if it has one. Nothing is found inside a match
// with an ICD-10 code. An acronym matches only in its own case, and an everyday word never matches
// alone.
//
// An [el.Linker] gives each match its links, confidences and candidates. A name that several
// concepts share equally gets only candidates.
type Matcher struct {
	linker *el.Linker
	config MatcherConfig

	mu   sync.Mutex
	idle []*match.Finder // each remembers the verdicts on the texts that it has seen
}

// NewMatcher returns a matcher for a terminology. The matcher does not need to be closed.
// For the options of an [el.Config], such as its threads, use [el.ForTerminology] and [MatcherOf].
func NewMatcher(ctx context.Context, t *terminology.Terminology, cfg *MatcherConfig) (*Matcher, error) {
	if t == nil {
		return nil, errors.New("a matcher needs a terminology")
	}
	linker, err := el.ForTerminology(ctx, nil, t, &el.Config{Unrefined: true})
	if err != nil {
		return nil, err
	}
	return MatcherOf(linker, cfg)
}

// MatcherOf returns a matcher for the terms of a linker, such as a saved one. The matcher also uses
// the linker's language data, encoder and target system, and its rule for when a guess becomes a link.
// The matcher borrows the linker, which must stay open while it is used.
func MatcherOf(linker *el.Linker, cfg *MatcherConfig) (*Matcher, error) {
	if linker == nil {
		return nil, errors.New("a matcher needs a linker")
	}
	m := &Matcher{linker: linker, config: *cmp.Or(cfg, &MatcherConfig{})}
	m.config.Label = cmp.Or(m.config.Label, "CONCEPT")
	_, release, err := match.Hold(linker)
	if err != nil {
		return nil, err
	}
	release()
	return m, nil
}

// Annotate adds the matches that each document does not have yet. An entity's score is
// the chance that it means one of its links or candidates. Several documents are matched at
// once, on as many cores as the linker's [el.Config.Threads] allows.
func (m *Matcher) Annotate(ctx context.Context, docs ...*medspan.Document) error {
	linker, release, err := match.Hold(m.linker)
	if err != nil {
		return err
	}
	defer release()
	return tryDocuments(ctx, docs, linker.Threads, func(doc *medspan.Document) error {
		finder := m.takeFinder(linker)
		defer m.putFinder(finder)
		found, err := finder.Find(ctx, doc)
		for i := range found {
			found[i].Label = cmp.Or(found[i].Label, m.config.Label)
		}
		addNew(doc, found)
		return err
	})
}

// takeFinder drops the idle finders whose verdicts are from before the linker was tuned.
func (m *Matcher) takeFinder(linker match.Linker) *match.Finder {
	m.mu.Lock()
	defer m.mu.Unlock()
	for len(m.idle) > 0 {
		finder := m.idle[len(m.idle)-1]
		m.idle = m.idle[:len(m.idle)-1]
		if finder.Settings == linker.Settings {
			return finder
		}
	}
	finder := match.NewFinder(linker)
	finder.Outermost = m.config.Outermost
	return finder
}

func (m *Matcher) putFinder(finder *match.Finder) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.idle = append(m.idle, finder)
}
