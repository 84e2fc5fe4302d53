package eval_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/eval"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
)

const header = "filename|label|start_span|end_span|text\n"

// tabs lets a test write | for a tab.
func tabs(text string) string { return strings.ReplaceAll(text, "|", "\t") }

func readMentions(t *testing.T, file string, cfg *eval.TSVConfig) []medspan.Mention {
	t.Helper()
	read, err := eval.ReadMentions(strings.NewReader(tabs(file)), cfg)
	fixture.Check(t, err)
	return read
}

func writeMentions(t *testing.T, all []medspan.Mention, rules eval.Rules) string {
	t.Helper()
	var file strings.Builder
	fixture.Check(t, eval.WriteMentions(&file, all, &eval.TSVConfig{Rules: rules}))
	return file.String()
}

func TestDialectsGiveTheSameMentions(t *testing.T) {
	want := mentions(`[náusea, "leve"](S=11+22) y [tos](S)`)
	for name, file := range map[string]string{
		"quoted":     "filename|label|start_span|end_span|text|code\n1|S|0|14|\"náusea, \"\"leve\"\"\"|11+22\n1|S|17|20|tos|\n",
		"bare":       "filename|label|off0|off1|span|code\n1|S|0|14|náusea, \"leve\"|11+22\n1|S|17|20|tos\n",
		"reordered":  "code|text|span_end|span_ini|label|filename\n11+22|náusea, \"leve\"|14|0|S|1\n|tos|20|17|S|1\n",
		"data frame": ",filename,label,start,end,text,code\n0,1,S,0.0,14.0,\"náusea, \"\"leve\"\"\",11+22\n1,1,S,17.0,20.0,tos,\n",
		"typed":      "Run 3, final;;\n\n Filename ; LABEL ; Start span ; End span ; Text ; Code\n1 ; S ; 0 ; 14 ; náusea, \"leve\" ; 11+22\n;;;;;\n1 ; S ; 17 ; 20 ; tos ;\n",
	} {
		for form, saved := range corpustest.SavedForms(tabs(file)) {
			t.Run(name+"/"+form, func(t *testing.T) {
				got, err := eval.ReadMentions(strings.NewReader(saved), nil)
				fixture.Check(t, err)
				corpustest.Equal(t, got, want)
			})
		}
	}
}

func TestSpanLengthSettlesQuotes(t *testing.T) {
	const file = header + "1|S|0|5|\"flexo\"\n1|S|0|7|\"flexo\"\n"
	for rules, want := range map[eval.Rules][]string{
		eval.DefaultRules:   {`flexo`, `"flexo"`},
		eval.SympTEMIST:     {`"flexo"`, `"flexo"`},
		eval.MultiCardioNER: {`flexo`, `flexo`},
	} {
		got := readMentions(t, file, &eval.TSVConfig{Rules: rules})
		corpustest.Equal(t, []string{got[0].Text, got[1].Text}, want)
	}
}

func TestOtherColumnsAreKept(t *testing.T) {
	read := readMentions(t, "filename|ann_id|label|start_span|end_span|text\n1|T7|S|0|3|tos\n", nil)
	corpustest.Equal(t, writeMentions(t, read, eval.DefaultRules), tabs("filename|label|start_span|end_span|text|ann_id\n1|S|0|3|tos|T7\n"))
}

func TestBadRows(t *testing.T) {
	for row, cause := range map[string]string{
		"1|S|x|3|tos":           `start_span "x" is not an offset`,
		"1|S|0|1.000|tos":       `end_span "1.000" is not an offset`,
		"1|S|-1|3|tos":          "not an offset",
		"1||0|3|tos":            "label is empty",
		"1|S|0|3":               "ends after 4 of the header's 6 columns",
		"1|S|0|3|tos||seca":     "7 cells and the header 6",
		"1|S|0|9|tos a|0 3;5 6": "fragments must",
	} {
		file := tabs("filename|label|start_span|end_span|text|fragments\n\n" + row + "\n1|S|0|3|tos\n")
		_, err := eval.ReadMentions(strings.NewReader(file), nil)
		corpustest.ErrorAt(t, err, 3, cause)

		var skipped []int
		corpustest.Equal(t, readMentions(t, file, &eval.TSVConfig{Skip: corpustest.SkippedLines(t, &skipped)}), mentions("[tos](S)"))
		corpustest.Equal(t, skipped, []int{3})
	}
}

func TestStrayQuotesSwallowNoRow(t *testing.T) {
	const file = header + "1|S|0|4|\"tos\n1|S|5|10|seca\"\n"
	corpustest.Equal(t, readMentions(t, file, nil), mentions(`["tos](S) [seca"](S)`))
	_, err := eval.ReadMentions(strings.NewReader(strings.ReplaceAll(file, "|", ",")), nil)
	corpustest.ErrorAt(t, err, 2, "is a quote unclosed?")
}

