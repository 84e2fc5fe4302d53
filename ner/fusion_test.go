package ner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
)

// A stubAnnotator knows one marked text, and fails on any other.
type stubAnnotator string

func (r stubAnnotator) Annotate(_ context.Context, docs ...*medspan.Document) (err error) {
	for _, doc := range docs {
		if known := marked.Parse("", string(r)); known.Text == doc.Text {
			doc.Add(known.Entities...)
		} else {
			err = errors.Join(err, &medspan.DocumentError{Document: doc, Err: errors.New("unknown text")})
		}
	}
	return err
}

func stubAnnotators(texts ...string) (annotators []medspan.Annotator) {
	for _, text := range texts {
		annotators = append(annotators, stubAnnotator(text))
	}
	return annotators
}

func TestFusion(t *testing.T) {
	for want, ranked := range map[string][]string{
		"[tos](S=R05) y [asma](S)": {"[tos](S) y asma", "[tos](S=R05) y [asma](S)", "[tos](S=X) y asma"},
		"[tos](S) seca":            {"[tos](S) seca", "[tos seca](S)", "[tos](E) seca"},
		"[hepato](S)[megalia](S)":  {"[hepato](S)megalia", "hepato[megalia](S)"},
		"[a](S) b [c](S)":          {"[a](S) b c", "[a b c](S)", "a b [c](S)"}, // a dropped entity blocks no other
		"x [a [b](E) c d](S)":      {"x [a [b](E) c d](S)", "x a b c [d](S)"},
		"y [a [b](E)](S)":          {"y a b", "y [a [b](E)](S)"},
	} {
		expectTagged(t, Fusion{Ranked: stubAnnotators(ranked...)}, want)
	}
	expectTagged(t, Fusion{stubAnnotators("[dolor agudo](S)", "dolor [agudo](E)", "[dolor](S) agudo"), true}, "[dolor [agudo](E)](S)")
}

func TestADocumentThatFailsInOneAnnotatorStaysUnchanged(t *testing.T) {
	docs := parse("tos", "y tos")
	err := Fusion{Ranked: []medspan.Annotator{gazetteerOf(t, nil, "tos"), stubAnnotator("tos")}}.Annotate(t.Context(), docs...)
	if failures, only := medspan.DocumentErrors(err); !only || len(failures) != 1 || failures[0].Document != docs[1] {
		t.Errorf("got %v", err)
	}
	if len(docs[0].Entities) != 1 || len(docs[1].Entities) != 0 {
		t.Errorf("entities: %v and %v", docs[0].Entities, docs[1].Entities)
	}
	expectError(t, Fusion{}.Annotate(t.Context(), docs...), "there must be an annotator")
}

func TestRank(t *testing.T) {
	all := stubAnnotators("a b", "[a](S) b", "[a](S) [b](S)", "a [b](S)", "[a](E) b")
	ranked, scores, err := Rank(t.Context(), parse("[a](S) [b](S)"), all...)
	fixture.Check(t, err)
	if !slices.Equal(ranked, []medspan.Annotator{all[2], all[1], all[3], all[0], all[4]}) || fmt.Sprintf("%.2f", scores) != "[1.00 0.67 0.67 0.00 0.00]" {
		t.Errorf("got %q with %v", ranked, scores)
	}
	_, _, err = Rank(t.Context(), parse("a b"), all...)
	expectError(t, err, "the dev corpus has no entities")
}

func TestVote(t *testing.T) {
	voters := stubAnnotators("[a](S) [b](S) [[c](S)](S) d", "[a](S=A) [b](S) c [d](S)", "[a](S) [b c](S) [d](E)", "a b c d")
	for quorum, want := range map[int]string{0: "[a](S=A) [b](S) c d", 3: "[a](S=A) b c d", 4: "a b c d"} {
		expectTagged(t, Vote{voters, quorum}, want)
	}
	doc := &medspan.Document{Text: "a b c d"}
	fixture.Check(t, Vote{Voters: voters}.Annotate(t.Context(), doc))
	if doc.Entities[0].Score != 0.75 || doc.Entities[1].Score != 0.5 {
		t.Errorf("got %v", doc.Entities)
	}
	expectTagged(t, Vote{Voters: voters[1:]}, "[a](S=A) b c d") // half of three is two
	expectError(t, Vote{voters, 5}.Annotate(t.Context(), doc), "the quorum is 5, and there are 4 voters")
}

func TestCombiningKeepsCandidatesAndAssertions(t *testing.T) {
	found := func(e medspan.Entity) medspan.Annotator {
		e.End = 3
		return editFunc(func(doc *medspan.Document) { doc.Add(e) })
	}
	want := medspan.Entity{Candidates: []medspan.Link{{Code: "R05"}}, Assertion: &medspan.Assertion{Negated: true}}
	all := []medspan.Annotator{found(medspan.Entity{}), found(want), found(medspan.Entity{Assertion: &medspan.Assertion{}})}
	for _, annotator := range []medspan.Annotator{Fusion{Ranked: all}, Vote{Voters: all}} {
		doc := &medspan.Document{Text: "tos"}
		if err := annotator.Annotate(t.Context(), doc); err != nil {
			t.Fatal(err)
		}
		if got := doc.Entities[0]; len(got.Candidates) != 1 || got.Present() {
			t.Errorf("%T gave %+v", annotator, got)
		}
	}
}
