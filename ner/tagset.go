package ner

import (
	"fmt"
	"slices"
	"strings"

	"github.com/medspan/medspan/internal/engine/head"
	"github.com/medspan/medspan/internal/engine/model"
	"github.com/medspan/medspan/internal/text/tags"
)

// A tagset is the classes of a head. They form one chain, or one for each
// label, and a chain gives each unit one of its classes.
type tagset struct {
	names  []string
	tags   []tags.Tag
	head   Head
	scheme Scheme
	chains int
	// barriers says which class may follow which in IOB2 or IOBES. It is the same for every chain.
	barriers []float32
}

// iob2 returns the names of a head's classes for some labels.
func iob2(labels []string, head Head) (names []string) {
	for i, label := range labels {
		if i == 0 || head == CRFPerLabel {
			names = append(names, "O")
		}
		names = append(names, "B-"+label, "I-"+label)
	}
	return names
}

func newTagset(names []string, s settings) (set tagset, err error) {
	set = tagset{names: names, head: s.Head, scheme: s.Scheme, chains: 1}
	if set.tags, err = tags.ParseClasses(names); err != nil {
		return set, fmt.Errorf("%w: %w", ErrNotATagger, err)
	}
	if s.Head != PlainHead && !slices.Equal(names, iob2(set.labels(), s.Head)) {
		return set, fmt.Errorf("the tags %v are not those of the head %q", names, s.Head)
	}
	if s.Head == CRFPerLabel {
		set.chains = len(set.labels())
	}
	set.barriers = tags.Barriers(set.of(0))
	if set.scheme == schemeShown && !set.has("IES") {
		set.scheme = IO // with B alone, a mention of two words has it on both
	}
	return set, nil
}

// has reports whether some class has one of the prefixes.
func (s tagset) has(prefixes string) bool {
	return slices.ContainsFunc(s.tags, func(tag tags.Tag) bool { return strings.IndexByte(prefixes, tag.Prefix) >= 0 })
}

// of returns the classes of a chain.
func (s tagset) of(chain int) []tags.Tag {
	classes := len(s.tags) / s.chains
	return s.tags[chain*classes:][:classes]
}

// labels returns the entity labels, sorted.
func (s tagset) labels() []string {
	var labels []string
	for _, tag := range s.tags {
		if tag.Prefix != 'O' {
			labels = append(labels, tag.Label)
		}
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}

// classifier returns the head for the tags, with no values yet.
func (s tagset) classifier(config model.Config) *head.Classifier {
	classifier := head.NewClassifier(config.Hidden, s.names)
	if s.head != PlainHead {
		classifier.AddCRF(s.chains, s.barriers)
	}
	return classifier
}
