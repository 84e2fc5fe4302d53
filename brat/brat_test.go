package brat

import (
	"io"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
)

const (
	sampleText = "Náusea y dolor de pie y mano"
	// sample has every kind of line, as Write orders and numbers them.
	sample = `T1	test_label_0 0 6	Náusea
N1	Reference T1 ICD10:R11	Náusea
N2	Reference T1 code:OMIM:1	
#1	AnnotatorNotes T1	ver "nota"
A1	bool_flag_0 T1
T7	SINTOMA 9 17;24 28	dolor de mano
A2	Certainty T7 low
R1	Causa Arg1:T1 Arg2:T7
E1	Inicio:T1 Theme:T7 Cause:E2
E2	Fin:T7
M1	Speculation E1
*	Equiv T1 T7
#2	AnnotatorNotes R1	dudosa
#3	AnnotatorNotes T1	segunda nota
`
)

func read(text, annotations string, cfg *ReadConfig) (*medspan.Document, error) {
	return Read("a", strings.NewReader(text), strings.NewReader(annotations), cfg)
}

func write(t *testing.T, doc *medspan.Document, cfg *WriteConfig) string {
	t.Helper()
	var file strings.Builder
	fixture.Check(t, Write(&file, doc, cfg))
	return file.String()
}

func TestEveryKindOfLine(t *testing.T) {
	doc, err := read(sampleText, sample, nil)
	fixture.Check(t, err)
	corpustest.Equal(t, doc.Entities, []medspan.Entity{
		{
			ID: "T1", Label: "test_label_0", Span: medspan.Span{Start: 0, End: 7},
			Links: []medspan.Link{{System: "ICD10", Code: "R11", Name: "Náusea"}, {Code: "OMIM:1"}},
			Attrs: map[string]string{Note: `ver "nota"`, "bool_flag_0": ""},
		},
		{
			ID: "T7", Label: "SINTOMA", Span: medspan.Span{Start: 10, End: 29},
			Fragments: []medspan.Span{{Start: 10, End: 18}, {Start: 25, End: 29}},
			Attrs:     map[string]string{"Certainty": "low"},
		},
	})
	corpustest.Equal(t, doc.Extra[1], medspan.Record{
		Format: "brat", ID: "E1", Type: "Inicio", Args: []medspan.Arg{{ID: "T1"}, {Role: "Theme", ID: "T7"}, {Role: "Cause", ID: "E2"}},
	})
}

func TestSavedFormsAreWrittenBackClean(t *testing.T) {
	forms := corpustest.SavedForms(sample)
	forms["trailing spaces"] = strings.ReplaceAll(sample, "\n", " \n")
	for name, file := range forms {
		t.Run(name, func(t *testing.T) {
			doc, err := read(sampleText, file, nil)
			fixture.Check(t, err)
			corpustest.Equal(t, write(t, doc, nil), sample)
		})
	}
}

func TestOffsetsAsToolsCountThem(t *testing.T) {
	for _, test := range []struct{ text, line, want string }{
		{"Tos.\r\nFiebre", "T1\tX 6 12\tFiebre", "Tos.\r\n[Fiebre](X)"},
		{"Tos.\r\nFiebre", "T1\tX 5 11\tFiebre", "Tos.\r\n[Fiebre](X)"},
		{"😷 tos", "T1\tX 3 6\ttos", "😷 [tos](X)"},
		{"\ufefftos seca", "T1\tX 0 3\ttos", "[tos](X) seca"},
		{"\ufefftos seca", "T1\tX 1 4\ttos", "[tos](X) seca"},
		{"\xff\xfet\x00o\x00s\x00", "T1\tX 0 3\ttos", "[tos](X)"},
		{"dolor\nleve", "T1\tX 0 10\tdolor leve", "[dolor\nleve](X)"},
		{"dolor\nleve", "T1\tX 6 10;0 5\tleve dolor", "[dolor\nleve](X)"},
	} {
		doc, err := read(test.text, test.line, nil)
		fixture.Check(t, err)
		corpustest.Equal(t, marked.Format(doc), test.want)
		corpustest.Equal(t, len(doc.Entities[0].Fragments), 0)
	}
}

func TestCodesInNotes(t *testing.T) {
	const file = "T1\tX 0 3\ttos\n#1\tAnnotatorNotes T1\t8041/3/H\n"
	doc, err := read("tos", file, nil)
	fixture.Check(t, err)
	corpustest.Equal(t, doc.Entities[0].Code(), "")

	doc, err = read("tos", file, &ReadConfig{CodesInNotes: true})
	fixture.Check(t, err)
	corpustest.Equal(t, doc.Entities[0].Code(), "8041/3/H")
	corpustest.Equal(t, write(t, doc, &WriteConfig{CodesInNotes: true}), file)

	doc.Entities[0].Attrs = map[string]string{Note: "revisar"}
	if err := Write(io.Discard, doc, &WriteConfig{CodesInNotes: true}); err == nil {
		t.Error("a note is written where it would pass for a code")
	}
}

