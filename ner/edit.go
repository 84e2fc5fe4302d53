package ner

import (
	"context"
	"errors"
	"slices"
	"sort"

	"github.com/medspan/medspan"
)

// A revision is an annotator that changes one valid document at a time.
type revision func(*medspan.Document)

func (r revision) Annotate(ctx context.Context, docs ...*medspan.Document) error {
	return revise(ctx, docs, r)
}

// revise works on copies, so that no document has changed if ctx ends.
func revise(ctx context.Context, docs []*medspan.Document, change func(*medspan.Document)) error {
	revised, failures := make([]*medspan.Document, len(docs)), make([]error, len(docs))
	for i, doc := range docs {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := doc.Validate(); err != nil {
			failures[i] = &medspan.DocumentError{Document: doc, Err: err}
			continue
		}
		revised[i] = doc.Clone()
		change(revised[i])
	}
	for i, doc := range revised {
		if doc != nil {
			docs[i].Entities, docs[i].Extra = doc.Entities, doc.Extra
		}
	}
	return errors.Join(failures...)
}

// overlapsAny returns a test of whether an entity overlaps one of some others.
func overlapsAny(others []medspan.Entity) func(medspan.Entity) bool {
	// In order of their starts, each span is stretched to the farthest end so far.
	reaches := make([]medspan.Span, len(others))
	for i, other := range others {
		reaches[i] = other.Span
	}
	slices.SortFunc(reaches, medspan.Span.Compare)
	for i := 1; i < len(reaches); i++ {
		reaches[i].End = max(reaches[i].End, reaches[i-1].End)
	}
	return func(e medspan.Entity) bool {
		before := sort.Search(len(reaches), func(i int) bool { return reaches[i].Start >= e.End })
		return before > 0 && reaches[before-1].End > e.Start
	}
}
