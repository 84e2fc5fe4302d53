package conll

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/limit"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
)

// lines spells a file on one line, with | for a line break.
func lines(file string) string { return strings.ReplaceAll(file, "|", "\n") + "\n" }

func named(columns string) *ReadConfig {
	cfg := &ReadConfig{Columns: map[string]string{}}
	for pair := range strings.FieldsSeq(columns) {
		role, column, _ := strings.Cut(pair, "=")
		cfg.Columns[role] = column
	}
	return cfg
}

// expectRead reads a file with and without seeking, and with spaces and with tabs.
func expectRead(t *testing.T, file string, cfg *ReadConfig, want ...string) {
	t.Helper()
	t.Run(file, func(t *testing.T) {
		forms := []string{lines(file)}
		if !strings.ContainsAny(file, "\t#,") && !strings.Contains(strings.Join(want, ""), " clínico") {
			forms = append(forms, strings.ReplaceAll(lines(file), " ", "\t"))
		}
		for _, form := range forms {
			corpustest.Equal(t, readMarked(t, form, cfg), want)
			seeking, _ := Read(strings.NewReader(form), cfg)
			piped, err := Read(io.MultiReader(strings.NewReader(form)), cfg)
			fixture.Check(t, err)
			corpustest.Equal(t, piped, seeking)
		}
	})
}

var numberedFiles = []string{
	"1 Tiene O|2 tos B-S||1 Sin O|2 fiebre B-S",
	"0 Tiene O|1 tos B-S||0 Sin O|1 fiebre B-S",
	"1 Tiene O|2 tos B-S||3 Sin O|4 fiebre B-S",
	"517 Tiene O|518 tos B-S||519 Sin O|520 fiebre B-S",
	"1 Tiene O|2 tos B-S|1 Sin O|2 fiebre B-S",
	"1-1 Tiene O|1-2 tos B-S||2-1 Sin O|2-2 fiebre B-S",
	"1 Tiene O|1 tos B-S||2 Sin O|2 fiebre B-S",
	"1 Tiene O|1 tos B-S|2 Sin O|2 fiebre B-S",
	"s1 1 Tiene O|s1 2 tos B-S||s2 1 Sin O|s2 2 fiebre B-S",
	"1 Tiene VB B-VP O|2 tos NN B-NP B-S||1 Sin IN B-PP O|2 fiebre NN B-NP B-S",
	"# sent_id = 1|# a remark|1\tTiene\ttener\t_\t0\tO|2\ttos\ttos\t_\t1\tB-S||1-2\tSinfiebre\t_\t_\t_\t_|1\tSin\tsin\t_\t2\tO|2\tfiebre\tfiebre\t_\t0\tB-S",
	"id word tag|1 Tiene O|2 tos B-S||1 Sin O|2 fiebre B-S",
	"word\ttag|1\tTiene\tO|2\ttos\tB-S||3\tSin\tO|4\tfiebre\tB-S",
	"pos token entity|VB Tiene O|NN tos B-S||IN Sin O|NN fiebre B-S",
	"label token pos|O Tiene VB|B-S tos NN||O Sin IN|B-S fiebre NN",
	",word,tag|0,Tiene,O|1,tos,B-S|,,|2,Sin,O|3,fiebre,B-S",
	"Sentence #,Word,POS,Tag|Sentence: 1,Tiene,VB,O|,tos,NN,B-S|Sentence: 2,Sin,IN,O|,fiebre,NN,B-S",
	"1 Tiene 0 5 O|2 tos 6 9 B-S||1 Sin 0 3 O|2 fiebre 4 10 B-S",
	"1 Tiene 0_5 O|2 tos 6_9 B-S||1 Sin 0_3 O|2 fiebre 4_10 B-S",
}

func TestRowNumbersAreNotTokens(t *testing.T) {
	for _, file := range numberedFiles {
		expectRead(t, file, nil, "1: Tiene [tos](S)", "2: Sin [fiebre](S)")
	}
	expectRead(t, "1 Tiene O|2 tos B-S", nil, "1: Tiene [tos](S)")
	expectRead(t, "1 2 O|2 mg O", nil, "1: 2 mg")
	expectRead(t, "1 TIENE O|2 TOS B-S", nil, "1: TIENE [TOS](S)")
}

func TestNumbersThatAreTokens(t *testing.T) {
	expectRead(t, "1 CD O", nil, "1: 1")
	expectRead(t, "1 O|2 O", nil, "1: 1 2")
	expectRead(t, "1 CD O||2 CD O", nil, "1: 1", "2: 2")
	expectRead(t, "1 CD O|2 CD O|3 CD O|veces NN O", nil, "1: 1 2 3 veces")
	expectRead(t, "120 X B-S|80 X I-S", nil, "1: [120 80](S)")
	expectRead(t, "1 uno O|comprimido comprimido O", nil, "1: 1 comprimido")
	expectRead(t, "CD4 NN B-S||CD8 NN B-S", nil, "1: [CD4](S)", "2: [CD8](S)")
	expectRead(t, "1 a 0_1 O|2 a 2_3 O", nil, "a: 1 2")
}