func TestBadLines(t *testing.T) {
	for line, cause := range map[string]string{
		"T2 X 0 3 tos":                      "a tab",
		"Z1\tX 0 3\ttos":                    "the ID is not",
		"T2\tX 0\ttos":                      "a label and offsets",
		"T2\tX 1 4\ttos":                    "quoted text",
		"T2\tX 0 3":                         "quoted text",
		"T2\tX 4 90\tseca":                  "outside",
		"T2\tX 0 3;5 5\ttos":                "fragment is empty",
		"T2\tX 0 99999999999999999999\ttos": "too large",
		"T1\tX 4 8\tseca":                   "taken by line 1",
		"R1\tCausa T1 T1":                   "arguments",
		"R1\tCausa Arg1:T1 Arg2:T9":         `"T9"`,
		"E1\tInicio":                        "arguments",
		"A1\tNegated":                       "the ID of an annotation",
		"N1\tReference T1":                  "a code",
	} {
		file := "T1\tX 0 3\ttos\n" + line
		_, err := read("tos seca", file, nil)
		corpustest.ErrorAt(t, err, 2, cause)

		var skipped []int
		doc, err := read("tos seca", file, &ReadConfig{Skip: corpustest.SkippedLines(t, &skipped)})
		fixture.Check(t, err)
		corpustest.Equal(t, write(t, doc, nil), "T1\tX 0 3\ttos\n")
		corpustest.Equal(t, skipped, []int{2})
	}
}

func TestWhatRefersToABadLineIsSkippedToo(t *testing.T) {
	const file = "A1\tNegated E1\nE1\tInicio:T1\nT1\tX 1 4\ttos\n"
	_, err := read("tos seca", file, nil)
	corpustest.ErrorAt(t, err, 3, "quoted text")

	var skipped []int
	doc, err := read("tos seca", file, &ReadConfig{Skip: corpustest.SkippedLines(t, &skipped)})
	fixture.Check(t, err)
	corpustest.Equal(t, skipped, []int{3, 2, 1})
	corpustest.Equal(t, doc, &medspan.Document{ID: "a", Text: "tos seca"})
}

func TestWriteMakesForeignValuesFit(t *testing.T) {
	doc := marked.Parse("a", "[tos](X) y [fiebre](X)")
	doc.Entities[0].ID, doc.Entities[1].ID = "e-1", "T1"
	doc.Entities[0].Links = []medspan.Link{{System: "SNOMED CT", Code: "49727002", Name: "tos\nT9\tX 0 1"}}
	doc.Extra = []medspan.Record{{Format: "brat", ID: "R1", Type: "Con", Args: []medspan.Arg{{Role: "A", ID: "e-1"}, {Role: "B", ID: "T1"}}}}
	corpustest.Equal(t, write(t, doc, nil),
		"T2\tX 0 3\ttos\nN1\tReference T2 SNOMED_CT:49727002\ttos T9\tX 0 1\nT1\tX 6 12\tfiebre\nR1\tCon A:T2 B:T1\n")

	doc.Entities = doc.Entities[1:]
	if err := Write(new(strings.Builder), doc, nil); err == nil {
		t.Error("wrote a relation to an entity that is gone")
	}
}

func TestRoundTrip(t *testing.T) {
	for _, doc := range corpustest.Random(1, 1000) {
		back, err := read(doc.Text, write(t, doc, nil), nil)
		fixture.Check(t, err)
		back.ID = doc.ID
		corpustest.Equal(t, back, doc)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sampleText, sample)
	f.Add(bioText, bioA1+bioA2)
	f.Add(" a", "T\t\x1c 0 1") // a label that is a line break
	f.Add("😷\r\ntos\nseca", "T1\tX 3 6;7 11\ttos seca\n")
	f.Fuzz(func(t *testing.T, text, annotations string) {
		doc, err := read(text, annotations, &ReadConfig{Skip: func(error) {}})
		if err != nil {
			return
		}
		if checkNames(doc) != nil {
			return
		}
		back, err := read("\ufeff"+doc.Text, write(t, doc, nil), nil)
		fixture.Check(t, err)
		corpustest.Equal(t, len(back.Entities), len(doc.Entities))
		for i, e := range back.Entities {
			corpustest.Equal(t, e.Span, doc.Entities[i].Span)
		}
	})
}
