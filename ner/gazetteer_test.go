package ner

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
)

// gazetteerOf takes terms as "name" or "name=code".
func gazetteerOf(t *testing.T, cfg *GazetteerConfig, entries ...string) *Gazetteer {
	var terms []medspan.Term
	for _, entry := range entries {
		name, code, _ := strings.Cut(entry, "=")
		terms = append(terms, medspan.Term{Name: name, Code: code})
	}
	g, err := NewGazetteer("S", terms, cfg)
	fixture.Check(t, err)
	return g
}

func TestGazetteer(t *testing.T) {
	names := []string{"tos=R05", "dolor", "dolor torácico=R07", "dolor torácico muy agudo", "torácico leve crónico", "náusea", "Paget's (ósea)", "咳嗽", "weiß", "कुल"}
	for cfg, texts := range map[GazetteerConfig][]string{
		{}: {
			"", "Tos, tostada, estos, tos2, tosé y nausea", "[tos](S=R05), ([tos](S=R05)-[tos](S=R05))",
			"[dolor torácico](S=R07) muy fuerte", "[dolor torácico](S=R07) leve crónico", "[dolor](S). torácico",
			"Refiere desde ayer un [dolor \r\n torácico](S=R07) y [dolor\u00a0torácico](S=R07).", "[dolor](S)\r\n\r\ntorácico",
			"[na\u0301usea](S) y [Paget’s (ósea)](S).", "有[咳嗽](S)和",
		},
		{IgnoreCase: true}:                      {"[TOS](S=R05), [NÁUSEA](S), NAUSEA, [WEISS](S)"},
		{IgnoreAccents: true}:                   {"[nausea](S), [tós](S=R05), Náusea, कल"},
		{IgnoreCase: true, IgnoreAccents: true}: {"😷 [DOLOR TORACICO](S=R07)"},
	} {
		g := gazetteerOf(t, &cfg, names...)
		for _, text := range texts {
			expectTagged(t, g, text)
		}
	}
}

func TestAMatchHasEachCodeOfItsNameOnce(t *testing.T) {
	g := gazetteerOf(t, &GazetteerConfig{IgnoreCase: true}, "tos", "Tos=B", "tos=A", "TOS=B")
	want := []medspan.Entity{{Span: medspan.Span{End: 3}, Label: "S", Score: 1, Links: []medspan.Link{{Code: "B", Name: "Tos", Score: 1}, {Code: "A", Name: "tos", Score: 1}}}}
	for range 2 {
		doc := &medspan.Document{Text: "tos"}
		fixture.Check(t, g.Annotate(t.Context(), doc))
		if diff := cmp.Diff(want, doc.Entities); diff != "" {
			t.Error(diff)
		}
		doc.Entities[0].Links[0].Code = "changed" // must not reach the gazetteer
	}
}

func TestAGazetteerRespectsTheLabelsAndPrioritiesOfTerms(t *testing.T) {
	g, err := NewGazetteer("S", []medspan.Term{{Name: "tos", Code: "A"}, {Name: "tos", Code: "B", Label: "S", Priority: 1}, {Name: "asma", Label: "E"}}, nil)
	fixture.Check(t, err)
	expectTagged(t, g, "[tos](S=B) y asma")
}

func TestCutterAndAdder(t *testing.T) {
	g := gazetteerOf(t, nil, "tos=R05", "fiebre", "dolor torácico", "mareo")
	tagger := stubAnnotator("[tos](S) con [fiebre alta](S), [dolor](S) torácico, [asma](E) y mareo")
	expectTagged(t, medspan.Pipeline{tagger, g.Cutter()}, "[tos](S) con fiebre alta, dolor torácico, [asma](E) y mareo")
	expectTagged(t, medspan.Pipeline{tagger, g.Adder()}, "[tos](S) con [fiebre alta](S), [dolor](S) torácico, [asma](E) y [mareo](S)")

	doc := parse("[tos](S) y [asma](S)")[0]
	doc.Entities[0].ID, doc.Entities[1].ID = "T1", "T2"
	doc.Extra = []medspan.Record{{ID: "R1", Args: []medspan.Arg{{ID: "T1"}, {ID: "T2"}}}, {ID: "E1", Args: []medspan.Arg{{ID: "T1"}}}}
	fixture.Check(t, g.Cutter().Annotate(t.Context(), doc))
	if len(doc.Entities) != 1 || len(doc.Extra) != 1 || doc.Extra[0].ID != "E1" {
		t.Errorf("left are %v and %v", doc.Entities, doc.Extra)
	}
}

func TestEveryAnnotatorKeepsTheContract(t *testing.T) {
	g := gazetteerOf(t, nil, "tos")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for name, a := range map[string]medspan.Annotator{
		"gazetteer": g, "adder": g.Adder(), "fusion": Fusion{Ranked: []medspan.Annotator{g, g}}, "vote": Vote{Voters: []medspan.Annotator{g, g}},
	} {
		docs := append(parse("n\xe1usea y tos", "[asma](E) y tos"), nil)
		if err := a.Annotate(cancelled, docs...); !errors.Is(err, context.Canceled) || len(docs[1].Entities) != 1 {
			t.Errorf("%s, cancelled: %v, and %v", name, err, docs[1].Entities)
		}
		failures, only := medspan.DocumentErrors(a.Annotate(t.Context(), docs...))
		if len(failures) != 2 || !only || failures[0].Document != docs[0] || len(docs[0].Entities) != 0 || len(docs[1].Entities) != 2 {
			t.Errorf("%s: %v; entities %v and %v", name, failures, docs[0].Entities, docs[1].Entities)
		}
	}
}

func TestNewGazetteerNamesWhatIsWrong(t *testing.T) {
	for want, terms := range map[string][]medspan.Term{
		"needs terms": nil,
		`" " with the code "R05": the name is blank`: {{Name: "tos"}, {Name: " ", Code: "R05"}},
		"none for the label S":                       {{Name: "tos", Label: "E"}},
		"not valid UTF-8":                            {{Name: "n\xe1usea"}},
	} {
		_, err := NewGazetteer("S", terms, nil)
		expectError(t, err, want)
	}
	_, err := NewGazetteer("", []medspan.Term{{Name: "tos"}}, nil)
	expectError(t, err, "needs a label")
}

func TestIgnoreAccentsKeepsEnye(t *testing.T) {
	g, err := NewGazetteer("S", []medspan.Term{{Name: "uña"}, {Name: "ano"}}, &GazetteerConfig{IgnoreCase: true, IgnoreAccents: true})
	fixture.Check(t, err)
	doc := &medspan.Document{Text: "Hace un año, una UÑA."}
	fixture.Check(t, g.Annotate(t.Context(), doc))
	if marked.Format(doc) != "Hace un año, una [UÑA](S)." {
		t.Errorf("got %s", marked.Format(doc))
	}
}

func TestAMatchOfASynonymHasThePreferredName(t *testing.T) {
	doc := &medspan.Document{Text: "CHF"}
	fixture.Check(t, gazetteerOf(t, nil, "Heart failure=I50", "CHF=I50").Annotate(t.Context(), doc))
	if got := doc.Entities[0].Links[0].Name; got != "Heart failure" {
		t.Error(got)
	}
}
