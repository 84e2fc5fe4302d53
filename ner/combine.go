package ner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/medspan/medspan"
)

// An entityKey holds the fields that two entities must share to be duplicates.
type entityKey struct {
	medspan.Span
	label, fragments string
}

func keyOf(e medspan.Entity) entityKey { return entityKey{e.Span, e.Label, fmt.Sprint(e.Fragments)} }

// fillFrom gives an entity the links and the assertion of its duplicate, where it has none.
// Candidates go with the links of the same linker.
func fillFrom(e *medspan.Entity, duplicate medspan.Entity) {
	if len(e.Links) == 0 && (len(duplicate.Links) > 0 || len(e.Candidates) == 0) {
		e.Links, e.Candidates = duplicate.Links, duplicate.Candidates
	}
	e.Assertion = cmp.Or(e.Assertion, duplicate.Assertion)
}

func checkAnnotators(annotators []medspan.Annotator) error {
	if len(annotators) == 0 || slices.Contains(annotators, nil) {
		return errors.New("there must be an annotator to combine, and none can be nil")
	}
	return nil
}

// combine runs each annotator on unannotated copies of the documents. It passes
// each document's entities to merge, one list for each annotator, and adds the
// result to the document. A document fails if any annotator fails on it.
func combine(ctx context.Context, annotators []medspan.Annotator, docs []*medspan.Document, merge func([][]medspan.Entity) []medspan.Entity) error {
	if err := checkAnnotators(annotators); err != nil {
		return err
	}
	var errs []error
	docs = slices.DeleteFunc(slices.Clone(docs), func(doc *medspan.Document) bool {
		err := doc.Validate()
		if err != nil {
			errs = append(errs, &medspan.DocumentError{Document: doc, Err: err})
		}
		return err != nil
	})
	predictions, causes := make([][][]medspan.Entity, len(docs)), make([]error, len(docs))
	for _, annotator := range annotators {
		copies := medspan.Corpus(docs).Unannotated()
		err := annotator.Annotate(ctx, copies...)
		failures, only := medspan.DocumentErrors(err)
		if !only {
			return err
		}
		failed := map[*medspan.Document]error{}
		for _, failure := range failures {
			failed[failure.Document] = failure.Err
		}
		for i, doc := range copies {
			predictions[i] = append(predictions[i], doc.Entities)
			causes[i] = cmp.Or(causes[i], failed[doc])
		}
	}
	for i, doc := range docs {
		if causes[i] != nil {
			errs = append(errs, &medspan.DocumentError{Document: doc, Err: causes[i]})
			continue
		}
		merged := merge(predictions[i])
		for j := range merged {
			merged[j].ID = "" // the ids of different annotators could clash
		}
		addNew(doc, merged)
	}
	return errors.Join(errs...)
}
