package terminology

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
)

// readNamed takes the columns as the flag does, and tries each delimiter for ¦.
func readNamed(t *testing.T, text, columns string, check func(text, terms string, err error)) {
	t.Helper()
	cfg := Config{Columns: map[string]string{}}
	for pair := range strings.FieldsFuncSeq(columns, func(r rune) bool { return r == ',' }) {
		role, column, _ := strings.Cut(pair, "=")
		cfg.Columns[role] = column
	}
	for _, delimiter := range []string{"\t", ",", ";"} {
		text := strings.ReplaceAll(text, "¦", delimiter)
		terms, err := readTerms(strings.NewReader(text), &cfg)
		check(text, summary(terms), err)
	}
}

func numberedRows(n int) string {
	var rows strings.Builder
	for i := range n {
		fmt.Fprintf(&rows, "A%d¦síntoma de tipo %[1]d\n", i)
	}
	return rows.String()
}

func TestTablesThatLoad(t *testing.T) {
	const cough = "R05=tos"
	for _, c := range []struct{ text, columns, want string }{
		{"id¦name\nR05¦tos", "", cough},
		{"id¦name¦category\nR05¦tos¦finding", "", cough},
		{"¦id¦name\n0¦R05¦tos", "", cough},
		{"id¦code¦name\n1¦R05¦tos", "", cough},
		{"code¦code_0¦description¦level\nR05¦R00¦tos¦2", "", cough},
		{"code¦term¦description\nR05¦tos¦un reflejo", "", cough},
		{"cui¦name¦name_status¦description\nR05¦tos¦P¦un reflejo", "", cough},
		{"Code¦Libellé\nR05¦tos", "", cough},
		{"Codice¦Descrizione\nR05¦tos", "", cough},
		{"CÓDIGO¦DESCRIÇÃO\nR05¦tos", "", cough},
		{"code¦term\nR05¦tos\nCode¦Term\nR05¦tos", "", cough + " " + cough},

		{"Lista de síntomas\nCIE-10, edición de 2024\nVersión¦2\nFuente:¦Ministerio\nAutor¦Ana\n\ncode¦term\nR05¦tos", "", cough},
		{strings.Repeat("Una nota larga\n", 200) + "code¦term\nR05¦tos", "", cough},
		{"v2¦final\ncode¦term\nR05¦tos", "header=2", cough},

		{"id¦icd10¦name\n1¦R05¦tos", "code=icd10", cough},
		{"id¦icd10¦name\n1¦R05¦tos", "cui=2,name=3", cough},
		{"Title\nCIE10¦Literal\nR05¦tos", "code=cie-10,term=LITERAL", cough},
		{"Title\nCIE10¦Literal\nR05¦tos", "code=1,term=2,header=yes", cough},
		{"Listado¦2024\nCIE10¦Literal\nR05¦tos", "code=1,term=2,header=2", cough},
		{"code¦short¦long\nR05¦TOS¦tos", "term=long+short", "R05=tos R05=TOS"},
		{"1¦R05¦tos¦x\n2¦R50¦fiebre¦", "code=2,term=3", "R05=tos R50=fiebre"},
		{"R05¦tos¦tusis\nR50¦fiebre", "term=2+3", "R05=tos R05=tusis R50=fiebre"},
		{"tos¦R05", "code=2", cough},
		{"R05¦tos\nid¦name", "header=no", "R05=tos id=name"},

		{"TOS¦tos\nHTA¦hipertensión", "", "TOS=tos HTA=hipertensión"},
		{"MESH:D003371¦cough", "", "MESH:D003371=cough"},
		{"ORPHA558¦Marfan\nNO_CODE¦nombre", "", "ORPHA558=Marfan NO_CODE=nombre"},
		{"SYM1¦tos\nSYM2¦asma", "", "SYM1=tos SYM2=asma"},
		{"8000/3¦Cáncer¦Cáncer\n8010/3¦Carcinoma¦Ca\n8000/3/H", "", "8000/3=Cáncer 8010/3=Carcinoma 8010/3=Ca"},

		{"A1¦\"dolor\ntorácico, agudo\"\nA2¦tos", "", "A1=dolor\ntorácico, agudo A2=tos"},
		{"C1¦\"tos|tos seca\"", "", "C1=tos C1=tos seca"},
		{"cui¦name\nC1¦tos | déficit (A|B)", "", "C1=tos C1=déficit (A|B)"},
		{"code¦term¦mainterm\nC1¦a|b¦1", "", "C1=a|b"},
		{"code¦text\nC1¦a|b", "", "C1=a|b"},
		{"C1¦tos||tusis\nC2¦asma", "", "C1=tos C1=tusis C2=asma"},
		{"code¦term\nC1¦\"'-itis\"\nC2¦'-osis", "", "C1=-itis C2='-osis"},
	} {
		readNamed(t, c.text, c.columns, func(text, terms string, err error) {
			if err != nil || terms != c.want {
				t.Errorf("%.80q with %q gives %q, %v", text, c.columns, terms, err)
			}
		})
	}
}

