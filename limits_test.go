package medspan_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/brat"
	"github.com/medspan/medspan/conll"
	"github.com/medspan/medspan/el"
	"github.com/medspan/medspan/eval"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/pubtator"
	"github.com/medspan/medspan/transformer"
)

func setLimits(t *testing.T, l medspan.Limits) {
	previous := medspan.SetLimits(l)
	t.Cleanup(func() { medspan.SetLimits(previous) })
}

func expectRefusal(t *testing.T, name string, err error, limit string) {
	t.Helper()
	if !errors.Is(err, medspan.ErrTooLarge) || !strings.Contains(err.Error(), "Limits."+limit) {
		t.Errorf("%s: got %v, want a refusal by Limits.%s", name, err, limit)
	}
}

// endless repeats a text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func TestEndlessInputIsRefused(t *testing.T) {
	setLimits(t, medspan.Limits{Document: 1000, Line: 5000})
	readers := map[string]func(io.Reader) (any, error){
		"jsonl":    func(r io.Reader) (any, error) { return medspan.ReadJSONL(r, nil) },
		"text":     func(r io.Reader) (any, error) { return brat.Read("1", r, nil, nil) },
		"ann":      func(r io.Reader) (any, error) { return brat.Read("1", strings.NewReader("tos"), r, nil) },
		"conll":    func(r io.Reader) (any, error) { return conll.Read(r, nil) },
		"pubtator": func(r io.Reader) (any, error) { return pubtator.Read(r, nil) },
		"tsv":      func(r io.Reader) (any, error) { return eval.ReadMentions(r, nil) },
		"terms":    func(r io.Reader) (any, error) { return el.ReadTerms(r, nil) },
	}
	for _, c := range []struct{ format, start, repeated, limit string }{
		{"jsonl", `{"text":"`, "tos ", "Line"},
		{"text", "", "tos\n", "Document"},
		{"ann", "T1\t", "tos ", "Line"},
		{"conll", "", "tos", "Line"},
		{"conll", "", "tos O\n", "Line"},
		{"conll", "-DOCSTART- O\n\n", "tos O\n\n", "Document"},
		{"pubtator", "1|t|", "tos ", "Line"},
		{"tsv", "", "tos\t", "Line"},
		{"terms", "R05||", "tos|", "Line"},
		{"terms", "code\tterm\nR05\t", "tos ", "Line"},
	} {
		_, err := readers[c.format](io.MultiReader(strings.NewReader(c.start), &endless{text: c.repeated}))
		expectRefusal(t, fmt.Sprintf("%q", c), err, c.limit)
	}
}

func TestALenientReaderSkipsALargeDocument(t *testing.T) {
	setLimits(t, medspan.Limits{Document: 6})
	var lines []int
	skip := corpustest.SkippedLines(t, &lines)
	check := func(corpus medspan.Corpus, err error) {
		t.Helper()
		if err != nil || len(corpus) != 1 || corpus[0].Text != "fiebre" || len(lines) != 1 {
			t.Errorf("got %d documents and %v, without the lines %v", len(corpus), err, lines)
		}
		lines = nil
	}
	check(medspan.ReadJSONL(strings.NewReader(`{"text":"cefalea"}`+"\n"+`{"text":"fiebre"}`), &medspan.JSONLConfig{Skip: skip}))
	check(pubtator.Read(strings.NewReader("1|t|tos\n1|a|tos\n\n2|t|fiebre\n"), &pubtator.ReadConfig{Skip: skip}))
	check(conll.Read(strings.NewReader("cefalea O\n\nfiebre O\n"), &conll.ReadConfig{Skip: skip}))
	check(conll.Read(strings.NewReader("tos a 900_903 O\n\ny a 905_906 O\n\nfiebre b 0_6 O\n"), &conll.ReadConfig{Skip: skip}))
}

func TestNesting(t *testing.T) {
	doc := &medspan.Document{Text: strings.Repeat("a", 1000)}
	for i := range 900 { // a hundred lie over each character in the middle
		doc.Entities = append(doc.Entities, medspan.Entity{Span: medspan.Span{Start: i, End: i + 100}})
	}
	fixture.Check(t, doc.Validate())
	doc.Entities = append(doc.Entities, medspan.Entity{Span: medspan.Span{End: 501}, Fragments: []medspan.Span{{End: 1}, {Start: 500, End: 501}}})
	expectRefusal(t, "mentions", doc.Validate(), "Nesting")
	setLimits(t, medspan.Limits{Nesting: 101})
	fixture.Check(t, doc.Validate())

	_, err := medspan.ReadJSONL(strings.NewReader(`{"text":"tos","x":`+strings.Repeat("[", 1<<20)), nil)
	corpustest.ErrorAt(t, err, 1, "exceeded max depth")
}

func TestHeaders(t *testing.T) {
	for _, c := range []struct {
		model, file string
		header      int
	}{
		{"layouts/f16", "config.json", 500},
		{"layouts/f16", "tokenizer.json", 1000},
		{"layouts/f16", "model.safetensors", 2000},
		{"layouts/zip", "pytorch_model.bin", 2000},
		{"layouts/legacy", "pytorch_model.bin", 2000},
	} {
		setLimits(t, medspan.Limits{Header: c.header})
		_, err := transformer.Load(t.Context(), fixture.Dir(c.model), nil)
		expectRefusal(t, c.model, err, "Header")
		if !strings.Contains(fmt.Sprint(err), c.file) {
			t.Errorf("%v does not name %s", err, c.file)
		}
	}
}

func TestDefaultLimits(t *testing.T) {
	corpustest.Equal(t, medspan.SetLimits(medspan.Limits{}), medspan.Limits{Document: 16 << 20, Line: 128 << 20, Header: 64 << 20, Nesting: 100})
}
