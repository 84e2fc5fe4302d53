package medspan_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
)

// numbered yields n documents with one text, and counts them in read.
func numbered(n int, text string, read *int) iter.Seq2[*medspan.Document, error] {
	return func(yield func(*medspan.Document, error) bool) {
		for i := range n {
			*read++
			if !yield(&medspan.Document{ID: fmt.Sprint(i), Text: text}, nil) {
				return
			}
		}
	}
}

func TestStreamKeepsTheOrderAndGoesOn(t *testing.T) {
	source := func(yield func(*medspan.Document, error) bool) {
		_ = yield(marked.Parse("1", "x"), nil) && yield(marked.Parse("2", "B"), nil) && yield(nil, io.ErrUnexpectedEOF) && yield(marked.Parse("3", "y"), nil)
	}
	var got []string
	for doc, err := range (medspan.Pipeline{stage("A"), stage("B")}).Stream(t.Context(), source) {
		text := "none"
		if doc != nil {
			text = marked.Format(doc)
		}
		got = append(got, fmt.Sprint(text, " ", err))
	}
	corpustest.Equal(t, got, []string{"[[x](B)](A) <nil>", `B document "2": refused`, "none unexpected EOF", "[[y](B)](A) <nil>"})
}

// slow takes a millisecond for each document, and notes the largest call.
type slow struct{ largest int }

func (s *slow) Annotate(_ context.Context, docs ...*medspan.Document) error {
	time.Sleep(time.Duration(len(docs)) * time.Millisecond)
	s.largest = max(s.largest, len(docs))
	return nil
}

func TestStreamReadsAheadByABoundedSizeAndTime(t *testing.T) {
	for text, want := range map[string]int{strings.Repeat("a", 4096-128): 256, "": 1024} {
		synctest.Test(t, func(t *testing.T) {
			annotator, read, done := &slow{}, 0, 0
			for doc, err := range (medspan.Pipeline{annotator}).Stream(t.Context(), numbered(20_000, text, &read)) {
				fixture.Check(t, err)
				if doc.ID != fmt.Sprint(done) || read-done > want {
					t.Fatalf("result %d is document %s, with %d read", done, doc.ID, read)
				}
				done++
			}
			corpustest.Equal(t, []int{done, annotator.largest}, []int{20_000, want})
		})
	}
}

func TestStreamStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, c := range []struct {
		pipeline medspan.Pipeline
		ctx      context.Context
	}{{medspan.Pipeline{stage("A")}, ctx}, {medspan.Pipeline{cancelled{}}, t.Context()}} {
		var read int
		var errs []error
		for _, err := range c.pipeline.Stream(c.ctx, numbered(1e6, "x", &read)) {
			cancel()
			if err != nil {
				errs = append(errs, err)
			}
		}
		if len(errs) != 1 || !errors.Is(errs[0], context.Canceled) || read > 100 {
			t.Errorf("got %v, after %d documents", errs, read)
		}
	}
	read := 0
	for _, err := range (medspan.Pipeline{}).Stream(t.Context(), numbered(1e6, "x", &read)) {
		if err != nil {
			t.Fatal(err)
		}
		break
	}
	if read > 100 {
		t.Errorf("%d documents were read for a loop that wanted one", read)
	}
}
