package pubtator

import (
	"fmt"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
)

const sample = `100|t|β-blockers a|t|b.
100|a|Renal and hepatic failure
100	0	10	β-blockers	Chemical	
100	18	43	Renal and hepatic failure	Disease	D051437|D017093	Renal failure|hepatic failure
100	CID	D000319	D051437
100	Association	D000319	D017093	Novel

101|t|No abstract
101|a|

`

func write(t *testing.T, corpus medspan.Corpus) (string, medspan.Misfits) {
	t.Helper()
	var file strings.Builder
	misfits, err := Write(&file, corpus)
	fixture.Check(t, err)
	return file.String(), misfits
}

func TestReadAndWrite(t *testing.T) {
	first := marked.Parse("100", "[β-blockers](Chemical) a|t|b.\n[Renal and hepatic failure](Disease=D051437|D017093)")
	first.Entities[1].Attrs = map[string]string{Parts: "Renal failure|hepatic failure"}
	first.Extra = []medspan.Record{
		{Format: "pubtator", Type: "CID", Values: []string{"D000319", "D051437"}},
		{Format: "pubtator", Type: "Association", Values: []string{"D000319", "D017093", "Novel"}},
	}
	want := medspan.Corpus{first, {ID: "101", Text: "No abstract"}}

	forms := corpustest.SavedForms(sample)
	forms["no blank lines"] = strings.ReplaceAll(sample, "\n\n", "\n")
	forms["stray spaces"] = strings.NewReplacer("\tD0", "\t D0", "a|t|b.", "a|t|b.  ", "blockers\t", "blockers  \t").Replace(sample)
	for name, file := range forms {
		t.Run(name, func(t *testing.T) {
			got, err := Read(strings.NewReader(file), nil)
			fixture.Check(t, err)
			corpustest.Equal(t, got, want)
		})
	}
	written, _ := write(t, want)
	corpustest.Equal(t, written, sample)
}

func TestBadLines(t *testing.T) {
	for line, cause := range map[string]string{
		"1 0 3 tos X":           "tabs",
		"2\t0\t3\ttos\tX":       `about document "2"`,
		"|t|no ID":              "want a title",
		"1\t0\t3\ttos\t\tR05":   "no type",
		"1|a|again":             "already has an abstract",
		"1\t0\t3\ttos":          "5 to 7 fields",
		"1\tO\t3\ttos\tX\tR05":  "not whole numbers",
		"1\t1\t4\ttos\tX\tR05":  "quoted text",
		"1\t4\t99\tseca\tX\tR5": "outside",
	} {
		file := "1|t|tos\n1|a|seca\n" + line + "\n1\t4\t8\tseca\tX\n"
		_, err := Read(strings.NewReader(file), nil)
		corpustest.ErrorAt(t, err, 3, cause)

		var skipped []int
		got, err := Read(strings.NewReader(file), &ReadConfig{Skip: corpustest.SkippedLines(t, &skipped)})
		fixture.Check(t, err)
		corpustest.Equal(t, got, medspan.Corpus{marked.Parse("1", "tos\n[seca](X)")})
		corpustest.Equal(t, skipped, []int{3})
	}
	_, err := Read(strings.NewReader("1|a|seca"), nil)
	corpustest.ErrorAt(t, err, 1, "want a title")
}

func TestTransliteratedQuotes(t *testing.T) {
	read := func(text string, start, end int, quote string) (warned []int, err error) {
		file := fmt.Sprintf("1|t|%s\n1\t%d\t%d\t%s\tX\n", text, start, end, quote)
		corpus, err := Read(strings.NewReader(file), &ReadConfig{Warn: corpustest.SkippedLines(t, &warned)})
		if err == nil {
			corpustest.Equal(t, corpus[0].TextOf(corpus[0].Entities[0]), string([]rune(text)[start:end]))
		}
		return warned, err
	}
	for text, quotes := range map[string][]string{
		"TNF-α": {"TNF-a", "TNF-alpha", "TNF- ", "TNF-?", ""}, "NF‐κB": {"NF-kappaB", "NF-kB", "NF  B"}, "β": {"beta", "b"}, "ΔF508": {"DeltaF508"},
		"Sjögren’s": {"Sjogren's", "Sjoegren's", "Sj gren s"}, "Ca²⁺": {"Ca2+"}, "5 µg": {"5 microg", "5 mug", "5 ug"}, "TNF-a": {"TNF-α"},
	} {
		for _, quote := range quotes {
			warned, err := read("El "+text+" sube", 3, 3+len([]rune(text)), quote)
			fixture.Check(t, err)
			corpustest.Equal(t, warned, []int{2})
		}
	}
	warned, err := read("TNF-α", 0, 5, "TNF-α")
	fixture.Check(t, err)
	corpustest.Equal(t, warned, []int(nil))

	for _, wrong := range []struct {
		start, end int
		quote      string
	}{
		{1, 6, "TNF-a"}, {0, 4, "TNF-a"}, {0, 9, "TNF-alpha"}, {0, 5, "TNF-b"}, {0, 5, "TNF-"}, {0, 5, "TNF-alpha y"},
		{4, 5, "tos"}, {8, 10, "ab"}, {8, 10, "??"},
	} {
		_, err := read("TNF-α y 肺癌", wrong.start, wrong.end, wrong.quote)
		corpustest.ErrorAt(t, err, 2, "quoted text")
	}
}

func TestDetect(t *testing.T) {
	for start, want := range map[string]bool{
		sample: true, sample[:7]: true, "\ufeff\r\n" + sample: true, "Mi corpus\n" + sample: true,
		"": false, "Refiere tos.\nNa|K|Cl": false, "Escala:\nn|t|p\n": false,
	} {
		corpustest.Equal(t, Detect([]byte(start)), want)
	}
}

func TestWriteRefuses(t *testing.T) {
	for _, doc := range []*medspan.Document{nil, {}, {ID: "a|b"}, marked.Parse("a", "[tos]()")} {
		if _, err := Write(new(strings.Builder), medspan.Corpus{doc}); err == nil {
			t.Errorf("%+v: no error", doc)
		}
	}
}

func checkRoundTrip(t *testing.T, corpus medspan.Corpus) {
	file, misfits := write(t, corpus)
	back, err := Read(strings.NewReader(file), nil)
	fixture.Check(t, err)
	corpustest.Equal(t, len(back), len(corpus))
	discontinuous := 0
	for i, doc := range corpus {
		corpustest.Equal(t, oneLine.Replace(back[i].Text), oneLine.Replace(doc.Text))
		corpustest.Equal(t, back[i].Extra, doc.Extra)
		corpustest.Equal(t, len(back[i].Entities), len(doc.Entities))
		for n, e := range doc.Entities {
			got := back[i].Entities[n]
			corpustest.Equal(t, []any{got.Span, got.Label, got.Code()}, []any{e.Span, e.Label, e.Code()})
			discontinuous += min(1, len(e.Fragments))
		}
	}
	corpustest.Equal(t, misfits.Total(), discontinuous)
}

func TestRoundTrip(t *testing.T) { checkRoundTrip(t, corpustest.Random(1, 1000)) }

func FuzzRead(f *testing.F) {
	f.Add(sample)
	f.Add("1|t|TNF-α\n1\t0\t5\tTNF-alpha\tX\n")
	f.Fuzz(func(t *testing.T, file string) {
		if corpus, err := Read(strings.NewReader(file), &ReadConfig{Skip: func(error) {}}); err == nil {
			checkRoundTrip(t, corpus)
		}
	})
}
