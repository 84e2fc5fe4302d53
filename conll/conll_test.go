package conll

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
)

// readMarked returns each document as its ID and its marked text.
func readMarked(t *testing.T, file string, cfg *ReadConfig) (docs []string) {
	t.Helper()
	corpus, err := Read(strings.NewReader(file), cfg)
	fixture.Check(t, err)
	for _, doc := range corpus {
		docs = append(docs, doc.ID+": "+marked.Format(doc))
	}
	return docs
}

func write(t *testing.T, corpus medspan.Corpus, cfg *WriteConfig) (string, medspan.Misfits) {
	t.Helper()
	var file strings.Builder
	misfits, err := Write(&file, corpus, cfg)
	fixture.Check(t, err)
	return file.String(), misfits
}

func TestSavedForms(t *testing.T) {
	const clean = "Náusea\tB-X\nleve\tI-X\n,\tO\n\"\tO\n\n#\tO\ntos\tB-X\n"
	forms := corpustest.SavedForms(clean)
	maps.Copy(forms, map[string]string{
		"spaces":     strings.ReplaceAll(clean, "\t", "   "),
		"header":     "Mi corpus\n\n Token \tTAG\n" + clean,
		"comments":   "# text = Vitamina B\n" + clean,
		"commas":     "word,label\nNáusea,B-X\nleve,I-X\n\",\",O\n\"\"\"\",O\n,\n#,O\ntos,B-X\n",
		"semicolons": "Náusea;B-X\nleve;I-X\n,;O\n\"\"\"\";O\n;\n#;O\ntos;B-X\n",
		"quoted":     "\"Náusea\"\t\"B-X\"\nleve\tI-X\t\n,\tO\n\"\"\"\"\tO\n\t\n#\tO\ntos\tB-X\n",
		"IOB1":       strings.ReplaceAll(clean, "B-", "I-"),
		"BILOU":      strings.NewReplacer("I-", "L-", "tos\tB", "tos\tU").Replace(clean),
	})
	for name, file := range forms {
		t.Run(name, func(t *testing.T) {
			corpustest.Equal(t, readMarked(t, file, nil), []string{`1: [Náusea leve](X) , "`, "2: # [tos](X)"})
		})
	}
}

const coNLL2003 = `-DOCSTART- -X- -X- O

Ana NNP I-NP I-PER
Luz NNP I-NP B-PER

Vino VBD I-VP I-PER
-DOCSTART- -X- -X- O
Fin NN I-NP O
`

func TestDocumentStarts(t *testing.T) {
	corpustest.Equal(t, readMarked(t, coNLL2003, nil), []string{"1: [Ana](PER) [Luz](PER)\n[Vino](PER)", "2: Fin"})
}

const shuffled = "tos\tb\t12_15\tB-X\n.\tb\t15_16\tO\n\nFiebre\ta\t2_8\tB-X\n\nNáusea\tb\t0_6\tO\n"

func TestOffsetsPlaceShuffledSentences(t *testing.T) {
	corpustest.Equal(t, readMarked(t, shuffled, nil), []string{"b: Náusea\n     [tos](X).", "a:   [Fiebre](X)"})
}

func TestBadLines(t *testing.T) {
	for _, test := range []struct{ good, bad, cause string }{
		{"tos O", "seca", "a token and a tag"},
		{"tos O", "seca SINTOMA", "not a tag"},
		{"tos O", "muy seca O", "3 columns"},
		{"tos a 0_3 O", "seca a 4-8 O", "offsets such as"},
		{"tos a 0_3 O", "año a 4_8 O", "code points"},
		{"tos a 0_3 O", "seca a 2_6 O", "another ends at 3"},
		{"tos a 0_3 O", "y a 2000000000_2000000001 O", "after the one before"},
	} {
		file := test.good + "\n\n" + test.bad
		_, err := Read(strings.NewReader(file), nil)
		corpustest.ErrorAt(t, err, 3, test.cause)

		var skipped []int
		corpustest.Equal(t, readMarked(t, file, &ReadConfig{Skip: corpustest.SkippedLines(t, &skipped)}), readMarked(t, test.good, nil))
		corpustest.Equal(t, skipped, []int{3})
	}
}

func TestSkippedSentenceGoesWholeAndKeepsItsNumber(t *testing.T) {
	corpustest.Equal(t, readMarked(t, "dolor B-X\nde\npie I-X\n\ntos O\n", &ReadConfig{Skip: func(error) {}}), []string{"2: tos"})
}

func TestSkippedSentenceOfADocumentShiftsNoOffset(t *testing.T) {
	const file = "-DOCSTART- O\n\ndolor B-X\nde\npie I-X\n\ntos B-X\n"
	corpustest.Equal(t, readMarked(t, file, &ReadConfig{Skip: func(error) {}}), []string{"1: dolor de pie\n[tos](X)"})
}

func TestWriteLayouts(t *testing.T) {
	corpus := medspan.Corpus{marked.Parse("a", "[E. Coli](X). Sí")}
	const sentences = "E\tB-X\n.\tI-X\nColi\tI-X\n.\tO\n\nSí\tO\n\n"
	for cfg, want := range map[WriteConfig]string{
		{Layout: Sentences}: sentences,
		{Layout: Documents}: "-DOCSTART-\tO\n\n" + sentences,

		{Layout: Sentences, Pretokenized: true, Scheme: "bilou"}: "E.\tB-X\nColi.\tL-X\nSí\tO\n\n",
	} {
		got, _ := write(t, corpus, &cfg)
		corpustest.Equal(t, got, want)
	}
}