func TestTablesWhoseColumnsMustBeNamed(t *testing.T) {
	cases := []struct{ text, columns, cause string }{
		{numberedRows(30) + "code¦term\nB1¦tos\nB2¦asma", "", "above the header on line 31"},
		{numberedRows(1) + "code¦term\nB1¦tos", "", "above the header"},
		{numberedRows(1) + "term¦lang¦code\ntos¦es¦B1", "", "above the header"},
		{"A1\ttos\ncode,term\nB1,tos", "", "above the header"},
		{"TOS¦tos\ncode¦term\nB1¦tos", "", "above the header"},
		{numberedRows(3) + "id¦name\nB1¦tos", "", "above the header"},
		{numberedRows(50_000) + "code¦term\nB1¦tos", "", "looks like a header"},
		{numberedRows(3) + "CIE10¦Literal\nB1¦tos", "", "looks like a header"},
		{"Listado¦2024\nCIE10¦Literal\nB1¦tos", "code=1,term=2,header=yes", "header=2"},

		{"id¦icd10¦name\n1¦R05¦tos", "", `["id" "icd10"]`},
		{"id¦dx¦name\n1¦¦asma\n2¦R05¦tos", "", `"dx"`},
		{"concept_id¦concept_code¦name\n1¦R05¦tos", "", `["concept_id" "concept_code"]`},
		{"cui¦sctid¦name\nC1¦4¦tos", "", `["cui" "sctid"]`},
		{"code¦term¦\nR05¦tos¦tusis", "", "column 3 is filled"},
		{"code¦term¦term\nR05¦tos¦tusis", "", "twice"},
		{"1¦R05¦tos", "term=3", "both the code and the term"},
		{"kode¦navn\nhoste¦tør hoste", "", "could be a header"},
		{"KODE¦Bezeichnung\nHTA¦Hypertonie", "", "could be a header"},
		{"tos¦R05\nasma¦J45", "", "could be a header"},
		{"R05¦tos¦tusis", "", "3 cells, not 2"},
		{strings.ReplaceAll(numberedRows(30), "\n", "¦otro\n"), "", "3 cells, not 2"},
		{"8000/3¦Cáncer¦morfología", "", "3 cells, not 2"},

		{"code¦term\nR05¦tos", "code=icd10", `no column icd10, only ["code" "term"]`},
		{"R05¦tos", "code=icd10,term=2", "must name the columns icd10"},
		{"code¦term\nR05¦tos", "code=1,term=3", "the header has 2"},
		{"R05¦tos", "code=1,term=1", "for both"},
	}
	for _, header := range []string{
		"CIE10¦Literal", "ICD-10¦Title", "CIM10¦Intitulé", "CID10¦Doença", "ICD9CM¦Diagnosi", "SNOMED¦FSN", "Kode¦Bezeichnung",
		"CIE10_2024¦Enfermedad", "代码¦名称", "0¦1", "V1¦V2", "Column1¦Column2", "x¦y", "dx¦desc", "dx10¦name", "id¦label",
	} {
		for _, rows := range []string{"", "R05¦tos\n", "I¦Infecciones\n" + numberedRows(30)} {
			for _, columns := range []string{"", "code=1,term=2"} {
				cases = append(cases, struct{ text, columns, cause string }{header + "\n" + rows, columns, "name the columns"})
			}
		}
	}
	for _, c := range cases {
		readNamed(t, c.text, c.columns, func(text, terms string, err error) {
			if !errors.Is(err, medspan.ErrColumns) || !strings.Contains(err.Error(), c.cause) {
				t.Errorf("%.60q with %q gives %.60q, %v", text, c.columns, terms, err)
			}
		})
	}
}

