package assertion

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func TestTheRulesDecideWhatWasNotLearnt(t *testing.T) {
	expectClassified(t, toyClassifier(t),
		"Antecedentes familiares:\n[cambios](F family)",
		"Tiene zzz [tos](F) xx.",           // training never marked this label
		"Tiene zzz [tos](UNSEEN negated).", // a flag carries over to a new label
		"Tiene [tos](UNSEEN) xx.",          // an attribute does not
	)
}

func TestFlagsInAnotherLanguage(t *testing.T) {
	for _, c := range []struct {
		language    string
		anyLanguage bool
		negated     bool
	}{{"es-MX", false, true}, {"en", false, false}, {"en", true, true}, {"de", false, true}} {
		doc := unlabelled("Tiene zzz [tos](S).")
		doc.Language = c.language
		fixture.Check(t, mustLoad(t, keptClassifier, &LoadConfig{AnyLanguage: c.anyLanguage}).Annotate(t.Context(), doc))
		if got := doc.Entities[0].Assertion; got == nil || got.Negated != c.negated {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestUnassessedIsToldOnlyOfWhatNeitherPartAssessed(t *testing.T) {
	learnt, other := unlabelled("Tiene [tos](S)."), unlabelled("Tiene [tos](F).")
	learnt.Language, other.Language = "de", "de"
	var told medspan.Corpus
	c := mustLoad(t, keptClassifier, &LoadConfig{Config: Config{Unassessed: func(doc *medspan.Document) { told = append(told, doc) }}})
	fixture.Check(t, c.Annotate(t.Context(), learnt, other))
	if len(told) != 1 || told[0] != other {
		t.Errorf("it was told of %v", told)
	}
}

func TestAnnotatingReplacesOnlyWhatWasLearnt(t *testing.T) {
	doc := labelled("Tiene [tos](S negated side:left note:mine).")
	shared := doc.Entities[0]
	fixture.Check(t, toyClassifier(t).Annotate(t.Context(), doc))
	if got := formatLabelled(doc); got != "Tiene [tos](S note:mine)." || !shared.Assertion.Negated || len(shared.Attrs) != 2 {
		t.Errorf("got %q, and a copy of the entity became %+v", got, shared)
	}
}

func TestCuesGoWithAFlagThatIsOverruled(t *testing.T) {
	for class, cues := range []int{0, 1} {
		e := medspan.Entity{Assertion: &medspan.Assertion{Negated: true, Cues: []medspan.Span{{End: 2}}}}
		(&target{Name: "family"}).assign(&e, 0)
		(&target{Name: "negated"}).assign(&e, class)
		if len(e.Assertion.Cues) != cues || e.Assertion.Negated != (class == 1) {
			t.Errorf("class %d gives %+v", class, e.Assertion)
		}
	}
}

func TestAClassifierOfAttributesLeavesTheAssertion(t *testing.T) {
	recipe := quickRecipe(1)
	recipe.Flags = nil
	doc := labelled("Tiene [tos](S uncertain).")
	fixture.Check(t, mustTrain(t, toyCorpus(0, 12), nil, recipe).Annotate(t.Context(), doc))
	if !doc.Entities[0].Assertion.Uncertain {
		t.Error(formatLabelled(doc))
	}
}

func TestManyDocumentsAndCallersGetWhatEachWouldAlone(t *testing.T) {
	c := toyClassifier(t)
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() { expectClassified(t, c, toySentences...) })
	}
	var docs medspan.Corpus
	for i := range roundSize + 10 {
		docs = append(docs, unlabelled(toySentences[i%len(toySentences)]))
	}
	fixture.Check(t, c.Annotate(t.Context(), docs...))
	callers.Wait()
	for i, doc := range docs {
		if got := formatLabelled(doc); got != toySentences[i%len(toySentences)] {
			t.Fatalf("document %d is %q", i, got)
		}
	}
}

func TestEveryMentionOfAnEndlessSentenceIsAssessed(t *testing.T) {
	doc := unlabelled(strings.Repeat("[[tos](S) y](S) ", 2000))
	doc.Language = "de" // so that only the model assesses
	fixture.Check(t, toyClassifier(t).Annotate(t.Context(), doc))
	for _, e := range doc.Entities {
		if e.Assertion == nil {
			t.Fatalf("%+v has no assertion", e)
		}
	}
}

func TestAFailureChangesNothing(t *testing.T) {
	c := mustLoad(t, keptClassifier, nil)
	good, bad := unlabelled(toySentences[1]), unlabelled(toySentences[1])
	bad.Entities[0].End = 99
	ctx, stop := context.WithCancel(t.Context())
	stop()
	if err := c.Annotate(ctx, good); !errors.Is(err, context.Canceled) || !cmp.Equal(good, unlabelled(toySentences[1])) {
		t.Errorf("got %v and %s", err, formatLabelled(good))
	}
	failures, only := medspan.DocumentErrors(c.Annotate(t.Context(), bad, nil, good))
	if !only || len(failures) != 2 || bad.Entities[0].Assertion != nil || formatLabelled(good) != toySentences[1] {
		t.Errorf("got %v and %s", failures, formatLabelled(good))
	}
	fixture.Check(t, c.Close())
	if err := c.Annotate(t.Context()); !errors.Is(err, medspan.ErrClosed) {
		t.Errorf("got %v after Close", err)
	}
}
