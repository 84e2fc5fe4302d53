package labelstudio

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/textio"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

const export = `[{"id": 7, "annotations": [{"id": 1, "completed_by": 2, "result": [
{"id": "a", "from_name": "certainty", "to_name": "t", "type": "choices", "origin": "manual", "value": {"start": 3, "end": 6, "text": "tos", "choices": ["Low", "Past"]}},
{"id": "a", "from_name": "label", "to_name": "t", "type": "labels", "origin": "manual", "value": {"start": 3, "end": 6, "text": "tos", "labels": ["SIGN"]}},
{"id": "a", "from_name": "code", "to_name": "t", "type": "textarea", "value": {"start": 3, "end": 6, "text": ["R05"]}},
{"id": "a", "from_name": "site", "to_name": "t", "type": "taxonomy", "value": {"taxonomy": [["Body", "Lung"]]}},
{"id": "b", "from_name": "label", "to_name": "t", "type": "labels", "score": 0.5, "value": {"start": 9, "end": 18, "text": "asma\\nleve", "labels": ["DISEASE", "MILD"]}},
{"from_id": "a", "to_id": "b", "type": "relation", "direction": "left", "labels": ["causes"]},
{"id": "c", "from_name": "urgent", "to_name": "t", "type": "choices", "value": {"choices": ["No"]}},
{"id": "d", "type": "rectanglelabels", "value": {"x": 1}}]}],
"predictions": [], "data": {"note": "😷 tos y asma\nleve", "text": "other", "id": "P7", "age": 67}, "meta": {}, "age": 1}]
`

const minimal = `[{"note": "Y tos", "ward": "B", "id": 7, "label": [{"start": 2, "end": 5, "text": "tos", "labels": ["OLD"]}], "urgent": "Yes", "annotator": 1, "annotation_id": 1},
{"note": "Y tos", "ward": "B", "id": 7, "label": [{"start": 2, "end": 5, "text": "tos", "labels": ["SIGN"]}], "urgent": "No",
 "site": [{"start": 2, "end": 5, "text": "tos", "taxonomy": [["Lung"]]}], "stays": [{"start": 1, "end": 2}], "annotator": 2, "annotation_id": 2},
{"note": "Bien", "ward": "C", "id": 8, "annotator": 1, "annotation_id": 3}]`

// read returns a file's documents and the causes of its warnings.
func read(t *testing.T, file string, cfg Config) (corpus medspan.Corpus, warnings []string) {
	t.Helper()
	cfg.Warn = func(err error) {
		at, ok := errors.AsType[*medspan.ParseError](err)
		if !ok || at.Line == 0 {
			t.Fatalf("a warning has no line: %v", err)
		}
		warnings = append(warnings, at.Err.Error())
	}
	corpus, err := medspan.Collect(Scan(strings.NewReader(file), cfg))
	fixture.Check(t, err)
	return corpus, warnings
}

func causes(errs ...error) (all []string) {
	for _, err := range errs {
		all = append(all, err.Error())
	}
	return all
}

func mentions(corpus medspan.Corpus) (all []string) {
	for _, doc := range corpus {
		for _, e := range doc.Entities {
			all = append(all, doc.TextOf(e)+"/"+e.Label)
		}
	}
	return all
}

// work returns an annotation that labels "tos" in "Y tos".
func work(label, keys string) string {
	return fmt.Sprintf(`{"result": [{"type": "labels", "value": {"start": 2, "end": 5, "text": "tos", "labels": [%q]}}]%s}`, label, keys)
}

func withValue(value string) string {
	return `{"id": 7, "data": {"text": "Y tos"}, "annotations": [{"result": [{"value": {` + value + `}}]}]}`
}

