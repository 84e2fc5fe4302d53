package medspan_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/marked"
)

var errRefused = errors.New("refused")

// A stage labels each whole text, and fails on a text that contains its label.
type stage string

func (s stage) Annotate(_ context.Context, docs ...*medspan.Document) error {
	var errs []error
	for _, doc := range docs {
		if strings.Contains(doc.Text, string(s)) {
			errs = append(errs, fmt.Errorf("stage %s: %w", s, &medspan.DocumentError{Document: doc, Err: errRefused}))
		} else {
			doc.Add(medspan.Entity{Span: medspan.Span{End: len(doc.Text)}, Label: string(s)})
		}
	}
	return errors.Join(errs...)
}

type cancelled struct{}

func (cancelled) Annotate(context.Context, ...*medspan.Document) error { return context.Canceled }

func TestPipelineLeavesAFailedDocumentAsItWas(t *testing.T) {
	docs := medspan.Corpus{marked.Parse("1", "A"), marked.Parse("2", "[B](gold)"), marked.Parse("3", "x")}
	err := medspan.Pipeline{stage("A"), medspan.Pipeline{stage("B"), stage("C")}}.Annotate(t.Context(), docs...)
	for i, want := range []string{"A", "[B](gold)", "[[[x](C)](B)](A)"} {
		if got := marked.Format(docs[i]); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	failures, only := medspan.DocumentErrors(err)
	if len(failures) != 2 || !only || !errors.Is(err, errRefused) || failures[1].Error() != `document "2": refused` {
		t.Errorf("got %v", err)
	}
}

func TestPipelineChangesNothingWhenItStops(t *testing.T) {
	doc := marked.Parse("1", "x")
	err := medspan.Pipeline{stage("A"), cancelled{}}.Annotate(t.Context(), doc)
	if _, only := medspan.DocumentErrors(err); only || !errors.Is(err, context.Canceled) || len(doc.Entities) > 0 {
		t.Errorf("got %v, with the entities %v", err, doc.Entities)
	}
}
