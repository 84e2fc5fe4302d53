package assertion

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/reading"
)

func passagesOf(s splitter, doc *medspan.Document) []passage {
	return slices.Collect(s.passages(reading.Read(doc.Text, doc.Language, nil), doc.Entities))
}

func idsOf(s splitter, text string) (ids []int32) {
	for _, token := range s.tokenizer.Encode(text) {
		ids = append(ids, token.ID)
	}
	return ids
}

func TestASpanHoldsItsMentionsTokensAsTheyAreCleaned(t *testing.T) {
	s := toyClassifier(t).splitter
	doc := unlabelled("Con [dolor y [ﬁe\u00adbre](S)](S) y [tos y dolor](S).")
	last := &doc.Entities[2]
	last.Fragments = []medspan.Span{{Start: last.Start, End: last.Start + 3}, {Start: last.End - 5, End: last.End}}
	passages := passagesOf(s, doc)
	if len(passages) != 1 || len(passages[0].spans) != 3 {
		t.Fatalf("got %+v, want one passage for all mentions", passages)
	}
	p := passages[0]
	for i, span := range p.spans {
		want := reading.Clean(doc.Text[doc.Entities[p.entities[i]].Start:doc.Entities[p.entities[i]].End])
		if !slices.Equal(p.ids[span.Start:span.End], idsOf(s, want)) {
			t.Errorf("%q has the tokens %v", want, p.ids[span.Start:span.End])
		}
	}
}

func TestAPassageStartsWithAHeadingThatIsFarAbove(t *testing.T) {
	s := toyClassifier(t).splitter
	for _, heading := range []string{"Niega:", "Plan:"} {
		passages := passagesOf(s, unlabelled(heading+"\n"+strings.Repeat("- dolor\n", 100)+"- [tos](S)\n"))
		want := idsOf(s, heading)
		if len(passages) != 1 || !slices.Equal(passages[0].ids[1:1+len(want)], want) {
			t.Errorf("got %+v, want one passage that starts with %v", passages, want)
		}
	}
}

func TestAListEndsAtABlankLine(t *testing.T) {
	s := toyClassifier(t).splitter
	passages := passagesOf(s, unlabelled("Niega:\n- dolor\n\n"+strings.Repeat("Tiene dolor. ", 100)+"Tiene [tos](S)."))
	if len(passages) != 1 || slices.Contains(passages[0].ids, idsOf(s, "Niega")[0]) {
		t.Errorf("got %+v", passages)
	}
}

func TestEveryMentionIsInOnePassageThatFits(t *testing.T) {
	m, random := toyClassifier(t).model, rand.New(rand.NewPCG(1, 2))
	pieces := []string{"tos ", "dolor, ", "FIEBRE ", ". ", "\n", "\n\n", "Plan:\n", "- ", "\u200b", "to-\ns "}
	for range 200 {
		s := newSplitter(m, random.IntN(100), random.IntN(20))
		doc, starts := &medspan.Document{}, []int(nil)
		for range 1 + random.IntN(150) {
			starts = append(starts, len(doc.Text))
			doc.Text += pieces[random.IntN(3+random.IntN(2)*7)] + "y "
		}
		for range random.IntN(200) { // they overlap, and may be longer than a window
			first := random.IntN(len(starts))
			end := append(starts, len(doc.Text))[min(first+1+random.IntN(30), len(starts))]
			doc.Entities = append(doc.Entities, medspan.Entity{Span: medspan.Span{Start: starts[first], End: end}})
		}
		var seen []int
		for _, p := range passagesOf(s, doc) {
			seen = append(seen, p.entities...)
			for _, span := range p.spans {
				if max(len(p.ids), len(p.spans)) > m.Config().Window() || span.Start < 1 || span.Start >= span.End || span.End >= len(p.ids) {
					t.Fatalf("%q: %+v", doc.Text, p)
				}
			}
		}
		if len(seen) != len(doc.Entities) || len(slices.Compact(slices.Sorted(slices.Values(seen)))) != len(seen) {
			t.Fatalf("%q: the passages have the mentions %v of %d", doc.Text, seen, len(doc.Entities))
		}
	}
}

func TestMentionsInEveryPartOfALongText(t *testing.T) {
	s, filler := toyClassifier(t).splitter, strings.Repeat("Refiere dolor. ", reading.PartSize/10)
	passages := passagesOf(s, unlabelled("Plan:\n[tos](S). "+filler+filler+"[tos](S)."))
	for _, p := range passages {
		if len(passages) != 2 || !slices.Equal(p.ids[p.spans[0].Start:p.spans[0].End], idsOf(s, "tos")) {
			t.Errorf("got %+v", passages)
		}
	}
	if len(passages) == 0 {
		t.Error("there is no passage")
	}
}