func TestFullExport(t *testing.T) {
	disease := medspan.Span{Start: 11, End: 20}
	want := &medspan.Document{
		ID: "7", Text: "😷 tos y asma\nleve", Meta: map[string]string{"urgent": "No"},
		Entities: []medspan.Entity{
			{ID: "a", Span: medspan.Span{Start: 5, End: 8}, Label: "SIGN", Custom: object{"origin": []byte(`"manual"`)},
				Attrs: map[string]string{"certainty": "Low|Past", "code": "R05", "site": "Body > Lung"}},
			{ID: "b", Span: disease, Label: "DISEASE", Score: 0.5},
			{ID: "b~2", Span: disease, Label: "MILD", Score: 0.5},
		},
		Extra: []medspan.Record{{Format: "label-studio", Type: "causes", Args: []medspan.Arg{{Role: "from", ID: "b"}, {Role: "to", ID: "a"}}}},
		Custom: object{
			"id": []byte("7"), "data_id": []byte(`"P7"`), "data_text": []byte(`"other"`), "age": []byte("67"),
			"task_age": []byte("1"), "task_meta": []byte("{}"), "predictions": []byte("[]"),
			"annotation": []byte(`{"completed_by":2,"id":1,"result":[{"id":"d","type":"rectanglelabels","value":{"x":1}}]}`),
		},
	}
	for name, file := range corpustest.SavedForms(export) {
		t.Run(name, func(t *testing.T) {
			corpus, warnings := read(t, file, Config{})
			corpustest.Equal(t, corpus, medspan.Corpus{want})
			corpustest.Equal(t, warnings, causes(errLabels, errUnread))
			corpustest.Equal(t, Is([]byte(file[:251])), true)
		})
	}
	corpustest.Equal(t, throughJSONL(t, want), want)
}

func throughJSONL(t *testing.T, doc *medspan.Document) *medspan.Document {
	data, err := doc.MarshalJSON()
	fixture.Check(t, err)
	var back medspan.Document
	fixture.Check(t, json.Unmarshal(data, &back))
	return &back
}

func TestJSONMIN(t *testing.T) {
	corpus, warnings := read(t, minimal, Config{})
	corpustest.Equal(t, mentions(corpus), []string{"tos/SIGN"})
	corpustest.Equal(t, warnings, causes(errOthers))
	doc := corpus[0]
	corpustest.Equal(t, doc.Entities[0].Attrs, map[string]string{"site": "Lung"})
	corpustest.Equal(t, []string{string(doc.Custom["urgent"]), string(doc.Custom["stays"]), corpus[1].Text}, []string{`"No"`, `[{"start":1,"end":2}]`, "Bien"})
	corpustest.Equal(t, strings.Contains(string(doc.Custom["other_annotations"]), `"OLD"`), true)
}

func TestShapes(t *testing.T) {
	task := `{"data": {"text": "Y tos"}, "annotations": [` + work("S", "") + `]}`
	for name, file := range map[string]string{
		"one task":      task,
		"a task a line": task + "\n\n" + `{"data": {"text": "b"}}` + "\n",
		"two lists":     "[]\n [ " + task + " ]",
		"completions":   strings.Replace(task, "annotations", "completions", 1),
		"cloud storage": work("S", `, "task": {"id": 1, "data": {"text": "Y tos"}}`),
		"JSON-MIN":      `[{"text": "Y tos", "ner": [{"start": 2.0, "end": 5.0, "labels": ["S"]}]}]`,
		"a taxonomy":    withValue(`"start": 2, "end": 5, "taxonomy": [["Sign", "S"]]`),
	} {
		t.Run(name, func(t *testing.T) {
			corpus, _ := read(t, file, Config{})
			corpustest.Equal(t, mentions(corpus), []string{"tos/S"})
			corpustest.Equal(t, Is([]byte(file)), true)
		})
	}
}

func TestJSONLIsNotLabelStudio(t *testing.T) {
	own := `{"id":"1","text":"tos","data":{"text":"a"},"annotations":[{"result":[]}],"annotator":1,"annotation_id":1,"ner":[{"start":0,"labels":[]}]}`
	for end := range len(own) + 1 {
		corpustest.Equal(t, Is([]byte(own[:end])), false)
	}
	for _, file := range []string{`{"data":{},"annotations":[{"result":[]}],"text":"tos"}`, `{"data":"tos","label":[[0,3,"S"]]}`, `[{"text":"tos"}]`, `{"passages":[],"annotations":[]}`} {
		corpustest.Equal(t, Is([]byte(file)), false)
	}
}