func TestLenientReadingStillRefusesDoubtfulColumns(t *testing.T) {
	for _, text := range []string{
		"Mi lista\nCIE10,Literal\nR05,tos", "id,dx,name\n1,,asma\n2,R05,tos", "A1,tos\ncode,term\nB1,asma", "code,term\nA1,tos\nterm,code\nasma,B1",
	} {
		if terms, err := readTerms(strings.NewReader(text), &Config{Skip: func(error) {}}); err == nil {
			t.Errorf("%q gives %v", text, terms)
		}
	}
}

func TestStrayQuotesSwallowNoTerm(t *testing.T) {
	for _, text := range []string{
		"A1¦\"tos\nA2¦fiebre\nA3¦herida de 2\"",
		"code¦term\nA1¦\"tos\r\nA3¦herida de 2\"",
		"term¦code\n\"tos¦A1\nherida de 2\"¦A3",
		"code¦term¦note\nTOS¦tos¦\"a\nASMA¦asma¦de 2\"",
	} {
		readNamed(t, text, "", func(text, terms string, err error) {
			if strings.Contains(text, "\t") && err == nil && strings.Count(terms, "=") > 1 {
				return
			}
			if err == nil || !strings.Contains(err.Error(), "is a quote unclosed?") {
				t.Errorf("%q gives %q, %v", text, terms, err)
			}
		})
	}
}

func TestAnUnwantedColumnHidesNoPartOfAName(t *testing.T) {
	for _, text := range []string{"R07,dolor, torácico\nR05,tos", "R05,tos\nR07,dolor, torácico"} {
		_, err := readTerms(strings.NewReader(text), &Config{Columns: map[string]string{"code": "1", "term": "2"}})
		corpustest.ErrorAt(t, err, 2, "quote a name")
	}
}

func TestFormats(t *testing.T) {
	for _, c := range []struct{ format, text, want string }{
		{"", "D1,D2||tos", "D1,D2=tos"},
		{"table", "D1,D2||tos", "D1=D2 D1=tos"},
		{"pipes", "R05\ttos", "the line is not code||name"},
		{"", "CIE10||Literal\nR05||tos", "looks like a header"},
		{"OBO", obo, "D:1=cough!"},
		{"umls", umls, "C0000001=Cough"},
		{"rf2", rf2, "100=Cough"},
		{"rf2", "code\tterm\nR05\ttos", "no header of RF2"},
		{"xlsx", "R05\ttos", "table, pipes, obo, umls, rf2"},
	} {
		terms, err := readTerms(strings.NewReader(c.text), &Config{Format: c.format})
		if got := fmt.Sprint(summary(terms), err); !strings.Contains(got, c.want) {
			t.Errorf("%.30q as %q gives %s", c.text, c.format, got)
		}
	}
}

func TestBadlyNamedColumns(t *testing.T) {
	for columns, cause := range map[string]string{
		"kind=1": "the roles are code, term", "code=0": "a number from 1", "term=2+": "a number from 1", "code=1,id=2": "named twice", "header=maybe": "yes, no",
	} {
		readNamed(t, "R05¦tos", columns, func(_, _ string, err error) {
			if err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%s gives %v", columns, err)
			}
		})
	}
}

func TestOtherColumnsOfNamesAreTold(t *testing.T) {
	for text, unread := range map[string]string{
		"code,name,description\nR05,tos,un reflejo": "description", "code,term,synonyms\nR05,tos,tose": "synonyms", "code,term,level\nR05,tos,2": "",
		"codice;nome;nome breve\nR05;tos;t": "nome breve", "code\tterm\tsinónimos\nR05\ttos\ttusis": "sinónimos",
	} {
		var told string
		terms, err := readTerms(strings.NewReader(text), &Config{Warn: func(err error) { told = err.Error() }})
		if err != nil || len(terms) != 1 || terms[0].Name != "tos" || !strings.Contains(told, unread) || (told == "") != (unread == "") {
			t.Errorf("%q: got %v and %v, and was told %q", text, terms, err, told)
		}
	}
}
