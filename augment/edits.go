package augment

import (
	"slices"
	"sort"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/offsets"
)

// An edit puts a text in the place of all or part of a mention. No entity
// starts or ends inside its span.
type edit struct {
	medspan.Span
	mention medspan.Entity
	text    string
	cosine  float64
	links   []medspan.Link // of the mention afterwards
}

// edited returns a copy of the sentence with the sorted edits.
func edited(sentence *medspan.Document, edits []edit) *medspan.Document {
	var (
		text   strings.Builder
		copied int
		growth = []int{0} // growth[n] is how many bytes the first n edits add to the text
	)
	for _, e := range edits {
		text.WriteString(sentence.Text[copied:e.Start])
		text.WriteString(e.text)
		copied, growth = e.End, append(growth, text.Len()-e.End)
	}
	doc := sentence.Clone()
	doc.Text = text.String() + sentence.Text[copied:]

	before := func(offset int) int {
		return sort.Search(len(edits), func(i int) bool { return edits[i].End > offset })
	}
	moved := func(s medspan.Span) medspan.Span {
		return medspan.Span{Start: s.Start + growth[before(s.Start)], End: s.End + growth[before(s.End)]}
	}
	isEdited := func(s medspan.Span) bool {
		next := before(s.Start)
		return next < len(edits) && edits[next].Overlaps(s)
	}
	for i := range doc.Entities {
		entity := &doc.Entities[i]
		for _, e := range edits[before(entity.Start):before(entity.End)] {
			if covers(*entity, e.Span) { // its codes and notes were about other words
				entity.Links, entity.Candidates, entity.Attrs = slices.Clone(e.links), nil, nil
			}
		}
		entity.Span = moved(entity.Span)
		for j, fragment := range entity.Fragments {
			entity.Fragments[j] = moved(fragment)
		}
		if entity.Assertion == nil {
			continue
		}
		cues := entity.Assertion.Cues
		if slices.ContainsFunc(cues, isEdited) {
			entity.Assertion = nil // its flags came from words that are gone
		}
		for j, cue := range cues {
			cues[j] = moved(cue)
		}
	}
	return doc
}

// overlappingWords returns the range of the words that overlap a span.
func overlappingWords(words []offsets.Span, s medspan.Span) (first, end int) {
	first = sort.Search(len(words), func(i int) bool { return words[i].End > s.Start })
	return first, sort.Search(len(words), func(i int) bool { return words[i].Start >= s.End })
}

// covers reports whether the span is part of the mention's text.
func covers(e medspan.Entity, s medspan.Span) bool {
	if len(e.Fragments) == 0 {
		return e.Overlaps(s)
	}
	return slices.ContainsFunc(e.Fragments, s.Overlaps)
}

// cuts reports whether the mention, or a fragment of it, starts or ends inside the span.
func cuts(e medspan.Entity, s medspan.Span) bool {
	cutsIt := func(part medspan.Span) bool { return part.Overlaps(s) && (part.Start > s.Start || part.End < s.End) }
	return cutsIt(e.Span) || slices.ContainsFunc(e.Fragments, cutsIt)
}
