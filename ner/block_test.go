package ner

import (
	"errors"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func TestMentionsSurviveBlocksAndRounds(t *testing.T) {
	dir := t.TempDir()
	fixture.Check(t, trained(t)["bert"].Save(dir))
	// Blank space takes the text past a round at no cost in tokens.
	text := strings.Repeat("Refiere [dolor torácico](SINTOMA)."+strings.Repeat(" ", 5000)+"Tiene [diabetes](ENFERMEDAD).\n", 250)
	expectTagged(t, loadTagger(t, dir, &Config{Threads: 3}), text)
}

func TestARoundHoldsABoundedText(t *testing.T) {
	docs := medspan.Corpus{{Text: strings.Repeat("Tiene tos. ", 300_000)}, nil, {}, {Text: strings.Repeat("a", 200_000)}}
	failures, texts := make([]error, len(docs)), make([]string, len(docs))
	for round := range rounds(docs, failures) {
		size := 0
		for _, b := range round {
			if b.offset != len(texts[b.doc]) || b.doc == 0 && len(b.text) > blockSize+11 || b.doc == 3 && b.offset > 0 {
				t.Errorf("document %d has a block of %d bytes at %d", b.doc, len(b.text), b.offset)
			}
			size, texts[b.doc] = size+len(b.text), texts[b.doc]+b.text
		}
		if size > roundSize+200_000 {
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