func TestWhichAnnotationIsRead(t *testing.T) {
	early := work("EARLY", `, "updated_at": "2024-01-01", "completed_by": {"id": 1, "email": "a@example.org"}`)
	late := work("LATE", `, "updated_at": "2024-02-01", "completed_by": 2`)
	cancelled := work("CANCELLED", `, "updated_at": "2024-03-01", "was_cancelled": true`)
	predictions := `"predictions": [` + work("MODEL", "") + `]`
	of := func(annotations ...string) string { return `"annotations": [` + strings.Join(annotations, ",") + `]` }
	for name, c := range map[string]struct {
		keys, annotator, want string
		warnings              []error
	}{
		"the latest":          {of(late, early), "", "tos/LATE", []error{errOthers}},
		"the ground truth":    {of(work("TRUE", `, "ground_truth": true`), late), "", "tos/TRUE", []error{errOthers}},
		"by e-mail":           {of(late, early), "a@example.org", "tos/EARLY", []error{errOthers}},
		"by someone else":     {of(late), "1", "", []error{errOthers, errUnannotated}},
		"not a cancelled one": {of(early, cancelled), "", "tos/EARLY", []error{errCancelled}},
		"only cancelled":      {of(cancelled), "", "", []error{errCancelled, errUnannotated}},
		"before predictions":  {of(early) + "," + predictions, "", "tos/EARLY", []error{errPredictions}},
		"not yet annotated":   {of() + "," + predictions, "", "", []error{errPredictions, errUnannotated}},
		"a model's file":      {predictions, "", "tos/MODEL", []error{errPredicted}},
	} {
		t.Run(name, func(t *testing.T) {
			corpus, warnings := read(t, `{"data": {"text": "Y tos"}, `+c.keys+`}`, Config{Annotator: c.annotator})
			corpustest.Equal(t, strings.Join(mentions(corpus), " "), c.want)
			corpustest.Equal(t, warnings, causes(c.warnings...))
			data, err := corpus[0].MarshalJSON()
			fixture.Check(t, err)
			corpustest.Equal(t, strings.Count(string(data), `"start"`), strings.Count(c.keys, `"start"`))
		})
	}
}

func TestWhichColumnIsTheText(t *testing.T) {
	plain := `{"data": {"mrn": "P1", "note": "Bien"}}`
	annotated := `{"data": {"mrn": "P2222", "note": "Y tos"}, "annotations": [` + work("S", "") + `]}`
	for _, c := range []struct{ file, column, want string }{
		{plain + annotated + plain, "", "Bien|Y tos|Bien"},
		{plain, "note", "Bien"},
		{`{"data": {"n": 1, "$undefined$": "Bien"}}`, "", "Bien"},
		{`{"data": {"mrn": "P1", "text": "Bien"}}`, "", "Bien"},
	} {
		corpus, _ := read(t, c.file, Config{Text: c.column})
		var texts []string
		for _, doc := range corpus {
			texts = append(texts, doc.Text)
		}
		corpustest.Equal(t, strings.Join(texts, "|"), c.want)
	}
}

func TestErrors(t *testing.T) {
	good := withValue(`"start": 2, "end": 5, "labels": ["S"]`)
	for _, c := range []struct {
		file  string
		line  int
		cause string
	}{
		{"[" + good + ",\n" + withValue("\n"+`"start": 0, "end": 3, "text": "tos"`) + "]", 2, `task 7: the span does not hold its quoted text: "tos"`},
		{withValue(`"text": "tos", "labels": ["S"]`), 1, "has no offsets"},
		{withValue(`"start": 2, "end": 9`), 1, "outside a text"},
		{withValue(`"start": 0.5, "end": 2`), 1, "not whole numbers"},
		{withValue(`"start": "/p[1]", "end": "/p[1]", "startOffset": 0, "hypertextlabels": ["S"]`), 1, "in HTML"},
		{withValue(`"start": 2, "end": 5, "labels": {}`), 1, `"labels" cannot hold`},
		{`{"data": {"a": "x", "b": "y"}}`, 1, `which of ["a" "b"] is the text`},
		{`{"data": {"mrn": "P1", "note": "Y la tos"}, "annotations": [` + work("S", "") + "]}", 1, `"tos" is not at 2-5 in any column`},
		{`{"data": {"mrn": "P2", "note": null}}` + "\n" + `{"data": {"mrn": "P1", "note": "Y tos"}, "annotations": [` + work("S", "") + "]}", 1, `no text under "note"`},
		{`{"data": {"n": 1}}`, 1, "has no text"},
		{`{"data": {"mrn": "P1", "note": "Y tos"}, "annotations": [` + work("S", "") + "]}\n" + `{"data": {"mrn": "P2", "note": null}}`, 2, `no text under "note"`},
		{`{"data": {"text": "/data/upload/1/a.txt"}}`, 1, "address of a file"},
		{`{"data": {"a": "x", "b": "y"}, "annotations": [{"result": [{"to_name": "a", "value": {"start": 0, "end": 1}}, {"to_name": "b", "value": {"start": 0, "end": 1}}]}]}`, 1, "several texts"},
		{`{"data": {"text": "a"}, "annotations": [{"start": 0}]}`, 1, `no "result"`},
		{`{"text": "Y tos", "annotations": [` + work("S", "") + `]}`, 1, `no "data"`},
		{`[7]`, 1, "a JSON object"},
		{"[" + good + "\n", 2, "cut short"},
		{"[{\n\"data\":\n,}]", 3, "JSON is broken"},
		{"\n{\"data\": {\"text\": \"m\xe1s\"}}", 2, "not valid UTF-8"},
		{`{"data": {"text": "\ud83d"}}`, 1, "half of a UTF-16 pair"},
	} {
		_, err := medspan.Collect(Scan(textio.Named(strings.NewReader(c.file), "a.json"), Config{}))
		corpustest.ErrorAt(t, err, c.line, c.cause)
		corpustest.Equal(t, strings.HasPrefix(err.Error(), "a.json:"), true)
	}
}

