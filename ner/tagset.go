package ner

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/medspan/medspan/internal/tags"
)

// A tagset is the classes of a head, and the rule for which may follow which.
type tagset struct {
	names []string
	tags  []tags.Tag
	// strict is IOB2: an I tag only continues a mention of its label. Without
	// it an I tag may also begin one, as in IOB1. A checkpoint from elsewhere
	// does not say which of the two it learned.
	strict bool
}

// iob2 returns the names of the tags for some labels.
func iob2(labels []string) []string {
	names := []string{"O"}
	for _, label := range labels {
		names = append(names, "B-"+label, "I-"+label)
	}
	return names
}

func newTagset(names []string, s settings) (tagset, error) {
	set := tagset{names: names, strict: s.Scheme == schemeIOB2}
	for _, name := range names {
		tag, ok := tags.Parse(name)
		if !ok || tag.Prefix != 'O' && tag.Prefix != 'B' && tag.Prefix != 'I' {
			return set, fmt.Errorf("%w: the head has the tag %q, and only O, B- and I- tags are read", errors.ErrUnsupported, name)
		}
		set.tags = append(set.tags, tag)
	}
	return set, nil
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

func (s tagset) allows(previous, next tags.Tag) bool {
	return !s.strict || next.Prefix != 'I' || previous.Prefix != 'O' && previous.Label == next.Label
}

// A scoredChunk is a mention of units, with the mean probability of its tags.
type scoredChunk struct {
	tags.Chunk
	score float64
}

// decode returns the mentions of the likeliest valid sequence of tags. logits
// has a row for each unit.
func (s tagset) decode(logits []float32) ([]scoredChunk, error) {
	rows := slices.Collect(slices.Chunk(logits, len(s.tags)))
	path := s.viterbi(rows)
	names := make([]string, len(path))
	for i, class := range path {
		names[i] = s.names[class]
	}
	chunks, err := tags.Decode(names)
	scored := make([]scoredChunk, len(chunks))
	for i, chunk := range chunks {
		scored[i].Chunk = chunk
		for u := chunk.Start; u < chunk.End; u++ {
			scored[i].score += probability(rows[u], path[u])
		}
		scored[i].score /= float64(chunk.End - chunk.Start)
	}
	return scored, err
}

// viterbi returns the allowed classes with the highest sum of logits. Every
// path takes one value from each row, so the rows need no normalising.
func (s tagset) viterbi(rows [][]float32) []int {
	classes := len(s.tags)
	sums, next := make([]float64, classes), make([]float64, classes)
	from := make([]int, len(rows)*classes)
	for i, row := range rows {
		for class, tag := range s.tags {
			best := math.Inf(-1)
			for before, previous := range s.tags {
				if i == 0 {
					previous = tags.Tag{Prefix: 'O'}
				}
				if sums[before] > best && s.allows(previous, tag) {
					best, from[i*classes+class] = sums[before], before
				}
			}
			next[class] = best + float64(row[class])
		}
		sums, next = next, sums
	}
	path, class := make([]int, len(rows)), slices.Index(sums, slices.Max(sums))
	for i := range slices.Backward(rows) {
		path[i], class = class, from[i*classes+class]
	}
	return path
}

func probability(logits []float32, class int) float64 {
	var total float64
	for _, logit := range logits {
		total += math.Exp(float64(logit - logits[class]))
	}
	return 1 / total
}
