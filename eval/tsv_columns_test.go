package eval_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/eval"
	"github.com/medspan/medspan/internal/testkit/corpustest"
)

const (
	coughRow  = "1|S|0|3|tos\n"
	byNumbers = "filename=1,label=2,start=3,end=4,text=5"
)

// named takes the columns as the flag does.
func named(columns string) *eval.TSVConfig {
	cfg := &eval.TSVConfig{Columns: map[string]string{}}
	for pair := range strings.FieldsFuncSeq(columns, func(r rune) bool { return r == ',' }) {
		role, column, _ := strings.Cut(pair, "=")
		cfg.Columns[role] = column
	}
	return cfg
}

func TestNamedColumns(t *testing.T) {
	for _, c := range [][2]string{
		{coughRow, byNumbers},
		{header + coughRow, byNumbers},
		{"Título\nnota|tipo|de|a|texto\n" + coughRow, byNumbers + ",header=yes"},
		{"Título\nnota|label|start|end|Menção\n" + coughRow, "document=nota,text=mencao"},
		{"file|label|start|end|\n" + coughRow, "text=5"},
		{"Exported|2024|1|5|ok\n" + header + coughRow, "header=2"},
		{"Run 3|2024\nExported by|Ana|on|5 May\n" + header + coughRow, ""},
	} {
		corpustest.Equal(t, readMentions(t, c[0], named(c[1])), mentions("[tos](S)"))
	}
	corpustest.Equal(t, readMentions(t, "1|S|0|3|tos|T7", named(byNumbers))[0].Attrs, map[string]string{"column_6": "T7"})
}

func TestNothingIsDroppedInSilence(t *testing.T) {
	for _, c := range []struct {
		file, columns string
		line          int
		cause         string
		namingMends   bool
	}{
		{strings.Repeat(coughRow, 30) + header + coughRow + coughRow, "", 1, "above the header on line 31", true},
		{"Title\n" + coughRow + header + coughRow, "", 2, "above the header", true},
		{"1,T1,x,S,0,3,tos\n" + header + coughRow, "", 1, "above the header", true},
		{strings.Repeat(coughRow, 100_000) + header, "", 1, "no header", true},
		{strings.Repeat(coughRow, 100_000) + header, byNumbers, 100_001, "looks like a header", true},
		{"nota|tipo|de|a|texto\n" + coughRow, byNumbers, 1, "header=yes", true},
		{coughRow, "filename=1,label=2,start=3,end=4,text=9", 1, "column 9 is named", true},
		{header + coughRow, "code=icd", 1, "no column icd", true},
		{"file|label||start|end|text\n1|S|x|0|3|tos", "", 2, "column 3 is filled", true},
		{"|" + header + "x|" + coughRow, "", 2, "column 1 is filled", true},
		{"text|" + header + "x|" + coughRow, "", 1, "twice", true},
		{"note|note|" + header + "x|y|" + coughRow, "", 1, `"note" twice`, false},
		{header + coughRow + "label|file|start|end|text\nS|1|0|3|tos", "", 3, "differs from the one on line 1", false},
		{"file,label,start,end,text,note\n1,S,0,3,tos,\"a\n1,S,4,8,asma,2\"", "", 2, "is a quote unclosed?", false},
	} {
		_, err := eval.ReadMentions(strings.NewReader(tabs(c.file)), named(c.columns))
		corpustest.ErrorAt(t, err, c.line, c.cause)
		if errors.Is(err, medspan.ErrColumns) != c.namingMends || strings.Contains(err.Error(), "tos") {
			t.Errorf("%v: wraps ErrColumns wrongly, or quotes a row", err)
		}
	}
}

func TestAddCodesGivesATableAHeader(t *testing.T) {
	corpustest.Equal(t, addCodes(t, "1|S|0|3|tos|T7\n", named(byNumbers)), tabs("filename|label|start_span|end_span|text|column_6|code\n1|S|0|3|tos|T7|\"'=C\"\n"))
}

func TestAddCodesKeepsABadRowsCells(t *testing.T) {
	got := addCodes(t, header+"1|S|0|8|tos|seca\n", &eval.TSVConfig{Skip: func(error) {}})
	corpustest.Equal(t, got, tabs("filename|label|start_span|end_span|text|code\n1|S|0|8|tos|seca\n"))
}
