package assertion

import (
	"errors"
	"fmt"
	"slices"

	"github.com/medspan/medspan/internal/engine/head"
	"github.com/medspan/medspan/internal/engine/model"
	"github.com/medspan/medspan/internal/files/versions"
)

const (
	classifierKind = "assertion"
	latestVersion  = 1
)

// settings is the file that records what a saved classifier predicts, and how it reads text.
type settings struct {
	Version int    `json:"version"`
	Kind    string `json:"kind"`
	Passage int    `json:"passage"`
	Context int    `json:"context"`
	// Languages and Labels are those of the training corpus.
	Languages []string `json:"languages,omitempty"`
	Labels    []string `json:"labels"`
	// Targets has an entry for each head.
	Targets []*target `json:"targets"`
}

func (s *settings) parse(text []byte) error {
	err := versions.Unmarshal(text, s, &s.Version, latestVersion)
	switch {
	case err != nil:
		return err
	case s.Kind != classifierKind:
		return fmt.Errorf("%w: kind is %q, and must be %q", ErrNotAClassifier, s.Kind, classifierKind)
	case s.Passage < 0 || s.Context < 0:
		return fmt.Errorf("passage is %d and context %d, and neither can be negative", s.Passage, s.Context)
	case len(s.Targets) == 0 || slices.Contains(s.Targets, nil):
		return errors.New("targets must list the flags and attributes that were learnt")
	}
	for _, t := range s.Targets {
		if t.isFlag() && !slices.Contains(learnableFlags, t.Name) {
			return fmt.Errorf("the target %q is no flag, and has no values", t.Name)
		}
	}
	return nil
}

// heads returns one for each target, with no values yet.
func (s *settings) heads(c model.Config) (heads []*head.SpanClassifier) {
	for i, t := range s.Targets {
		heads = append(heads, head.NewSpanClassifier(fmt.Sprint("span_classifier_", i), c.Hidden, t.classes()))
	}
	return heads
}

// names lists the flags, or else the attributes.
func (s *settings) names(flags bool) (names []string) {
	for _, t := range s.Targets {
		if t.isFlag() == flags {
			names = append(names, t.Name)
		}
	}
	return names
}

// covers reports whether a target applies to the entities of a label.
func (s *settings) covers(t *target, label string) bool {
	return slices.Contains(t.Labels, label) || t.OtherLabels && !slices.Contains(s.Labels, label)
}

func (s *settings) coversAny(label string) bool {
	return slices.ContainsFunc(s.Targets, func(t *target) bool { return s.covers(t, label) })
}

// lacks reports whether a language is known not to be the training corpus's.
func (s *settings) lacks(language string) bool {
	return language != "" && len(s.Languages) > 0 && !slices.Contains(s.Languages, language)
}
