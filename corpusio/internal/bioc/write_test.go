package bioc

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

type syntax struct {
	name  string
	write func(io.Writer, medspan.Corpus, func(string)) error
	scan  scanner
}

var syntaxes = []syntax{{"XML", WriteXML, ScanXML}, {"JSON", WriteJSON, ScanJSON}}

func (s syntax) roundTrip(t *testing.T, corpus ...*medspan.Document) (back medspan.Corpus, lost map[string]int) {
	t.Helper()
	var file strings.Builder
	lost = map[string]int{}
	fixture.Check(t, s.write(&file, corpus, func(what string) { lost[what]++ }))
	back, _ = read(t, s.scan, file.String())
	return back, lost
}

func (s syntax) keeps(t *testing.T, corpus ...*medspan.Document) {
	t.Helper()
	back, lost := s.roundTrip(t, corpus...)
	corpustest.Equal(t, back, medspan.Corpus(corpus))
	corpustest.Equal(t, lost, map[string]int{})
}

func throughJSONL(t *testing.T, corpus ...*medspan.Document) medspan.Corpus {
	t.Helper()
	var file strings.Builder
	fixture.Check(t, medspan.WriteJSONL(&file, corpus...))
	back, err := medspan.ReadJSONL(strings.NewReader(file.String()), nil)
	fixture.Check(t, err)
	return back
}

func TestAnyCorpusSurvives(t *testing.T) {
	awkward := &medspan.Document{ID: `a"<`, Text: " \r]]>\t", Meta: infons{"a\nb": "\r\n"}, Entities: []medspan.Entity{{
		ID: "1", Span: medspan.Span{End: 2}, Attrs: infons{"type": "a", "attr:type": "b", "CUI": "c", "attr:x": "d"},
		Links: []medspan.Link{{Code: "1"}, {System: "MESH", Code: "2"}},
	}}}
	for _, s := range syntaxes {
		s.keeps(t, corpustest.Random(1, 300)...)
		s.keeps(t, awkward, &medspan.Document{})
		s.keeps(t)
	}
}

func TestPassagesSurviveJSONLAndNewEntities(t *testing.T) {
	indexed, _ := read(t, ScanXML, inDocument(passage(3, "Sed", mention("1", "Agua"))+passage(7, "")))
	annotated := article()
	annotated.Extra = nil
	annotated.Entities = []medspan.Entity{{ID: "a", Span: medspan.Span{Start: 10, End: 19}}, {ID: "b", Span: medspan.Span{Start: 28, End: 42}}}
	for _, s := range syntaxes {
		s.keeps(t, throughJSONL(t, article())...)
		s.keeps(t, throughJSONL(t, indexed...)...)

		back, lost := s.roundTrip(t, throughJSONL(t, annotated)...)
		corpustest.Equal(t, bracketed(back[0]), "Náusea & [tos\nFallo] renal y [hepático. Sin] más.")
		corpustest.Equal(t, string(back[0].Custom[LayoutKey]), strings.Replace(string(annotated.Custom[LayoutKey]), `,"relations":["R1"]`, "", 1))
		corpustest.Equal(t, lost, map[string]int{})
	}
}

func TestALayoutThatNoLongerFitsCostsNoText(t *testing.T) {
	for _, text := range []string{"Tos", article().Text + " Y más.", strings.Repeat("x", 45)} {
		for _, s := range syntaxes {
			back, lost := s.roundTrip(t, &medspan.Document{Text: text, Custom: article().Custom})
			corpustest.Equal(t, back[0].Text, text)
			corpustest.Equal(t, lost, map[string]int{"divisions into passages that no longer fit their text": 1})
		}
	}
}

func TestLossesAreCounted(t *testing.T) {
	doc := &medspan.Document{Text: "tos\fsed", Origin: medspan.Origin{ID: "a"},
		Custom: object{"id": []byte("7"), "entities": []byte("[]"), "ward": []byte("3"), "passages": []byte("1"), "bioc": []byte(`{"mine":1}`)},
		Entities: []medspan.Entity{{Span: medspan.Span{End: 7}, Score: 0.5, Custom: object{"by": []byte("1")},
			Links: []medspan.Link{{System: "CIE", Code: "R05", Name: "Tos", Score: 1}, {Code: "R06"}}}}}
	want := map[string]int{"origins": 1, "scores": 2, "systems of codes": 1, "names of codes": 1, "codes after the best": 1, "users' own keys": 1}
	back, lost := syntaxes[1].roundTrip(t, doc)
	corpustest.Equal(t, lost, want)
	corpustest.Equal(t, []string{back[0].Text, string(back[0].Custom["ward"]), string(back[0].Entities[0].Custom["by"])}, []string{doc.Text, "3", "1"})

	want["users' own keys"], want["control characters"] = 4, 1
	back, lost = syntaxes[0].roundTrip(t, doc)
	corpustest.Equal(t, lost, want)
	corpustest.Equal(t, []string{bracketed(back[0]), back[0].Entities[0].Code()}, []string{"[tos sed]", "R05"})

	both, _ := read(t, ScanXML, "<collection><source>b</source><document>"+passage(0, "Ya. Tos", sentence(4, "Tos"))+"</document></collection>")
	syntaxes[1].keeps(t, both...)
	_, lost = syntaxes[0].roundTrip(t, article(), both[0])
	corpustest.Equal(t, lost, map[string]int{"sentences of passages that have their own text": 1, "documents' headers of other collections": 1})
}

func TestOtherFormatsRecordsBecomeRelations(t *testing.T) {
	doc := &medspan.Document{Text: "ab", Entities: []medspan.Entity{{Span: medspan.Span{End: 1}}, {ID: "1", Span: medspan.Span{End: 2}}},
		Extra: []medspan.Record{
			{Format: "pubtator", Type: "CID", Values: []string{"D1", "D2"}},
			{Format: "brat", ID: "#1", Type: "Note", Args: []medspan.Arg{{ID: "1"}}, Text: "see"},
		}}
	for _, s := range syntaxes {
		back, _ := s.roundTrip(t, doc)
		corpustest.Equal(t, []string{back[0].Entities[0].ID, back[0].Entities[1].ID}, []string{"2", "1"})
		corpustest.Equal(t, back[0].Extra, []medspan.Record{
			{Format: "bioc", ID: "R3", Type: "CID", Values: []string{"entity1", "D1", "entity2", "D2", "type", "CID"}},
			{Format: "bioc", ID: "#1", Type: "Note", Args: []medspan.Arg{{ID: "1"}}, Values: []string{"text", "see", "type", "Note"}},
		})
	}
}

func TestNothingIsWrittenOfAnInvalidCorpus(t *testing.T) {
	for _, s := range syntaxes {
		for cause, doc := range map[error]*medspan.Document{
			medspan.ErrInvalidSpan: {Entities: []medspan.Entity{{}}},
			medspan.ErrInvalidUTF8: {Meta: infons{"a": "\xff"}},
		} {
			var file strings.Builder
			if err := s.write(&file, append(corpustest.Random(1, 50), doc), nil); !errors.Is(err, cause) || file.Len() > 0 {
				t.Errorf("%s: got %v after %d bytes, want %v", s.name, err, file.Len(), cause)
			}
		}
		_, closed := io.Pipe()
		fixture.Check(t, closed.Close())
		if err := s.write(closed, medspan.Corpus{article()}, nil); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: got %v, want the writer's error", s.name, err)
		}
	}
}
