package table_test

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/medspan/medspan/internal/files/table"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

var (
	code = table.Column{Names: []string{"code"}}
	term = table.Column{Names: []string{"term", "name"}}
	note = table.Column{Names: []string{"note"}, Optional: true}
)

func parse(t *testing.T, text string) *table.Table {
	t.Helper()
	schema, err := table.NewSchema(nil, code, term, note)
	fixture.Check(t, err)
	parsed, err := schema.Read(strings.NewReader(text))
	fixture.Check(t, err)
	return parsed
}

// rows writes each row as "line: cell|cell".
func rows(t *testing.T, parsed *table.Table) (all []string) {
	for row, err := range parsed.Rows() {
		fixture.Check(t, err)
		all = append(all, fmt.Sprint(row.Line, ": ", strings.Join(row.Cells(), "|")))
	}
	return all
}

func TestRows(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       []string
	}{
		{"tabs", "code\tterm\nA\ttos, seca; leve\n", []string{"2: A|tos, seca; leve"}},
		{"commas", "code,term\nA, \"tos, seca\" \n", []string{"2: A|tos, seca"}},
		{"semicolons", "\"code\";\"term\"\nA;tos, seca\n", []string{"2: A|tos, seca"}},
		{"title and blank rows", "Terms, by code\n\ncode;term\n;\nA;tos\n;\n", []string{"5: A|tos"}},
		{"joined files", "code,term\nA,tos\n\ufeffcode,term\nB,asma", []string{"2: A|tos", "4: B|asma"}},
		{"line break in quotes", "code,term\r\nA,\"tos\r\nseca\"\r\nB,asma", []string{"2: A|tos\r\nseca", "4: B|asma"}},
		{"doubled quotes", "code\tterm\nA\t\"\"\"flexo\"\" de rodilla\"", []string{`2: A|"flexo" de rodilla`}},
		{"bare quotes", "code\tterm\nA\t\"flexo\" de rodilla\nB\tductal \"in situ\"", []string{`2: A|"flexo" de rodilla`, `3: B|ductal "in situ"`}},
		{"unbalanced quotes", "code\tterm\nA\t\"efecto\nB\tmasa\"\nC\t\"", []string{`2: A|"efecto`, `3: B|masa"`, `4: C|"`}},

		{"no header, tabs", "A\ttos, seca\ttusis\t\nB\nC, D\tasma\n", []string{"1: A|tos, seca|tusis", "2: B", "3: C, D|asma"}},
		{"no header, semicolons", "A;tos, seca, leve\n\"B,C\";asma\n", []string{"1: A|tos, seca, leve", "2: B,C|asma"}},
		{"no header, commas", "A,tos; seca\n", []string{"1: A|tos; seca"}},
		{"empty", "", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			parsed := parse(t, c.text)
			corpustest.Equal(t, rows(t, parsed), c.want)
			corpustest.Equal(t, parsed.Header != nil, strings.Contains(c.text, "term"))
		})
	}
}

func TestColumnsByName(t *testing.T) {
	for form, file := range corpustest.SavedForms("Name\t TERM \tCode\nx\tnáusea\tR11\n") {
		t.Run(form, func(t *testing.T) {
			read := parse(t, file)
			var got []string
			for row, err := range read.Rows() {
				fixture.Check(t, err)
				got = append(got, row.Cell(read.Index(0)), row.Cell(read.Index(1)), row.Cell(read.Index(2)))
			}
			corpustest.Equal(t, got, []string{"R11", "náusea", ""})
		})
	}
}

func TestBadHeaders(t *testing.T) {
	for _, c := range []struct {
		text  string
		line  int
		cause string
	}{
		{" \n", 0, "empty"},
		{"A\ttos\n", 1, "must name the columns code, term"},
		{"code\tlabel\n", 1, `no column term, only ["code" "label"]`},
		{"Patient\nname,Ana Gil\n", 2, "no column code: name the columns"},
		{"\ncode,term,Code\n", 2, "column code twice"},
	} {
		corpustest.ErrorAt(t, parse(t, c.text).Check(), c.line, c.cause)
	}
}

func TestReadsWhatEncodingCSVWrites(t *testing.T) {
	pieces := []string{"a", "ñ", `"`, ",", ";", " ", "\n"}
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		want := make([][]string, 4)
		for i := range want {
			want[i] = []string{"A", ""}
			for range random.IntN(6) {
				want[i][1] += pieces[random.IntN(len(pieces))]
			}
		}
		var file strings.Builder
		writer := csv.NewWriter(&file)
		writer.Comma = rune("\t,;"[seed%3])
		fixture.Check(t, writer.WriteAll(append([][]string{{"code", "term"}}, want...)))

		var got [][]string
		for row, err := range parse(t, file.String()).Rows() {
			fixture.Check(t, err)
			got = append(got, []string{row.Untrimmed(0), row.Untrimmed(1)})
		}
		corpustest.Equal(t, got, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("code\tterm\r\nA\t\"a\"\"\nb\"\n")
	f.Add("A; \"b\" ;\"\rc")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
			return
		}
		last := 0
		for row, err := range parse(t, text).Rows() {
			fixture.Check(t, err)
			if row.Line <= last || len(row.Cells()) == 0 || !strings.Contains(text, row.Literal(0)) {
				t.Fatalf("after line %d came line %d with %q", last, row.Line, row.Cells())
			}
			last = row.Line
		}
	})
}
