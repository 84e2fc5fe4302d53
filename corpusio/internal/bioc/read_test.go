package bioc

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/textio"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

const articleXML = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE collection SYSTEM "BioC.dtd">
<collection><source>PubTator</source><date>2020</date><key/><infon key="licence">CC0</infon>
<document><id>100</id><infon key="journal">Rev</infon>
<passage><infon key="type">title</infon><offset>0</offset><text>Náusea &amp; tos</text>
<annotation id="1"><infon key="type">Disease</infon><infon key="MESH">D003371</infon><infon key="annotator">ana</infon>
<location offset="9" length="3"/><text>tos</text></annotation></passage>
<passage><infon key="type">abstract</infon><offset>13</offset>
<sentence><offset>13</offset><text>Fallo renal y hepático.</text>
<annotation id="2"><infon key="type">Disease</infon><infon key="identifier">MESH:D017093</infon>
<location offset="13" length="5"/><location offset="27" length="8"/><text>Fallo hepático</text></annotation></sentence>
<sentence><infon key="n">2</infon><offset>37</offset><text>Sin más.</text></sentence>
<relation id="R1"><infon key="relation">CID</infon><node refid="1" role="cause"/><node refid="2"/></relation></passage>
</document></collection>
`

const articleJSON = `{"id": "100", "infons": {"journal": "Rev"}, "passages": [
{"infons": {"type": "title"}, "offset": 0, "text": "Náusea & tos", "annotations": [{"id": "1", "text": "tos",
 "infons": {"type": "Disease", "MESH": "D003371", "annotator": "ana"}, "locations": [{"offset": 9, "length": 3}]}]},
{"infons": {"type": "abstract"}, "offset": 13, "text": null, "sentences": [
 {"offset": 13, "text": "Fallo renal y hepático.", "annotations": [{"id": "2", "text": "Fallo hepático",
  "infons": {"type": "Disease", "identifier": "MESH:D017093"}, "locations": [{"offset": 13, "length": 5}, {"offset": 27, "length": 8}]}]},
 {"infons": {"n": "2"}, "offset": 37, "text": "Sin más."}],
 "relations": [{"id": "R1", "infons": {"relation": "CID"}, "nodes": [{"refid": "1", "role": "cause"}, {"refid": "2"}]}]}]}`

const (
	headerJSON     = `"source": "PubTator", "date": "2020", "key": "", "infons": {"licence": "CC0"}`
	collectionJSON = `{` + headerJSON + `, "documents": [` + articleJSON + `]}`
)

func article() *medspan.Document {
	return &medspan.Document{
		ID: "100", Text: "Náusea & tos\nFallo renal y hepático. Sin más.", Meta: infons{"journal": "Rev"},
		Entities: []medspan.Entity{
			{ID: "1", Span: medspan.Span{Start: 10, End: 13}, Label: "Disease", Links: []medspan.Link{{System: "MESH", Code: "D003371"}}, Attrs: infons{"annotator": "ana"}},
			{ID: "2", Span: medspan.Span{Start: 14, End: 37}, Label: "Disease", Links: []medspan.Link{{Code: "MESH:D017093"}},
				Fragments: []medspan.Span{{Start: 14, End: 19}, {Start: 28, End: 37}}},
		},
		Extra: []medspan.Record{{Format: "bioc", ID: "R1", Type: "CID", Args: []medspan.Arg{{Role: "cause", ID: "1"}, {ID: "2"}}, Values: []string{"relation", "CID"}}},
		// Users have stored this form: it must go on being written and read.
		Custom: object{"bioc": json.RawMessage(`{"collection":{"source":"PubTator","date":"2020","infons":{"licence":"CC0"}},"passages":[` +
			`{"length":12,"infons":{"type":"title"}},{"offset":13,"infons":{"type":"abstract"},` +
			`"sentences":[{"offset":13,"length":23},{"offset":37,"length":8,"infons":{"n":"2"}}],"relations":["R1"]}]}`)},
	}
}

type scanner = func(io.Reader, Config) iter.Seq2[*medspan.Document, error]

func scannerFor(file string) scanner {
	if strings.IndexAny(file, "{[") == 0 {
		return ScanJSON
	}
	return ScanXML
}

// read returns a file's documents and the causes of its warnings.
func read(t *testing.T, scan scanner, file string) (corpus medspan.Corpus, warnings []string) {
	t.Helper()
	corpus, err := medspan.Collect(scan(strings.NewReader(file), Config{Warn: func(err error) {
		at, ok := errors.AsType[*medspan.ParseError](err)
		if !ok || at.Line == 0 {
			t.Fatalf("a warning has no line: %v", err)
		}
		warnings = append(warnings, at.Err.Error())
	}}))
	fixture.Check(t, err)
	return corpus, warnings
}

func causes(errs ...error) (all []string) {
	for _, err := range errs {
		all = append(all, err.Error())
	}
	return all
}

func inDocument(content string) string {
	return "<collection><document><id>1</id>" + content + "</document></collection>"
}

func piece(name string, offset int, text string, inside ...string) string {
	return fmt.Sprintf("<%s><offset>%d</offset><text>%s</text>%s</%[1]s>", name, offset, text, strings.Join(inside, ""))
}

func passage(offset int, text string, inside ...string) string {
	return piece("passage", offset, text, inside...)
}

func sentence(offset int, text string, inside ...string) string {
	return piece("sentence", offset, text, inside...)
}

// mention takes an offset and a length for each location.
func mention(id, quote string, numbers ...int) string {
	var locations strings.Builder
	for i := 0; i < len(numbers); i += 2 {
		fmt.Fprintf(&locations, `<location offset="%d" length="%d"/>`, numbers[i], numbers[i+1])
	}
	return fmt.Sprintf(`<annotation id=%q>%s<text>%s</text></annotation>`, id, &locations, quote)
}

// bracketed marks the spans of mentions that do not overlap.
func bracketed(doc *medspan.Document) string {
	var out strings.Builder
	at := 0
	for _, e := range doc.Entities {
		spans := e.Fragments
		if spans == nil {
			spans = []medspan.Span{e.Span}
		}
		for _, s := range spans {
			fmt.Fprintf(&out, "%s[%s]", doc.Text[at:s.Start], doc.Text[s.Start:s.End])
			at = s.End
		}
	}
	return out.String() + doc.Text[at:]
}

func TestBothSyntaxesAsEditorsSaveThem(t *testing.T) {
	for _, clean := range []string{articleXML, collectionJSON, `{"documents": [` + articleJSON + `], ` + headerJSON + `}`} {
		for name, file := range corpustest.SavedForms(clean) {
			t.Run(name, func(t *testing.T) {
				corpus, warnings := read(t, scannerFor(clean), file)
				corpustest.Equal(t, corpus, medspan.Corpus{article()})
				corpustest.Equal(t, warnings, causes())
			})
		}
	}
}

func TestQuotesSettleTheOffsets(t *testing.T) {
	for name, c := range map[string]struct {
		content, want string
		warnings      []error
	}{
		"bytes":                           {passage(0, "Náusea") + passage(8, "Más tos", mention("1", "tos", 13, 3)), "Náusea\nMás [tos]", nil},
		"UTF-16":                          {passage(0, "😷") + passage(3, "😷 tos", mention("1", "tos", 6, 3)), "😷\n😷 [tos]", nil},
		"a CRLF that the parser has lost": {passage(0, "Sed\r\ny tos", mention("1", "tos", 7, 3)), "Sed\ny [tos]", nil},
		"from the passage":                {passage(0, "Sed") + passage(4, "y tos", mention("1", "tos", 2, 3)), "Sed\ny [tos]", nil},
		"from the sentence, where the document fits one too": {
			passage(0, "", sentence(0, "tos."), sentence(5, "tos y sed", mention("1", "tos", 0, 3))), "tos. [tos] y sed", nil},
		"sentences from their passage": {
			passage(0, "Sed") + passage(4, "", sentence(0, "Ya."), sentence(4, "Y tos", mention("1", "tos", 6, 3))), "Sed\nYa. Y [tos]", nil},
		"no quote":              {passage(0, "Sed") + passage(4, "y tos", mention("1", "", 6, 3)), "Sed\ny [tos]", nil},
		"gaps":                  {passage(2, "Sed") + passage(8, "tos", mention("1", "tos", 8, 3)), "  Sed\n  [tos]", nil},
		"no gap":                {passage(0, "Sed") + passage(3, "tos", mention("1", "tos", 3, 3)), "Sed[tos]", nil},
		"an empty abstract":     {passage(0, "Sed") + passage(4, ""), "Sed", nil},
		"passages out of order": {passage(4, "tos", mention("1", "tos", 4, 3)) + passage(0, "Sed"), "Sed\n[tos]", nil},
		"text and sentences":    {passage(0, "Ya.\nY tos", sentence(4, "Y tos", mention("1", "tos", 6, 3))), "Ya.\nY [tos]", nil},
		"in the document":       {passage(0, "Y tos") + mention("1", "tos", 2, 3), "Y [tos]", nil},
		"a marked gap":          {passage(0, "tos muy seca", mention("1", "tos ... seca", 0, 3, 8, 4)), "[tos] muy [seca]", nil},
		"every passage at 0":    {passage(0, "Sed") + passage(0, "y tos", mention("1", "tos", 2, 3)), "Sed\ny [tos]", []error{errMoved}},
		"a title counted with its escapes": {
			passage(0, "Crohn&apos;s") + passage(13, "Had a cough", mention("1", "cough", 14, 5)), "Crohn's\nHad a [cough]", []error{errMoved}},
		"a fragment off by one": {passage(0, "tos muy seca", mention("1", "tos seca", 0, 3, 7, 4)), "[tos] muy [seca]", []error{errOffByOne}},
		"respelled":             {passage(0, "TNF-α y sed", mention("1", "TNF-a", 0, 5), mention("2", "Sed", 8, 3)), "[TNF-α] y [sed]", []error{errRespelled, errRespelled}},
		"no quote but a label":  {passage(0, "tos y asma", mention("1", "SIGN", 0, 3), mention("2", "SIGN", 6, 4)), "[tos] y [asma]", []error{errPlaceholder, errPlaceholder}},
		"no location":           {passage(0, "Sed", mention("1", ""), mention("2", "", 0, 0)), "Sed", []error{errNoSpan, errNoSpan}},
		"a stray sentence":      {passage(0, "Sed", sentence(0, "Tos")), "Sed", []error{errStraySentence}},
		"markup":                {passage(0, "Y <i>tos</i>", mention("1", "tos", 2, 3), "<figure>a</figure>"), "Y [tos]", []error{errUnknownXML, errUnknownXML}},
	} {
		t.Run(name, func(t *testing.T) {
			corpus, warnings := read(t, ScanXML, inDocument(c.content))
			corpustest.Equal(t, bracketed(corpus[0]), c.want)
			corpustest.Equal(t, warnings, causes(c.warnings...))
		})
	}
}

func TestInfons(t *testing.T) {
	corpus, warnings := read(t, ScanXML, inDocument(passage(0, "p53", `<annotation>
		<infon key="NCBI Gene">7157</infon><infon key="concept_id">C1</infon><infon key="concept_id">C2</infon>
		<infon key="identifier"/><infon key="NCBI Homologene">460</infon><infon key="valid">yes</infon>
		<location offset="0" length="3"/></annotation>`)))
	e := corpus[0].Entities[0]
	corpustest.Equal(t, e.Links, []medspan.Link{{System: "concept_id", Code: "C1|C2"}, {System: "NCBI Gene", Code: "7157"}})
	corpustest.Equal(t, e.Attrs, infons{"NCBI Homologene": "460", "valid": "yes"})
	corpustest.Equal(t, warnings, causes(errRepeatedInfon))
}

func TestEachSentenceMayUseTheSameIDs(t *testing.T) {
	about := `<relation><node refid="T0"/></relation>`
	corpus, warnings := read(t, ScanXML, inDocument(passage(0, "",
		sentence(0, "tos", mention("T0", "tos", 0, 3), about), sentence(4, "sed", mention("T0", "sed", 4, 3), about))))
	doc := corpus[0]
	corpustest.Equal(t, []string{doc.Entities[0].ID, doc.Entities[1].ID, doc.Extra[0].Args[0].ID, doc.Extra[1].Args[0].ID}, []string{"T0", "T0~2", "T0", "T0~2"})
	corpustest.Equal(t, warnings, causes(errRepeatedID))
}

var shapes = map[string]string{
	"a collection":       `{` + headerJSON + `, "documents": [@, @]}`,
	"two collections":    `[{"documents": [@]}, {"documents": [@]}]`,
	"a list":             `[@, @]`,
	"PubTator3":          `{"PubTator3": [@, @]}`,
	"a document a line":  "@\n\n@\n",
	"a wrapper per line": "{\"PubTator3\": [@]}\n{\"PubTator3\": [@]}\n",
}

func TestShapesOfJSON(t *testing.T) {
	for name, shape := range shapes {
		t.Run(name, func(t *testing.T) {
			file := strings.ReplaceAll(shape, "@", articleJSON)
			corpus, _ := read(t, ScanJSON, file)
			corpustest.Equal(t, len(corpus), 2)
			corpustest.Equal(t, corpus[1].Entities, article().Entities)
			for _, saved := range corpustest.SavedForms(file) {
				corpustest.Equal(t, IsJSON([]byte(saved[:min(len(saved), 451)])), true)
			}
		})
	}
}

func TestJSONLIsNotBioC(t *testing.T) {
	own := `{"id":"1","text":"tos","infons":{},"passages":[{"offset":0}],"source":"a","key":"b","documents":[{"passages":[]}],"PubTator3":[]}`
	for end := range len(own) + 1 {
		corpustest.Equal(t, IsJSON([]byte(own[:end])), false)
	}
	for _, file := range []string{`{"passages":[{"offset":0}],"text":"tos"}`, `{"meta":{"passages":[{"offset":0}]}}`, `[{"data":{"text":"a"}}]`, `7`} {
		corpustest.Equal(t, IsJSON([]byte(file)), false)
	}
}

const pubTator3 = `{"PubTator3": [{"_id": "7|None", "id": 7, "infons": {}, "label": [1, 2], "passages": [{"offset": 0, "text": "p53", "page": 3,
"annotations": [{"id": "0", "score": 0.5, "infons": {"identifier": "7157", "type": "Gene", "valid": true, "name": null}, "text": "p53", "locations": [{"offset": 0, "length": 3}]}]}],
"relations": [{"id": "R1", "infons": {"type": "Bind", "role1": {"identifier": "7157"}}, "nodes": [], "by": "x"}]}]}`

func TestOwnKeysAreKept(t *testing.T) {
	corpus, warnings := read(t, ScanJSON, pubTator3)
	doc := corpus[0]
	corpustest.Equal(t, doc.Custom, object{"_id": []byte(`"7|None"`), "id": []byte("7"), "bioc_label": []byte("[1,2]"),
		"bioc": []byte(`{"passages":[{"length":3,"keys":{"page":3}}]}`)})
	corpustest.Equal(t, doc.Entities[0].Custom, object{"bioc_score": []byte("0.5")})
	corpustest.Equal(t, doc.Entities[0].Attrs, infons{"valid": "true", "name": ""})
	corpustest.Equal(t, doc.Extra[0].Values, []string{"role1", `{"identifier":"7157"}`, "type", "Bind"})
	corpustest.Equal(t, warnings, causes(errTypedInfon, errTypedInfon, errUnknownKeys))
}

func TestDeclaredEncoding(t *testing.T) {
	declare := func(name, text string) string {
		return `<?xml version="1.0" encoding="` + name + `"?>` + inDocument(passage(0, text))
	}
	for _, file := range []string{declare("ISO-8859-1", "m\xe1s"), declare("windows-1252", "m\xe1s"), declare("utf-16", "más"), declare("US-ASCII", "m&#225;s")} {
		corpus, _ := read(t, ScanXML, file)
		corpustest.Equal(t, corpus[0].Text, "más")
	}
	corpus, err := medspan.Collect(ScanXML(strings.NewReader(declare("ISO-8859-1", "más")), Config{Decoded: true}))
	fixture.Check(t, err)
	corpustest.Equal(t, corpus[0].Text, "más")

	for file, cause := range map[string]string{declare("US-ASCII", "más"): "nor in the encoding", declare("klingon", "a"): "unknown encoding"} {
		_, err := medspan.Collect(ScanXML(strings.NewReader(file), Config{}))
		corpustest.ErrorAt(t, err, 1, cause)
	}
}

func TestErrors(t *testing.T) {
	for _, c := range []struct {
		file  string
		line  int
		cause string
	}{
		{inDocument(passage(0, "Y tos", "\n", mention("7", "tos", 0, 3))), 2, `annotation "7": the span does not hold its quoted text: "tos" is not at offset 0`},
		{inDocument(passage(0, "Y tos.", mention("7", "tos", 3, 3))), 1, "quoted text"},
		{inDocument(passage(0, "咳嗽发热", mention("7", "发热", 0, 2))), 1, "quoted text"},
		{inDocument(passage(0, "tos", mention("7", "", 2, 9))), 1, "is not in its passage"},
		{inDocument(passage(0, "tos", mention("7", "tos", -1, 3))), 1, "not a whole number"},
		{inDocument(passage(0, "tos", `<annotation><location length="1"/></annotation>`)), 1, "offset is missing"},
		{inDocument(passage(400_000_000, "tos")), 1, "Limits.Document"},
		{inDocument(passage(2_000_000_000, "tos")), 1, "too large"},
		{inDocument(sentence(0, "tos")), 1, "no place in its <document>"},
		{inDocument("\n" + passage(0, "m\xe1s")), 2, "not valid UTF-8"},
		{inDocument(passage(0, "&#55357;&#56887;")), 1, "half of a UTF-16 pair"},
		{inDocument(passage(0, "a &Pérez b")), 1, "entity: write & as &amp;"},
		{articleXML[:400], 6, "cut short"},
		{"<html></html>", 1, "not BioC"},
		{"100|t|Title", 1, "text outside"},
		{collectionJSON[:300], 3, "cut short"},
		{"[" + articleJSON, 8, "cut short"},
		{`{"documents": [` + "\n" + `{"passages":` + "\n" + `[,]}]}`, 3, "JSON is broken"},
		{`{"documents": [` + "\n" + `{"passages":` + "\n" + `7}]}`, 2, `"passages" cannot hold a JSON number`},
		{"{\n\"passages\": [{\"text\": \"m\xe1s\"}]}", 2, "not valid UTF-8"},
		{`{"passages": [{"text": "\ud83d"}]}`, 1, "half of a UTF-16 pair"},
		{`{"text": "tos"}`, 1, `a document with "passages"`},
		{`[7]`, 1, "a JSON object"},
	} {
		_, err := medspan.Collect(scannerFor(c.file)(textio.Named(strings.NewReader(c.file), "a.bioc"), Config{}))
		corpustest.ErrorAt(t, err, c.line, c.cause)
		corpustest.Equal(t, strings.HasPrefix(err.Error(), "a.bioc:"), true)
	}
}

func TestLimits(t *testing.T) {
	defer medspan.SetLimits(medspan.SetLimits(medspan.Limits{Document: 10_000, Line: 20_000, Nesting: 1}))
	long := strings.Repeat("a", 50_000)
	for file, cause := range map[string]string{
		strings.Repeat(inDocument(passage(9000, "a")), 2):                             "blank space",
		inDocument(passage(0, long)):                                                  "Limits.Line",
		`{"passages": [{"text": "` + long + `"}]}`:                                    "Limits.Line",
		inDocument(passage(0, "a", mention("1", "a", 0, 1), mention("2", "a", 0, 1))): "Limits.Nesting",
	} {
		_, err := medspan.Collect(scannerFor(file)(strings.NewReader(file), Config{}))
		corpustest.ErrorAt(t, err, 1, cause)
	}
	// The limits are on a document, and not on the file.
	corpus, warnings := read(t, ScanJSON, `{"documents": [`+strings.Repeat(articleJSON+",", 99)+articleJSON+`], "source": "late"}`)
	corpustest.Equal(t, len(corpus), 100)
	corpustest.Equal(t, warnings, causes(errLateHeader))
	corpus, _ = read(t, ScanXML, strings.Repeat(articleXML, 100))
	corpustest.Equal(t, len(corpus), 100)
}

func TestLenientReading(t *testing.T) {
	file := inDocument(passage(0, "tos y sed", mention("1", "tos", 0, 3), "\n", mention("2", "sed", 1, 3), `<relation><node refid="2"/></relation>`)) +
		"\n" + inDocument(passage(-1, "a")) + inDocument(passage(0, "b"))
	var lines []int
	corpus, err := medspan.Collect(ScanXML(strings.NewReader(file), Config{Skip: corpustest.SkippedLines(t, &lines)}))
	fixture.Check(t, err)
	corpustest.Equal(t, []any{len(corpus), bracketed(corpus[0]), len(corpus[0].Extra), corpus[1].Text, lines}, []any{2, "[tos] y sed", 0, "b", []int{2, 3}})

	file, lines = `{"passages": 1}`+"\n"+`{"passages": [{"text": "a", "annotations": [{"locations": 1}]}]}`, nil
	corpus, err = medspan.Collect(ScanJSON(strings.NewReader(file), Config{Skip: corpustest.SkippedLines(t, &lines)}))
	fixture.Check(t, err)
	corpustest.Equal(t, []any{len(corpus), corpus[0].Text, lines}, []any{1, "a", []int{1, 2}})
}

func TestDocumentsComeBeforeTheFileEnds(t *testing.T) {
	for _, start := range []string{strings.TrimSuffix(articleXML, "</collection>\n"), strings.TrimSuffix(collectionJSON, "]}")} {
		r := io.MultiReader(strings.NewReader(start), iotest.ErrReader(io.ErrClosedPipe))
		var errs []error
		for _, err := range scannerFor(start)(r, Config{}) {
			errs = append(errs, err)
		}
		if len(errs) != 2 || errs[0] != nil || !errors.Is(errs[1], io.ErrClosedPipe) {
			t.Errorf("got %v, want a document and then the reader's error", errs)
		}
		for _, err := range scannerFor(start)(strings.NewReader(start), Config{}) {
			fixture.Check(t, err)
			break // yielding again would panic
		}
	}
}
