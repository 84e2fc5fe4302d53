package medspan_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
)

// Every release must read testdata/version1.jsonl as this. Never edit the file.
var version1 = medspan.Corpus{
	{ID: "note-1", Text: "Náusea y tos", Entities: []medspan.Entity{{
		Span: medspan.Span{Start: 10, End: 13}, Label: "SINTOMA", Score: 0.98,
		Links: []medspan.Link{{Code: "R05", Name: "Tos", Score: 0.93}},
	}}},
	{
		ID: "note-2#1", Text: "😷 dolor de pie y mano <2 días",
		Entities: []medspan.Entity{{
			Span: medspan.Span{Start: 5, End: 24}, ID: "T1", Label: "SINTOMA",
			Fragments: []medspan.Span{{Start: 5, End: 13}, {Start: 20, End: 24}},
			Links:     []medspan.Link{{System: "ICD-10", Code: "M79.6"}},
			Attrs:     map[string]string{"Negated": ""},
		}},
		Meta:   map[string]string{"ward": "3"},
		Origin: medspan.Origin{ID: "note-2", Offset: 40},
		Extra: []medspan.Record{{
			Format: "brat", ID: "R1", Type: "Same", Args: []medspan.Arg{{Role: "Arg1", ID: "T1"}}, Values: []string{"x"}, Text: "why",
		}},
	},
	{},
}

func TestJSONLVersion1(t *testing.T) {
	stored, err := os.ReadFile("testdata/version1.jsonl")
	fixture.Check(t, err)
	for name, file := range corpustest.SavedForms(string(stored)) {
		t.Run(name, func(t *testing.T) {
			got, err := medspan.ReadJSONL(strings.NewReader(file), nil)
			fixture.Check(t, err)
			corpustest.Equal(t, got, version1)
		})
	}
	var written strings.Builder
	fixture.Check(t, medspan.WriteJSONL(&written, version1...))
	corpustest.Equal(t, written.String(), string(stored))
}

func TestJSONOfAValueCountsCodePoints(t *testing.T) {
	got, err := json.Marshal(*marked.Parse("", "[ñ](X)"))
	fixture.Check(t, err)
	corpustest.Equal(t, string(got), `{"text":"ñ","entities":[{"start":0,"end":1,"text":"ñ","label":"X"}]}`)
}

func TestJSONLFromOtherTools(t *testing.T) {
	for _, line := range []string{
		`{"id":7,"text":"😷 tos","entities":[{"start":2,"end":5,"label":"X"}]}`,
		`{"id":"7","version":1,"later":[1],"text":"😷 tos","entities":[{"start":2.0,"end":5.0,"label":"X","later":1}]}`,
		`{"ID":7,"Text":"😷 tos","Entities":[{"Start":2,"End":5,"Label":"X"}]}`,
		`{"id":7,"text":"😷 tos","label":[[2,5,"X"]],"Comments":[]}`,
		`{"id":7,"data":"😷 tos","label":[[2,5,"X"]]}`,
		`{"id":7,"text":"😷 tos","labels":[[2,5,"X"]]}`,
		`{"id":7,"text":"😷 tos","entities":[{"id":0,"start_offset":2,"end_offset":5,"label":"X"}],"relations":[]}`,
		`{"id":7,"text":"😷 tos","spans":[{"start":2,"end":5,"token_start":1,"label":"X"}],"answer":"accept"}`,
		`{"id":7,"text":"😷 tos","spans":[{"start":0,"end":1,"label":"Y","answer":"reject"},{"start":2,"end":5,"label":"X"}]}`,
		`{"id":7,"text":"😷 tos","ents":[{"start":2,"end":5,"label":"X"}],"spans":{"sc":[{"start":2,"end":5,"label":"X"}]}}`,
		`{"id":7,"text":"😷 tos","ents":[],"spans":{"sc":[{"start":2,"end":5,"label":"X","kb_id":""}]},"sents":[{"start":0,"end":5}]}`,
		`{"id":7,"text":"😷 tos","spans":[[2,5,"X"]]}`,
		`{"id":7,"text":"😷 tos","spans":[{"start":0,"end":1},{"start":2,"end":5,"label":"X"}]}`,
		`{"id":7,"text":"😷 tos","spans":{"model":[[0,1,"Y"]],"sc":[[2,5,"X"]]}}`,
		`{"id":7,"text":"😷 tos","entities":[{"entity_group":"X","word":"tos","start":2,"end":5,"score":0.5}]}`,
		`["😷 tos",{"id":7,"entities":[[2,5,"X"]]}]`,
		`{"id":"7","text":"\ud83d\ude37 tos","entities":[{"start":3,"end":6,"text":"tos","label":"X"}],"meta":null}`,
	} {
		got, err := medspan.ReadJSONL(strings.NewReader(line), nil)
		fixture.Check(t, err)
		corpustest.Equal(t, []string{got[0].ID, marked.Format(got[0])}, []string{"7", "😷 [tos](X)"})
	}
}

