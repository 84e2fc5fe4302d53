package terminology

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func readTerms(r io.Reader, cfg *Config) ([]medspan.Term, error) {
	t, err := Read(r, cfg)
	if err != nil {
		return nil, err
	}
	return t.Terms, nil
}

func read(t *testing.T, text string, cfg *Config) *Terminology {
	t.Helper()
	terminology, err := Read(strings.NewReader(text), cfg)
	fixture.Check(t, err)
	return terminology
}

// outline writes each concept as code<parents=references. A group is in brackets.
func outline(t *Terminology) string {
	var parts []string
	for _, c := range t.Concepts {
		part := c.Code
		if c.Group {
			part = "[" + part + "]"
		}
		if len(c.Parents) > 0 {
			part += "<" + strings.Join(c.Parents, ",")
		}
		for _, ref := range c.CrossReferences {
			part += "=" + ref.System + "/" + ref.Code
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

func summary(terms []medspan.Term) string {
	var parts []string
	for _, term := range terms {
		parts = append(parts, term.Code+"="+term.Name)
	}
	return strings.Join(parts, " ")
}

func TestListsOfNames(t *testing.T) {
	const want = `R05=Tos R05=tos, "seca" 8041/3/H=Carcinoma microcítico`
	for _, text := range []string{
		"code||name\nR05||Tos\nR05||tos, \"seca\"\n8041/3/H||Carcinoma microcítico",
		"\ufeffR05 || Tos|tos, \"seca\"\r\n||\r\n8041/3/H||Carcinoma microcítico\r\n",
		"R05\tTos\nR05\ttos, \"seca\"\n8041/3/H\tCarcinoma microcítico\t\n",
		"code\tlanguage\tterm\tmainterm\nR05\tes\tTos\t1\nR05\tes\ttos, \"seca\"\t0\n8041/3/H\tes\tCarcinoma microcítico\t1\n",
		"Mi lista\n\n Name ,CODE\nTos,R05\n\"tos, \"\"seca\"\"\",R05\nCarcinoma microcítico,8041/3/H\n,\n",
		"code,term,mainterm\nR05,\"tos, \"\"seca\"\"\",0\nR05,Tos,1\n8041/3/H,Carcinoma microcítico,1\n",
		"R05\tes\tTos\tfinding\t1\nR05\tes\ttos, \"seca\"\tfinding\t0\n8041/3/H\tes\tCarcinoma microcítico\tdisorder\t1\n",
		"R05;Tos\nR05;tos, \"seca\"\n8041/3/H;Carcinoma microcítico\n",
	} {
		terms, err := readTerms(strings.NewReader(text), &Config{System: "ICD"})
		if err != nil || summary(terms) != want || terms[2].System != "ICD" {
			t.Errorf("%q gives %v, %v", text, terms, err)
		}
	}
}

const (
	obo = `format-version: 1.2
ontology: demo

[Term]
id: D:1 ! a comment
synonym: "\"dry\" cough" EXACT [] {source="x"}
synonym: "symptom" BROAD []
name: cough\! {source="y"} ! another

[Term]
id: D:2
name: obsolete ague
is_obsolete: true

[Typedef]
id: part_of
name: part of
`
	umls = `C0000001|ENG|S|L1|PF|S1|Y|A1||||MSH|ET|D1|Coughs|0|N||
C0000001|ENG|P|L2|PF|S2|Y|A2||||MSH|MH|D1|Cough|0|N|256|
C0000001|SPA|P|L3|PF|S3|Y|A3||||MSHSPA|MH|D1|Tos|3|N||
C0000001|FRE|P|L4|PF|S4|Y|A4||||MSHFRE|MH|D1|Toux|3|N||
C0000002|ENG|P|L5|PF|S5|Y|A5||||ICD10|PT|R5|Fever|3|N||
C0000002|ENG|S|L6|PF|S6|Y|A6||||ICD10|OP|R5|Ague|3|O||
`
	rf2 = "id\teffectiveTime\tactive\tmoduleId\tconceptId\tlanguageCode\ttypeId\tterm\tcaseSignificanceId\n" +
		"1\t20200101\t1\t0\t100\ten\t900000000000013009\t\"Dry\" cough\t0\n" +
		"2\t20200101\t1\t0\t100\ten\t900000000000003001\tCough (finding)\t0\n" +
		"3\t20240101\t0\t0\t100\ten\t900000000000013009\tTussis\t0\n" +
		"3\t20200101\t1\t0\t100\ten\t900000000000013009\tTussis\t0\n" +
		"4\t20200101\t1\t0\t100\tes\t900000000000003001\ttos (hallazgo)\t0\n" +
		"5\t20200101\t1\t0\t100\ten\t900000000000550004\tA sudden breath\t0\n" +
		"6\t20200101\t0\t0\t200\ten\t900000000000013009\tAgue\t0\n"
)

func TestRealTerminologyForms(t *testing.T) {
	for _, c := range []struct {
		text         string
		cfg          Config
		system, want string
	}{
		{obo, Config{}, "DEMO", `D:1=cough! D:1="dry" cough`},
		{umls, Config{}, "UMLS", "C0000001=Cough C0000001=Coughs C0000001=Tos C0000001=Toux C0000002=Fever"},
		{umls, Config{Languages: []string{"fr", "spa"}}, "UMLS", "C0000001=Toux C0000001=Tos"},
		{umls, Config{Sources: []string{"icd10"}, System: "mine"}, "mine", "C0000002=Fever"},
		{rf2, Config{}, "SNOMED CT", `100=Cough 100="Dry" cough 100=tos`},
		{rf2, Config{Languages: []string{"es-MX"}}, "SNOMED CT", "100=tos"},
		{"code,language,term\nA,en,cough\nA,es,tos\n", Config{Languages: []string{"SPA"}}, "", "A=tos"},
	} {
		for _, text := range []string{c.text, "\ufeff" + strings.ReplaceAll(c.text, "\n", "\r\n")} {
			if terms := read(t, text, &c.cfg).Terms; summary(terms) != c.want || terms[0].System != c.system {
				t.Errorf("%.30q with %+v gives %v, want %s", text, c.cfg, terms, c.want)
			}
		}
	}
	if _, err := readTerms(strings.NewReader(umls), &Config{Languages: []string{"de"}}); err == nil || !strings.Contains(err.Error(), "[de]") {
		t.Errorf("no row in the language: %v", err)
	}
}

func TestBadRowsHaveTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"R05||Tos\nR50|Fiebre\n":                        "2: the line is not code||name",
		"R05||Tos\n\n||Fiebre\n":                        "3: the row has no code",
		"R05\tTos\nR50\n":                               "2: the code R50 has no name",
		"dolor torácico\tR07\n":                         "1: the code has a space in it",
		"R05\tTos\tfinding\n":                           "1: the row has 3 cells, not 2",
		"R05||Tos||finding\n":                           "1: the line is not code||name",
		"code,term\nR07,dolor, torácico\n":              "2: the row has 3 cells",
		"CIE10,Descripción\nR05,Tos\n":                  "1: the header has no column code",
		"code\tlabel_es\nR05\tTos\n":                    "1: the header has no column term",
		"R05||Tos\nR11||n\xe1usea\n":                    "2: text is not valid UTF-8",
		"R05||Tos\n1.63E+016||Disnea\n":                 "2: the code 1.63E+016 was turned into a number",
		"250.0,Diabetes\n49727002.0,Tos\n":              "2: the code 49727002.0 was turned into a number",
		"code;term\n1,6E+16;Disnea\n":                   "2: the code 1,6E+16 was turned into a number",
		"[Term]\nid: A\nsynonym: tos\n":                 "3: the synonym is not in quotes",
		"[Term]\nid: A\nname: tos\n\n[Term]\nname: x\n": "5: the row has no code",
		umls + "C0000003|ENG|P|\n":                      "7: the line has 3 fields",
		rf2 + "9\t20240101\t1\n":                        "9: the row is not an RF2 description",
		" \n":                                           "0: the terminology has no terms",
	} {
		_, err := readTerms(strings.NewReader(text), nil)
		if e, ok := errors.AsType[*medspan.ParseError](err); !ok || !strings.HasPrefix(fmt.Sprint(e.Line, ": ", e.Err), want) {
			t.Errorf("%q gives %v, want line %s", text, err, want)
		}
	}
}

func TestLenientReadingHandsOverBadRows(t *testing.T) {
	for _, text := range []string{"R05||Tos\nR50||\nR11||Náusea\n", "R05\tTos\nR50\nR11\tNáusea\n"} {
		var skipped []error
		terms, err := readTerms(strings.NewReader(text), &Config{Skip: func(err error) { skipped = append(skipped, err) }})
		fixture.Check(t, err)
		if summary(terms) != "R05=Tos R11=Náusea" || len(skipped) != 1 {
			t.Errorf("%q gives %v, and skips %v", text, terms, skipped)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("R05||Tos|tos\n")
	f.Add("code,term\nR05,\"Tos\"\n")
	f.Add("TOS;tos|(a|b)\nHTA;\"x\ny\"\n")
	f.Add(obo)
	f.Add(umls)
	f.Add(rf2)
	f.Add(tabular)
	f.Add(codeSystem)
	f.Add(cmsOrder)
	f.Add(omop)
	f.Fuzz(func(t *testing.T, text string) {
		for _, columns := range []map[string]string{nil, {"term": "2+3"}, {"code": "id", "header": "2"}, {"code": "2", "term": "1", "header": "yes"}} {
			if terms, err := readTerms(strings.NewReader(text), &Config{Columns: columns}); err == nil {
				for _, term := range terms {
					if term.Code == "" || strings.TrimSpace(term.Name) == "" || !utf8.ValidString(term.Name) {
						t.Errorf("the reader accepts a term that the linker refuses: %+v", term)
					}
				}
			}
		}
	})
}