func TestDiscontinuousMentionIsFilledAndCounted(t *testing.T) {
	doc := marked.Parse("a", "[dolor de pie y mano](X)")
	doc.Entities[0].Fragments = []medspan.Span{{Start: 0, End: 8}, {Start: 15, End: 19}}
	file, misfits := write(t, medspan.Corpus{doc}, nil)
	corpustest.Equal(t, readMarked(t, file, nil), []string{"a: [dolor de pie y mano](X)"})
	corpustest.Equal(t, misfits, medspan.Misfits{Mentions: 1, Discontinuous: 1})
}

func TestWriteRefuses(t *testing.T) {
	for name, corpus := range map[string]medspan.Corpus{
		"no ID":            {{Text: "tos"}},
		"one ID twice":     {{ID: "a"}, {ID: "a"}},
		"a tab in a label": {marked.Parse("a", "[tos](X\tY)")},
		"nil":              {nil},
	} {
		if _, err := Write(new(strings.Builder), corpus, nil); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

// Every mention that is not counted as lost comes back at its offsets.
func TestRoundTrip(t *testing.T) {
	corpus := corpustest.Random(1, 400)
	for _, scheme := range []string{"IOB1", "IOB2", "IOBES", "BILOU"} {
		for _, doc := range corpus {
			file, misfits := write(t, medspan.Corpus{doc}, &WriteConfig{Scheme: scheme})
			back, err := Read(strings.NewReader(file), nil)
			fixture.Check(t, err)
			corpustest.Equal(t, strings.Fields(back[0].Text), strings.Fields(doc.Text))

			gold, exact := medspan.Corpus{doc}.Mentions(), 0
			for _, m := range back.Mentions() {
				if slices.ContainsFunc(gold, func(g medspan.Mention) bool {
					return g.Start == m.Start && g.End == m.End && g.Label == m.Label && g.Fragments == nil
				}) {
					exact++
				}
			}
			corpustest.Equal(t, exact, len(gold)-misfits.Total())
			corpustest.Equal(t, len(back[0].Entities), exact+misfits.Discontinuous+misfits.Misaligned)
		}
	}
}

// A long document is written in parts, which must not show.
func TestALongDocumentIsWrittenAsItsParagraphsAre(t *testing.T) {
	const paragraph = "Sin [tos](S) [seca](S) ni [fiebre. Alta](S) o [dolor de [pie](A)](S) ayer.\n\n"
	for _, scheme := range []string{"IOB1", "BILOU"} {
		cfg := &WriteConfig{Layout: Sentences, Scheme: scheme}
		one, _ := write(t, medspan.Corpus{marked.Parse("a", paragraph)}, cfg)
		all, misfits := write(t, medspan.Corpus{marked.Parse("a", strings.Repeat(paragraph, partSize))}, cfg)
		corpustest.Equal(t, all == strings.Repeat(one, partSize), true)
		corpustest.Equal(t, misfits, medspan.Misfits{Mentions: 5 * partSize, Nested: partSize})
	}
}

func FuzzRead(f *testing.F) {
	for _, file := range append([]string{coNLL2003, shuffled, "token,tag|\",\",S-X", "a O||# doc_id = 1|b B-X y||# newdoc|c O"}, numberedFiles...) {
		f.Add(lines(file))
	}
	f.Fuzz(func(t *testing.T, file string) {
		Detect([]byte(file))
		cfg := &ReadConfig{Skip: func(error) {}}
		corpus, err := Read(strings.NewReader(file), cfg)
		piped, pipedErr := Read(io.MultiReader(strings.NewReader(file)), cfg)
		corpustest.Equal(t, fmt.Sprint(pipedErr), fmt.Sprint(err))
		if err != nil {
			return
		}
		corpustest.Equal(t, piped, corpus)
		_, misfits := write(t, corpus, &WriteConfig{Layout: Documents})
		corpustest.Equal(t, misfits.Mentions, len(corpus.Mentions()))
	})
}

func TestScanHoldsOnlyUnfinishedDocuments(t *testing.T) {
	var rows strings.Builder
	rows.WriteString("tos\tlate\t4_7\tB-S\n\nSin\tsecond\t0_3\tO\n\nCon\tlate\t0_3\tO\n\n")
	for i := range 5000 {
		fmt.Fprintf(&rows, "tos\t%d\t0_3\tB-S\n\n", i)
	}
	file := strings.NewReader(rows.String())
	var streamed medspan.Corpus
	for doc, err := range Scan(file, nil) {
		fixture.Check(t, err)
		streamed = append(streamed, doc)
		if doc.ID == "100" && file.Len() < rows.Len()/2 {
			t.Errorf("document 100 comes with only %d of %d bytes left", file.Len(), rows.Len())
		}
	}
	piped, err := Read(io.MultiReader(strings.NewReader(rows.String())), nil)
	fixture.Check(t, err)
	corpustest.Equal(t, streamed, piped)
	corpustest.Equal(t, marked.Format(streamed[0]), "Con\n[tos](S)")
}

func BenchmarkRead(b *testing.B) {
	file := strings.Repeat(strings.Repeat("Refiere O\ndolor B-X\ntorácico I-X\n", 8)+"\n", 4000)
	b.SetBytes(int64(len(file)))
	for b.Loop() {
		_, err := Read(strings.NewReader(file), nil)
		fixture.Check(b, err)
	}
}