func TestJSONLRefuses(t *testing.T) {
	for line, cause := range map[string]string{
		`{"version":2,"text":["tos"]}`: "version 2",
		`[{"text":"tos"}]`:             "one whole JSON object",
		`{"text":"tos"`:                "one whole JSON object",
		`{"id":"a","body":"tos"}`:      `no "text" key`,
		`{"text":5}`:                   `"text" cannot hold a JSON number`,

		`{"text":"tos","label":[[0,4,"X"]]}`:                                                "outside",
		`{"text":"tos","entities":["tos"]}`:                                                 "neither an object",
		`{"text":"tos","entities":{"start":0}}`:                                             `"entities" cannot hold a JSON object`,
		`{"text":"tos","entities":[{"end":3}]}`:                                             `"start" and "end"`,
		`{"text":"tos","entities":[{"start":0.5,"end":3}]}`:                                 "not a whole number",
		`{"text":"tos","entities":[{"start":0,"end":4}]}`:                                   "outside",
		`{"text":"tos","entities":[{"start":0,"end":2,"text":"tos"}]}`:                      "quoted text",
		`{"text":"tos","entities":[{"start":0,"end":3,"fragments":[{"start":0,"end":1}]}]}`: "fragments",
	} {
		file := "{}\n" + line + "\n{}\n"
		_, err := medspan.ReadJSONL(strings.NewReader(file), nil)
		corpustest.ErrorAt(t, err, 2, cause)

		var skipped []int
		got, err := medspan.ReadJSONL(strings.NewReader(file), &medspan.JSONLConfig{Skip: corpustest.SkippedLines(t, &skipped)})
		fixture.Check(t, err)
		corpustest.Equal(t, got, medspan.Corpus{{}, {}})
		corpustest.Equal(t, skipped, []int{2})
	}
}

func TestWriteJSONLRefusesInvalidDocuments(t *testing.T) {
	outside := &medspan.Document{Text: "tos", Entities: []medspan.Entity{{Span: medspan.Span{End: 9}}}}
	for doc, want := range map[*medspan.Document]error{outside: medspan.ErrInvalidSpan, {Text: "\xff"}: medspan.ErrInvalidUTF8} {
		if err := medspan.WriteJSONL(new(bytes.Buffer), doc); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func checkJSONLRoundTrip(t *testing.T, corpus medspan.Corpus) {
	var file bytes.Buffer
	fixture.Check(t, medspan.WriteJSONL(&file, corpus...))
	back, err := medspan.ReadJSONL(&file, nil)
	fixture.Check(t, err)
	corpustest.Equal(t, back, corpus)
}

func TestJSONLRoundTrip(t *testing.T) { checkJSONLRoundTrip(t, corpustest.Random(1, 500)) }

func FuzzReadJSONL(f *testing.F) {
	stored, err := os.ReadFile("testdata/version1.jsonl")
	fixture.Check(f, err)
	f.Add(stored)
	f.Add([]byte(`{"id":7,"text":"a tos","meta":{"n":1},"ents":[{"start":2,"end":5,"label":"X","kb_id":"R05"}],"label":[[0,1,"Y"]]}`))
	f.Add([]byte(`["tos",{"entities":[[0,3,"X"]],"origin":"ward","answer":"reject","spans":{"sc":[{"start":0,"end":1,"type":"Y"}]}}]`))
	f.Fuzz(func(t *testing.T, file []byte) {
		if corpus, err := medspan.ReadJSONL(bytes.NewReader(file), &medspan.JSONLConfig{Skip: func(error) {}}); err == nil {
			checkJSONLRoundTrip(t, corpus)
		}
	})
}

// A long line is written in parts.
func TestALongDocumentIsWrittenWholeOrNotAtAll(t *testing.T) {
	doc := &medspan.Document{Text: strings.Repeat("é", 2000)}
	for i := range 2000 {
		doc.Entities = append(doc.Entities, medspan.Entity{Span: medspan.Span{Start: 2 * i, End: 2*i + 2}, Label: strings.Repeat("S", 1000)})
	}
	var file strings.Builder
	fixture.Check(t, medspan.WriteJSONL(&file, doc))
	want, err := doc.MarshalJSON()
	corpustest.Equal(t, err == nil && file.String() == string(want)+"\n", true)

	for _, bad := range []medspan.Entity{
		{Score: math.NaN()}, {Links: []medspan.Link{{Score: math.Inf(1)}}}, {Custom: map[string]json.RawMessage{"mine": []byte("{")}},
	} {
		bad.Span = doc.Entities[1999].Span
		doc.Entities[1999] = bad
		file.Reset()
		if err := medspan.WriteJSONL(&file, doc); err == nil || file.Len() > 0 {
			t.Errorf("%v: got %v after %d bytes", bad, err, file.Len())
		}
	}
}
