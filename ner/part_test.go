package ner

import (
	"errors"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/text/reading"
)

func TestMentionsSurvivePartsAndRounds(t *testing.T) {
	dir := t.TempDir()
	fixture.Check(t, trained(t)["bert"].Save(dir))
	// Blank space takes the text past a round at no cost in tokens.
	text := strings.Repeat("Refiere [dolor torácico](SINTOMA)."+strings.Repeat(" ", 5000)+"Tiene [diabetes](ENFERMEDAD).\n", 250)
	expectTagged(t, loadTagger(t, dir, &Config{Threads: 3}), text)
}

func TestARoundHoldsABoundedText(t *testing.T) {
	docs := medspan.Corpus{{Text: strings.Repeat("Tiene tos. ", 300_000)}, nil, {}, {Text: strings.Repeat("a", 2_000_000)}}
	failures, texts := make([]error, len(docs)), make([]string, len(docs))
	for round := range (splitter{}).rounds(docs, failures) {
		size := 0
		for _, p := range round {
			if p.Start != len(texts[p.doc]) || p.End-p.Start > 2*reading.PartSize {
				t.Errorf("document %d has the part %v", p.doc, p.Span)
			}
			size, texts[p.doc] = size+p.End-p.Start, texts[p.doc]+p.text.Source[p.Start:p.End]
		}
		if size > roundSize+2*reading.PartSize {
			t.Errorf("a round has %d bytes", size)
		}
	}
	corpustest.Equal(t, []bool{texts[0] == docs[0].Text, texts[3] == docs[3].Text, failures[1] != nil}, []bool{true, true, true})
}

func TestADocumentPastTheLimitFailsAlone(t *testing.T) {
	docs := medspan.Corpus{{Text: strings.Repeat("tos ", 4<<20+1)}, {Text: "Refiere tos."}}
	err := trained(t)["bert"].Annotate(t.Context(), docs...)
	if failures, _ := medspan.DocumentErrors(err); len(failures) != 1 || !errors.Is(err, medspan.ErrTooLarge) || len(docs[1].Entities) != 1 {
		t.Errorf("got %v, and %v in the small document", err, docs[1].Entities)
	}
}
