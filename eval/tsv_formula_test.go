package eval_test

import (
	"encoding/csv"
	"io"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/eval"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

// addCodes gives every row the code =C.
func addCodes(t *testing.T, file string, cfg *eval.TSVConfig) string {
	t.Helper()
	var out strings.Builder
	fixture.Check(t, eval.AddCodes(&out, strings.NewReader(tabs(file)), cfg, func(rows []medspan.Mention) error {
		for i := range rows {
			rows[i].Links = []medspan.Link{{Code: "=C"}}
		}
		return nil
	}))
	return out.String()
}

var formula, negative = regexp.MustCompile(`^[\s"]*[-=+@\t\r]`), regexp.MustCompile(`^-\d+([.,]\d+)?$`)

func checkNoFormula(t *testing.T, file string, comma bool) {
	t.Helper()
	reader := csv.NewReader(strings.NewReader(file))
	if !comma {
		reader.Comma = '\t'
	}
	rows, err := reader.ReadAll()
	fixture.Check(t, err)
	for _, row := range rows {
		for _, cell := range row {
			if formula.MatchString(cell) && !negative.MatchString(cell) {
				t.Fatalf("a spreadsheet would run %q", cell)
			}
		}
	}
}

func TestCellsNeverRunAndReadBack(t *testing.T) {
	for seed := range uint64(400) {
		random, comma := rand.New(rand.NewPCG(seed, 0)), seed%2 == 0
		pieces := []string{"=", "+", "-", "@", "'", "'", `"`, " ", ",", ";", "1", "ñ"}
		draw := func(pieces []string) (text string) {
			for range 1 + random.IntN(4) {
				text += pieces[random.IntN(len(pieces))]
			}
			return text
		}
		name := func() string { return strings.TrimSpace(draw(pieces) + pieces[random.IntN(5)]) }
		want := make([]medspan.Mention, 3)
		for i := range want {
			text := draw(pieces)
			if comma {
				text = draw(append(pieces, "\t", "\r", "\n"))
			}
			want[i] = medspan.Mention{Document: name(), Label: name(), End: utf8.RuneCountInString(text), Text: text}
			want[i].Links, want[i].Attrs = []medspan.Link{{Code: name()}}, map[string]string{name(): name()}
		}
		var written strings.Builder
		fixture.Check(t, eval.WriteMentions(&written, want, &eval.TSVConfig{Comma: comma}))
		file := written.String()
		checkNoFormula(t, file, comma)
		corpustest.Equal(t, readMentions(t, file, nil), want)

		for i := range want {
			want[i].Links[0].Code = "=C"
		}
		for _, comma := range []bool{comma, true} {
			file = addCodes(t, file, &eval.TSVConfig{Comma: comma})
			checkNoFormula(t, file, comma)
			corpustest.Equal(t, readMentions(t, file, nil), want)
		}
	}
}

func TestOnlyAScorersDialectIsVerbatim(t *testing.T) {
	all := mentions("[=1+1](S=-1)")
	for rules, want := range map[eval.Rules]string{
		eval.DefaultRules: `"'=1+1"`, eval.NCBI: `"'=1+1"`, eval.SympTEMIST: "=1+1", eval.MultiCardioNER: "=1+1",
	} {
		corpustest.Equal(t, writeMentions(t, all, rules), tabs(strings.TrimSpace(header)+"|code\n1|S|0|4|"+want+"|-1\n"))
		corpustest.Equal(t, readMentions(t, writeMentions(t, all, eval.DefaultRules), &eval.TSVConfig{Rules: rules}), all)
	}
	commas := &eval.TSVConfig{Rules: eval.SympTEMIST, Comma: true}
	wantError(t, eval.WriteMentions(io.Discard, all, commas), "tabs, not commas")
	wantError(t, eval.AddCodes(io.Discard, strings.NewReader(tabs(header)), commas, nil), "tabs, not commas")
}

func TestOthersApostrophesStay(t *testing.T) {
	got := readMentions(t, "note|"+header+"'=x|'-1a|S|0|3|'=1\n|1|S|0|4|\"'=\"\"a\"\n|1|S|0|2|'=1\n", nil)
	corpustest.Equal(t, []string{got[0].Attrs["note"], got[0].Document, got[0].Text, got[1].Text}, []string{"'=x", "'-1a", "'=1", `'="a`})
	corpustest.Equal(t, got[2].Text, "=1") // escaped, and then saved by a spreadsheet
}

func TestAddCodesEscapesOnce(t *testing.T) {
	const file = "@a|b|" + header + "=1|'=2|1|S|0|4|\"=3\"\n"
	want := tabs(`"'@a"|b|filename|label|start_span|end_span|text|code` + "\n" + `"'=1"|'=2|1|S|0|4|"'""=3"""|"'=C"` + "\n")
	corpustest.Equal(t, addCodes(t, file, nil), want)
	corpustest.Equal(t, addCodes(t, want, nil), want)
	corpustest.Equal(t, addCodes(t, file, &eval.TSVConfig{Rules: eval.SympTEMIST}), tabs("@a|b|"+strings.TrimSpace(header)+"|code\n=1|'=2|1|S|0|4|\"=3\"|=C\n"))
}

func TestAttributesKeepDistinctHeadings(t *testing.T) {
	all := mentions("[tos](S)")
	all[0].Attrs = map[string]string{"": "a", "attr_code": "b", "code": "c"}
	got := readMentions(t, writeMentions(t, all, eval.DefaultRules), nil)
	corpustest.Equal(t, got[0].Attrs, map[string]string{"attr_": "a", "attr_code": "b", "attr_attr_code": "c"})
}