func TestLimits(t *testing.T) {
	defer medspan.SetLimits(medspan.SetLimits(medspan.Limits{Document: 100, Line: 10_000}))
	for size, cause := range map[int]string{101: "Limits.Document", 50_000: "Limits.Line"} {
		_, err := medspan.Collect(Scan(strings.NewReader(`{"data": {"text": "`+strings.Repeat("a", size)+`"}}`), Config{}))
		corpustest.ErrorAt(t, err, 1, cause)
	}
	corpus, _ := read(t, strings.Repeat(export, 50), Config{})
	corpustest.Equal(t, len(corpus), 50)
}

func TestLenientReading(t *testing.T) {
	var lines []int
	file := "7\n" + strings.Replace(export, `"end": 18`, `"end": 17`, 1)
	corpus, _ := read(t, file, Config{Skip: corpustest.SkippedLines(t, &lines)})
	corpustest.Equal(t, []any{mentions(corpus), len(corpus[0].Extra), lines}, []any{[]string{"tos/SIGN"}, 0, []int{1, 2}})
}

func TestTasksComeBeforeTheFileEnds(t *testing.T) {
	start := strings.TrimSuffix(export, "]\n")
	var errs []error
	for _, err := range Scan(io.MultiReader(strings.NewReader(start), iotest.ErrReader(io.ErrClosedPipe)), Config{}) {
		errs = append(errs, err)
	}
	if len(errs) != 2 || errs[0] != nil || !errors.Is(errs[1], io.ErrClosedPipe) {
		t.Errorf("got %v, want a document and then the reader's error", errs)
	}
	for _, err := range Scan(strings.NewReader(start), Config{}) {
		fixture.Check(t, err)
		break // yielding again would panic
	}
}

func TestLabelStudiosOwnSamples(t *testing.T) {
	sample := func(name string) string {
		data, err := os.ReadFile(fixture.Data(t, "formats", "label-studio", name))
		fixture.Check(t, err)
		corpustest.Equal(t, Is(data), true)
		return string(data)
	}
	for _, name := range []string{"frontend-ner/tasks.json", "frontend-ner/annotations/1.json"} {
		corpus, _ := read(t, sample(name), Config{})
		corpustest.Equal(t, mentions(corpus), []string{"February 22/Date"})
	}
	_, err := medspan.Collect(Scan(strings.NewReader(sample("chart-review-sublabels.json")), Config{}))
	corpustest.ErrorAt(t, err, 2, "has no offsets")
}

func FuzzScan(f *testing.F) {
	f.Add(export)
	f.Add(minimal)
	f.Add(work("S", `, "task": {"id": "a", "data": {"text": "Y tos"}}`))
	f.Fuzz(func(t *testing.T, file string) {
		Is([]byte(file))
		for doc, err := range Scan(strings.NewReader(file), Config{Skip: func(error) {}}) {
			if err != nil {
				if at, ok := errors.AsType[*medspan.ParseError](err); !ok || at.Line < 1 {
					t.Fatalf("an error has no line: %v", err)
				}
				return
			}
			fixture.Check(t, doc.Validate())
			back := throughJSONL(t, doc)
			corpustest.Equal(t, []any{back.ID, back.Text, mentions(medspan.Corpus{back})}, []any{doc.ID, doc.Text, mentions(medspan.Corpus{doc})})
		}
	})
}
