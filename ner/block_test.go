package ner

import (
	"errors"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func TestMentionsSurviveSectionsAndRounds(t *testing.T) {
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
		for _, s := range round {
			if s.offset != len(texts[s.doc]) || s.doc == 0 && len(s.text) > sectionSize+11 || s.doc == 3 && s.offset > 0 {
				t.Errorf("document %d has a section of %d bytes at %d", s.doc, len(s.text), s.offset)
			}
			size, texts[s.doc] = size+len(s.text), texts[s.doc]+s.text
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
