package ner

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/text/segment"
)

func TestTagging(t *testing.T) {
	for name, tagger := range trained(t) {
		t.Run(name, func(t *testing.T) {
			for _, text := range []string{
				"",
				" \r\n\t",
				"Refiere [tos](SINTOMA).",
				"Tiene [diabetes](ENFERMEDAD).\nRefiere [dolor torácico](SINTOMA).",
				"sin cambios ([fiebre](SINTOMA)).",
				strings.Repeat("Sin cambios. ", 400) + "Tiene [fiebre](SINTOMA).",
			} {
				expectTagged(t, tagger, text)
			}
		})
	}
}

func TestALongSentenceIsTaggedWhole(t *testing.T) {
	dir := t.TempDir()
	fixture.Check(t, trained(t)["bert"].Save(dir))
	fixture.EditJSON(t, dir+"/tokenizer.json", map[string]any{
		"truncation": map[string]any{"direction": "Right", "max_length": 8, "strategy": "LongestFirst", "stride": 0},
	})
	// The phrase and the windows repeat at different lengths, so some mentions cross a window's edge.
	expectTagged(t, loadTagger(t, dir, &Config{Window: 24, Overlap: 10}), strings.Repeat("sin cambios [dolor torácico](SINTOMA) y ", 120))
}

func TestOffsetsAreBytesInMemoryAndCodePointsInFiles(t *testing.T) {
	doc := &medspan.Document{Text: "náusea y tos"}
	fixture.Check(t, trained(t)["xlm-roberta"].Annotate(t.Context(), doc))
	e := doc.Entities[len(doc.Entities)-1]
	line, err := json.Marshal(doc)
	fixture.Check(t, err)
	if e.Span != (medspan.Span{Start: 10, End: 13}) || !strings.Contains(string(line), `"start":9,"end":12,"text":"tos"`) {
		t.Errorf("the last entity is at %v, in %s", e.Span, line)
	}
	if e.Score <= 0 || e.Score > 1 {
		t.Errorf("the score is %v", e.Score)
	}
}

// A head with random weights gives the pieces of a word different tags.
func TestOneDecisionForEachWord(t *testing.T) {
	for _, name := range []string{"bert", "camembert"} {
		doc := &medspan.Document{Text: strings.Repeat("hepatoesplenomegalia con vómitos y ", 20)}
		fixture.Check(t, loadTagger(t, fixture.Dir(name), nil).Annotate(t.Context(), doc))
		edges := map[int]bool{}
		for _, w := range segment.Words(doc.Text) {
			edges[w.Start], edges[w.End] = true, true
		}
		if len(doc.Entities) == 0 {
			t.Errorf("%s finds nothing", name)
		}
		for _, e := range doc.Entities {
			if !edges[e.Start] || !edges[e.End] {
				t.Errorf("%s cuts a word: %q", name, doc.TextOf(e))
			}
		}
	}
}

func TestABadDocumentFailsAlone(t *testing.T) {
	docs := medspan.Corpus{{ID: "latin-1", Text: "n\xe1usea y tos"}, nil, {ID: "good", Text: "Refiere tos."}}
	err := trained(t)["bert"].Annotate(t.Context(), docs...)
	expectError(t, err, `document "latin-1"`)
	if failures, only := medspan.DocumentErrors(err); len(failures) != 2 || !only || !errors.Is(err, medspan.ErrInvalidUTF8) {
		t.Errorf("got %v", err)
	}
	if len(docs[0].Entities) != 0 || len(docs[2].Entities) != 1 {
		t.Errorf("entities: %v and %v", docs[0].Entities, docs[2].Entities)
	}
}

func TestCancelledAndClosed(t *testing.T) {
	tagger, doc := loadTagger(t, fixture.Dir("bert"), nil), &medspan.Document{Text: "Refiere tos."}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := tagger.Annotate(ctx, doc); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	fixture.Check(t, tagger.Close())
	for _, err := range []error{tagger.Annotate(t.Context(), doc), tagger.Save(t.TempDir())} {
		if !errors.Is(err, medspan.ErrClosed) {
			t.Errorf("closed: %v", err)
		}
	}
	if doc.Entities != nil {
		t.Errorf("the document got %v", doc.Entities)
	}
}

func TestConcurrentCallsEqualOneLargeCall(t *testing.T) {
	tagger := loadTagger(t, fixture.Dir("camembert"), &Config{Threads: 4})
	want, got := toyCorpus().Unannotated(), toyCorpus().Unannotated()
	fixture.Check(t, tagger.Annotate(t.Context(), want...))
	var callers sync.WaitGroup
	for _, doc := range got {
		callers.Go(func() {
			if err := tagger.Annotate(t.Context(), doc); err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()
	expectSameEntities(t, want, got)
}