func TestUnclearColumns(t *testing.T) {
	for _, test := range []struct{ file, columns, want string }{
		{"1 Tos B-S", "token=2", "[Tos](S)"},
		{"0 Tiene O|6 tos B-S", "token=2", "Tiene [tos](S)"},
		{"1 X O|2 X O", "token=1", "1 2"},
		{"nota Tiene O|nota tos B-S", "token=2", "Tiene [tos](S)"},
		{"Tiene O VB|tos B-S NN", "tag=2", "Tiene [tos](S)"},
		{"Tiene O|tos B-S R05", "tag=2", "Tiene [tos](S)"},
		{"tos B-S|seca B-S negada", "tag=2", "[tos](S) [seca](S)"},
		{"tos B-Signo clínico", "tag=2", "[tos](Signo)"},
		{"1 Tiene O O|2 tos B-S O", "tag=3", "Tiene [tos](S)"},
		{"clase\tmot|O\tTiene|B-S\ttos", "token=mot tag=Clase", "Tiene [tos](S)"},
	} {
		_, err := Read(strings.NewReader(lines(test.file)), nil)
		if !errors.Is(err, medspan.ErrColumns) {
			t.Errorf("%s: got %v", test.file, err)
		}
		expectRead(t, test.file, named(test.columns), "1: "+test.want)
	}
	for _, columns := range []string{"word=1", "token=0", "token=9", "token=mot", "token=1 tag=1", "tag=1", "start=2", "token=3"} {
		_, err := Read(strings.NewReader("tos NN O"), named(columns))
		if !errors.Is(err, medspan.ErrColumns) {
			t.Errorf("%s: got %v", columns, err)
		}
	}
	expectRead(t, "tos a 4_7 O", named("offsets=0"), "1: tos")
	expectRead(t, "O 2 5 tos a", named("tag=1 start=2 end=3 document=5"), "a:   tos")
}

func TestRowsAfterTheSampleMustMatchIt(t *testing.T) {
	_, err := Read(strings.NewReader(strings.Repeat("1 Tiene O\n2 tos O\n", sampleRows)+"tos NN O\n"), nil)
	corpustest.ErrorAt(t, err, 2*sampleRows+1, "no number")
}

func TestNamedDocuments(t *testing.T) {
	for _, marker := range []string{
		"# doc_id = %d", "#doc_id=%d", "# newdoc id = %d", "#\tdoc_id\t=\t%d", "# doc_id = %d\t\t", "# doc_id: %d", "# doc_id = %d,,",
		"-DOCSTART- O||# doc_id = %d", "# doc_id = %d|-DOCSTART- O|", "# newdoc|# document_id = %d",
	} {
		for _, rows := range [][]any{
			{"Tiene O|tos B-S", "Sin O", "Asma B-S"},
			{"1 Tiene O|2 tos B-S", "1 Sin O", "1 Asma B-S"},
			{"Tiene 0_5 O|tos 6_9 B-S", "Sin 10_13 O", "Asma 0_4 B-S"},
			{"Tiene 0 5 O|tos 6 9 B-S", "Sin 10 13 O", "Asma 0 4 B-S"},
			{"Tiene 0 5 O|tos 6 9 B-S", "Sin 0 3 O", "Asma 0 4 B-S"},
			{"Tiene VB 0_5 O|tos NN 6_9 B-S", "Sin IN 10_13 O", "Asma NN 0_4 B-S"},
		} {
			seven, eight := fmt.Sprintf(marker, 7), fmt.Sprintf(marker, 8)
			for _, order := range []string{
				seven + "|%s||%s||" + eight + "|%s",
				seven + "|%s|" + seven + "|%s|" + eight + "|%s",
				seven + "|%[1]s||" + eight + "|%[3]s||" + seven + "|%[2]s",
			} {
				expectRead(t, fmt.Sprintf(order, rows...), nil, "7: Tiene [tos](S)\nSin", "8: [Asma](S)")
			}
		}
	}
	for _, file := range []string{
		"Tiene 7 0 5 O|tos 7 6 9 B-S||Sin 7 10 13 O||Asma 8 0 4 B-S",
		"7 Tiene O|7 tos B-S||7 Sin O||8 Asma B-S",
		"doc_id,sent_id,token,tag|7,1,Tiene,O|7,1,tos,B-S|7,2,Sin,O|8,1,Asma,B-S",
	} {
		expectRead(t, file, nil, "7: Tiene [tos](S)\nSin", "8: [Asma](S)")
	}
}

func TestUnnamedDocuments(t *testing.T) {
	for _, file := range []string{
		"Tiene O|tos B-S||Sin O||-DOCSTART- O||Asma B-S",
		"# newdoc|Tiene O|tos B-S||Sin O||# newdoc|Asma B-S",
		"1 Tiene O|2 tos B-S||1 Sin O||0 -DOCSTART- O||1 Asma B-S",
		"Tiene 0 5 O|tos 6 9 B-S||Sin 10 13 O||Asma 0 4 B-S",
		"Tiene VB 0_5 O|tos NN 6_9 B-S||Sin IN 10_13 O||Asma NN 0_4 B-S",
	} {
		expectRead(t, file, nil, "1: Tiene [tos](S)\nSin", "2: [Asma](S)")
	}
	expectRead(t, "Sin O||# doc_id = 2|tos O||# doc_id = 1|Asma O", nil, "1~2: Sin", "2: tos", "1: Asma")
	expectRead(t, "#doc_id O|#newdoc O", nil, "1: #doc_id #newdoc")
}

