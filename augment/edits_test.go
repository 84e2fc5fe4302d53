package augment

import (
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/marked"
)

func TestEditsMoveCues(t *testing.T) {
	doc := marked.Parse("", "[afebril](S), [tos](S): no")
	for i, cue := range []medspan.Span{doc.Entities[0].Span, {Start: 14, End: 16}} {
		doc.Entities[i].Assertion = &medspan.Assertion{Negated: true, Cues: []medspan.Span{cue}}
		doc.Entities[i].Candidates = []medspan.Link{{Code: "X"}}
	}
	got := edited(doc, []edit{{Span: doc.Entities[0].Span, text: "asma"}, {Span: doc.Entities[1].Span, text: "disnea nocturna"}})
	want := marked.Parse("", "[asma](S), [disnea nocturna](S): no")
	want.Entities[1].Assertion = &medspan.Assertion{Negated: true, Cues: []medspan.Span{{Start: 23, End: 25}}}
	corpustest.Equal(t, got, want)
}
