package ner

import (
	"fmt"
	"math"
	"slices"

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
	chains int
	// barriers says which class may follow which. It is the same for every chain.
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
	set = tagset{names: names, head: s.Head, chains: 1}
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
	// An external checkpoint does not say whether an I tag may begin a mention, so allow it.
	if s.Scheme != schemeIOB2 {
		clear(set.barriers)
	}
	return set, nil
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

// A decoder finds the mentions in a head's logits.
type decoder struct {
	tagset
	scorers []tags.Chain
}

// newDecoder takes the transitions of all chains, or nil for a plain head.
func newDecoder(set tagset, transitions []float32) decoder {
	d := decoder{tagset: set}
	for chain := range set.chains {
		d.scorers = append(d.scorers, tags.NewChain(len(set.of(chain)), set.barriers, transitions[chain*len(set.barriers):]))
	}
	return d
}

// A scoredChunk is a mention as a range of units, with the mean probability of its tags.
type scoredChunk struct {
	tags.Chunk
	score float64
}

// decode returns the mentions on each chain's likeliest valid path. logits has
// a row for each unit.
func (d decoder) decode(logits []float32) (found []scoredChunk) {
	rows, tagged := make([][]float32, len(logits)/len(d.tags)), make([]tags.Tag, len(logits)/len(d.tags))
	for chain, scorer := range d.scorers {
		classes := d.of(chain)
		for u := range rows {
			rows[u] = logits[u*len(d.tags)+chain*len(classes):][:len(classes)]
		}
		path := scorer.Best(rows)
		for u, class := range path {
			tagged[u] = classes[class]
		}
		chunks, probability := tags.Chunks(tagged), func(u, class int) float64 { return softmax(rows[u], class) }
		if d.head != PlainHead && len(chunks) > 0 {
			probability = scorer.Lattice(rows).Marginal
		}
		for _, chunk := range chunks {
			var sum float64
			for u := chunk.Start; u < chunk.End; u++ {
				sum += min(probability(u, path[u]), 1)
			}
			found = append(found, scoredChunk{chunk, sum / float64(chunk.End-chunk.Start)})
		}
	}
	return found
}

func softmax(logits []float32, class int) float64 {
	var total float64
	for _, logit := range logits {
		total += math.Exp(float64(logit - logits[class]))
	}
	return 1 / total
}