func TestWriteDialects(t *testing.T) {
	all := mentions("[dolor\n\"torácico\"](S=R07)")
	all[0].Attrs = map[string]string{"Negated": "", "Code": "x"}
	for rules, want := range map[eval.Rules]string{
		eval.DefaultRules:   "|code|attr_Code|Negated\n1|S|0|16|\"dolor \"\"torácico\"\"\"|R07|x|true\n",
		eval.MultiCardioNER: "|code\n1|S|0|16|\"dolor \"\"torácico\"\"\"|R07\n",
		eval.SympTEMIST:     "|code\n1|S|0|16|dolor \"torácico\"|R07\n",
	} {
		corpustest.Equal(t, writeMentions(t, all, rules), tabs(strings.TrimSpace(header)+want))
	}
	corpustest.Equal(t, writeMentions(t, nil, eval.DefaultRules), tabs(header))

	var file strings.Builder
	wantError(t, eval.WriteMentions(&file, all, &eval.TSVConfig{Rules: eval.CANTEMIST}), "reads brat")
	wantError(t, eval.WriteMentions(&file, []medspan.Mention{{Label: "S"}}, nil), `document ""`)
	corpustest.Equal(t, file.String(), "")
}

func TestReadCorpusFindsSpans(t *testing.T) {
	for _, c := range []struct{ id, row, want string }{
		{"nota", "nota|S|9|12|tos", "náusea y [tos](S)"},
		{"nota", "nota|S|6|12|Fiebre", "Tos.\r\n[Fiebre](S)"},
		{"nota", "nota|S|5|11|Fiebre", "Tos.\r\n[Fiebre](S)"},
		{"nota", "nota|S|3|6|tos", "😷 [tos](S)"},
		{"nota", "nota|S|0|14|dolor torácico", "[dolor\ntorácico](S)"},
		{"train/nota", "nota.txt|S|0|3|tos", "[tos](S)"},
		{"nin\u0303o", "niño|S|0|3|tos", "[tos](S)"},
	} {
		texts := medspan.Corpus{marked.Parse(c.id, strings.ReplaceAll(c.want, "(S)", "(OLD)"))}
		got, err := eval.ReadCorpus(strings.NewReader(tabs(header+c.row)), texts, nil)
		fixture.Check(t, err)
		corpustest.Equal(t, marked.Format(got[0]), c.want)
		corpustest.Equal(t, texts[0].Entities[0].Label, "OLD")
	}
}

func TestReadCorpusReportsRowsThatDoNotFit(t *testing.T) {
	texts := medspan.Corpus{{ID: "1", Text: "tos seca"}, {ID: "a/2"}, {ID: "b/2"}}
	file := tabs(header + "1|S|1|4|tos\n1|S|4|8|seca\n1|S|7|2|x\n9|S|0|3|tos\n2|S|0|3|tos\n1|S|0|3|tos\n")
	_, err := eval.ReadCorpus(strings.NewReader(file), texts, nil)
	corpustest.ErrorAt(t, err, 2, `"tos" is not at 1-4`)
	if !errors.Is(err, medspan.ErrTextMismatch) {
		t.Errorf("%v does not wrap ErrTextMismatch", err)
	}

	var skipped []error
	got, err := eval.ReadCorpus(strings.NewReader(file), texts, &eval.TSVConfig{Skip: func(err error) { skipped = append(skipped, err) }})
	fixture.Check(t, err)
	corpustest.Equal(t, got[0], marked.Parse("1", "[tos](S) [seca](S)"))
	corpustest.Equal(t, len(skipped), 4)
	corpustest.ErrorAt(t, skipped[1], 4, "invalid span")
	corpustest.ErrorAt(t, skipped[2], 5, "no text has this name")
	corpustest.ErrorAt(t, skipped[3], 6, `fits both "a/2" and "b/2"`)
}

func TestRandomCorporaRoundTrip(t *testing.T) {
	places := func(c medspan.Corpus) (all []medspan.Mention) {
		for _, m := range c.Mentions() {
			m.Links, m.Attrs = []medspan.Link{{Code: m.Code()}}, nil
			all = append(all, m)
		}
		return all
	}
	for seed := range uint64(100) {
		want := corpustest.Random(seed, 5)
		file := writeMentions(t, want.Mentions(), eval.DefaultRules)
		got, err := eval.ReadCorpus(strings.NewReader(file), want, nil)
		fixture.Check(t, err)
		corpustest.Equal(t, places(got), places(want))
	}
}

func FuzzReadMentions(f *testing.F) {
	f.Add(tabs(header + "1|S|0|3|tos\n1|S|0|5|\"tos\"\n"))
	f.Add("title\r\nfile;type;start;end;span;code;fragments;x\r\n1;S;0;8;\"t\"\"\r\ns\";1;\"0 1;4 8\";y")
	f.Fuzz(func(t *testing.T, file string) {
		lenient := &eval.TSVConfig{Skip: func(error) {}}
		if joined, err := eval.ReadCorpus(strings.NewReader(file), corpus("tos\r\nñ 😷"), lenient); err == nil {
			fixture.Check(t, joined[0].Validate())
		}
		for _, cfg := range []*eval.TSVConfig{named(byNumbers + ",code=6"), named(byNumbers + ",header=yes")} {
			var copied strings.Builder
			if eval.AddCodes(&copied, strings.NewReader(file), cfg, func([]medspan.Mention) error { return nil }) == nil && copied.Len() == 0 {
				t.Error("the copy has no header")
			}
		}
		read, err := eval.ReadMentions(strings.NewReader(file), lenient)
		var written strings.Builder
		if err != nil || eval.WriteMentions(&written, read, nil) != nil {
			return
		}
		again, err := eval.ReadMentions(strings.NewReader(written.String()), nil)
		fixture.Check(t, err)
		corpustest.Equal(t, len(again), len(read))
		if len(read) > 0 {
			corpustest.Equal(t, ner(t, read, again, nil).F1, 1.0)
		}
	})
}