func TestUnmarkedSentencesWaitUpToTheLimit(t *testing.T) {
	defer limit.Document.Set(limit.Document.Set(8))
	const file = "Sin O||tos B-S||Asma B-S"
	expectRead(t, file, nil, "1: Sin", "2: [tos](S)", "3: [Asma](S)")
	_, err := Read(strings.NewReader(lines(file+"|-DOCSTART-|Fin O")), nil)
	corpustest.ErrorAt(t, err, 6, "too long for one document")
}

func TestScanStreams(t *testing.T) {
	for _, format := range []string{"tos%d NN O\n\n", "# doc_id = %d\n1 Tiene O\n2 tos O\n\n"} {
		var text strings.Builder
		for i := range 10 * sampleRows {
			fmt.Fprintf(&text, format, i)
		}
		file := strings.NewReader(text.String())
		for _, err := range Scan(file, nil) {
			fixture.Check(t, err)
			break
		}
		if file.Len() < text.Len()/2 {
			t.Errorf("%q: the first document comes with only %d of %d bytes left", format, file.Len(), text.Len())
		}
	}
}

func TestLabelsWithSpaces(t *testing.T) {
	const want = "1: Tiene [tos seca](Signo clínico)"
	for _, separator := range []string{"\t", " ", ",", ";"} {
		expectRead(t, strings.ReplaceAll("Tiene_O|tos_B-Signo clínico|seca_I-Signo clínico", "_", separator), nil, want)
	}
	expectRead(t, "tos\tB-Signo clínico", nil, "1: [tos](Signo clínico)")
	expectRead(t, "1 tos B-Signo clínico|2 hoy O", nil, "1: [tos](Signo clínico) hoy")
	corpustest.Equal(t, readMarked(t, "VHB B-Hepatitis B\nhoy O", nil), []string{"1: [VHB](Hepatitis B) hoy"})
	for _, layout := range []Layout{Offsets, Documents, Sentences} {
		file, _ := write(t, medspan.Corpus{marked.Parse("1", want[3:])}, &WriteConfig{Layout: layout})
		corpustest.Equal(t, readMarked(t, file, nil), []string{want})
	}
}

func TestWarnings(t *testing.T) {
	for file, want := range map[string][]error{
		"1 Tiene O|2 tos B-S":                  nil,
		"-DOCSTART- -X- O|tos O":               nil,
		"Tiene VB O|tos NN B-S||Sin IN O":      {errColumnsLeftOut},
		"Mi corpus|token tag|tos O":            {errTitle},
		"# author = Ana|tos O":                 {errComment},
		"-DOCSTART- (nota 7)|tos O":            {errMarkerText},
		"# doc_id = 1|# doc_id = 2|tos O":      {errEmptyDocument},
		"1 dolor O|2-3 del _|2 de O|3 el O":    {errExtraNode},
		"# doc_id = 1|tos O||Sin O|-DOCSTART-": {errEmptyDocument},
	} {
		var got []error
		readMarked(t, lines(file), &ReadConfig{Warn: func(err error) {
			positioned, _ := errors.AsType[*medspan.ParseError](err)
			got = append(got, positioned.Err)
		}})
		corpustest.Equal(t, fmt.Sprint(file, got), fmt.Sprint(file, want))
	}
}

func TestDetect(t *testing.T) {
	for _, file := range append([]string{
		"Tiene O|tos B-S", "tos\tB-S", "Tiene O|tos B-Signo clínico", "-DOCSTART- O||Sin O", "# doc_id = 7|Sin 0 3 O", "Mi corpus|token,tag|Sin,O",
		"Sin O|tos O|ni O|fiebre O|hoy O", "O\tTiene|B-S\ttos", "1 Tos B-S||1 Asma B-S", coNLL2003, shuffled,
	}, numberedFiles...) {
		for _, end := range []string{"", "n\xc3"} {
			if !Detect([]byte(lines(file) + end)) {
				t.Errorf("%q is not taken for CoNLL", file+end)
			}
		}
	}
	for _, note := range []string{
		"", "Blood group O", "Blood group O|Hepatitis B|Vitamin E", "Grupo O|Toma L-dopa", "Linfoma B-cell", "Madre O|Padre O", "Grupo\tO|Peso\t70",
		"S|Refiere tos.|O|Afebril.", "S tos seca|O afebril", "Diffuse large B-cell lymphoma.|Blood group O", "Text message|Blood group O",
		"O paciente tem tosse|O exame foi normal|O pai tem asma|O plano segue|O retorno em maio", "# doc_id = 7|Refiere tos.",
	} {
		if Detect([]byte(note)) || Detect([]byte(lines(note))) {
			t.Errorf("%q is taken for CoNLL", note)
		}
	}
}
