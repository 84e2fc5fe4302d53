package ehr_test

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/ehr"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
)

// noteOf returns a marked note whose codes are ICD-10's. Nothing has assessed it.
func noteOf(id, patient, date, text string) *medspan.Document {
	doc := marked.Parse(id, text)
	doc.Meta = map[string]string{"patient_id": patient, "date": date}
	for _, e := range doc.Entities {
		for i := range e.Links {
			e.Links[i].System = "ICD-10"
		}
	}
	return doc
}

func TestAnIDThatASpreadsheetRoundedIsRefused(t *testing.T) {
	for id, refused := range map[string]bool{"1.23457E+11": true, "1,23457E+11": true, "1E+12": true, "123456789012": false, "1E12": false} {
		for _, format := range []ehr.Format{ehr.FHIR, ehr.Problems} {
			err := ehr.Write(io.Discard, format, medspan.Corpus{noteOf("n", id, "", "Tiene [tos](SINTOMA=R05).")}, nil)
			if (err != nil) != refused || refused && !strings.Contains(err.Error(), "spreadsheet") {
				t.Errorf("%s as %s: got %v", id, format, err)
			}
		}
	}
}

// asserted gives all of a note's entities some flags, such as "negated family".
func asserted(doc *medspan.Document, flags string) *medspan.Document {
	has := func(flag string) bool { return strings.Contains(flags, flag) }
	for i := range doc.Entities {
		doc.Entities[i].Assertion = &medspan.Assertion{
			Negated: has("negated"), Uncertain: has("uncertain"), Hypothetical: has("hypothetical"), Historical: has("historical"), Family: has("family"),
		}
	}
	return doc
}

func written(t *testing.T, format ehr.Format, cfg *ehr.WriteConfig, docs ...*medspan.Document) string {
	t.Helper()
	var out strings.Builder
	fixture.Check(t, ehr.Write(&out, format, docs, cfg))
	return out.String()
}

// columnsOf returns some columns of a CSV, each row as one line with bars between its cells.
func columnsOf(t *testing.T, table, headings string) (lines []string) {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(table)).ReadAll()
	fixture.Check(t, err)
	for _, row := range rows[1:] {
		var cells []string
		for heading := range strings.FieldsSeq(headings) {
			for i := range row {
				if rows[0][i] == heading {
					cells = append(cells, row[i])
				}
			}
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return lines
}

// untidyNotes have every label with every assertion, and whatever else could make an output invalid.
func untidyNotes() (docs medspan.Corpus) {
	flags := []string{"", "negated", "uncertain", "historical", "family", "hypothetical", "negated uncertain", "negated historical", "family uncertain", "family negated"}
	dates := []string{"2024", "2024-03", "2024-03-05", "2024-03-05T10:30", "2024-03-05 10:30:00.5+01", "2024-03-05T10:30:00+19:00", "0001-01-01", "ayer", "", "25/3/2024"}
	for i, flag := range flags {
		doc := noteOf("n"+flag, "P7", dates[i], "🙂 [tos](SINTOMA=r05), [glucosa](LAB), [biopsia](PROCEDIMIENTO=11+22) y [enalapril](FARMACO=NO_CODE).")
		doc.Meta["encounter_id"] = "e" + flag
		docs = append(docs, asserted(doc, flag))
	}
	long := strings.Repeat("ñ", 3000)
	odd := noteOf(long, "José 7/1", "", "[=1+\x00\"1\",\r\n\\.](X=a) [   ](X) "+long+" [="+long+"]("+long+"="+long+") "+long)
	odd.Entities[0].Links = []medspan.Link{{System: "my list", Code: " a \t b ", Name: " \n"}}
	odd.SetProvenance(&medspan.Provenance{Medspan: "v1", Versions: map[string]string{"ICD-10": long}})
	gaps := noteOf("", "8", "", "[dolor de rodilla y de cadera](X=HP:0030838)")
	gaps.Entities[0].Links[0].System, gaps.Entities[0].Fragments = "", []medspan.Span{{Start: 0, End: 5}, {Start: 19, End: 28}}
	return append(docs, odd, gaps)
}

func TestWhereThePatientIsFound(t *testing.T) {
	for _, c := range []struct {
		keys string
		cfg  ehr.WriteConfig
		want string
	}{
		{`"meta":{"patient_id":"P7"},"person_id":8`, ehr.WriteConfig{}, "P7"},
		{`"person_id":12345678901234567890`, ehr.WriteConfig{}, "12345678901234567890"},
		{`"PatientID":17.0`, ehr.WriteConfig{}, "17"},
		{`"meta":{"NHC":" 007 "}`, ehr.WriteConfig{}, "007"},
		{`"patient_id":"Patient/P7"`, ehr.WriteConfig{Patient: "P7"}, "P7"},
		{`"patient_id":"P7","who":"P8"`, ehr.WriteConfig{PatientKey: "who"}, "P8"},
		{`"patient_id":null`, ehr.WriteConfig{Patient: "P9"}, "P9"},
		{`"patient_id":"P7"`, ehr.WriteConfig{PatientKey: "who"}, "no patient id"},
		{`"patient_id":"NULL","patient":"Ana Ruiz","mrn":{"value":1}`, ehr.WriteConfig{}, "no patient id"},
		{`"patient_id":"P7"`, ehr.WriteConfig{Patient: "P8"}, "another patient"},
	} {
		doc := new(medspan.Document)
		fixture.Check(t, json.Unmarshal([]byte(`{"text":"Tiene tos.","entities":[{"start":6,"end":9}],`+c.keys+`}`), doc))
		var out strings.Builder
		err := ehr.Write(&out, ehr.Problems, medspan.Corpus{doc}, &c.cfg)
		if err == nil && columnsOf(t, out.String(), "patient_id")[0] != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %q and %v, want %s", c.keys, &out, err, c.want)
		}
	}
}

func TestAWriterGoesOnAfterABadNoteAndChangesNone(t *testing.T) {
	good := noteOf("2", "P7", "", "Niega [tos](X).")
	before := good.Clone()
	var out strings.Builder
	w, err := ehr.NewWriter(&out, ehr.FHIR, nil)
	fixture.Check(t, err)
	for _, bad := range []*medspan.Document{nil, {Text: "\xff"}, noteOf("1", "", "", "[tos](X)")} {
		if _, ok := errors.AsType[*medspan.DocumentError](w.Write(bad)); !ok || out.Len() > 0 {
			t.Errorf("%v was written", bad)
		}
	}
	fixture.Check(t, errors.Join(w.Write(good), w.Close()))
	corpustest.Equal(t, []any{good, strings.Count(out.String(), "\n"), errors.Is(w.Write(good), medspan.ErrClosed)}, []any{before, 1, true})
}

func TestWrongSettings(t *testing.T) {
	for format, cfg := range map[ehr.Format]*ehr.WriteConfig{
		"hl7":    nil,
		ehr.FHIR: {SystemURLs: map[string]string{"local": "my list"}},
		ehr.OMOP: {Resources: map[string]ehr.Resource{"X": "Patient"}},
	} {
		if _, err := ehr.NewWriter(io.Discard, format, cfg); err == nil {
			t.Errorf("%s took %+v", format, cfg)
		}
	}
}
