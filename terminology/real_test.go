package terminology

import (
	"compress/gzip"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/text/codes"
)

func openReal(t *testing.T, path string) io.Reader {
	file, err := os.Open(fixture.Data(t, "terminologies", path))
	fixture.Check(t, err)
	t.Cleanup(func() { file.Close() })
	if !strings.HasSuffix(path, ".gz") {
		return file
	}
	unzipped, err := gzip.NewReader(file)
	fixture.Check(t, err)
	return unzipped
}

func readReal(t *testing.T, path string) *Terminology {
	got, err := Read(openReal(t, path), nil)
	fixture.Check(t, err)
	return got
}

func TestICD10CMHasTheCodesOfItsList(t *testing.T) {
	list, err := io.ReadAll(openReal(t, "icd10/cm/code-list-April-2026.txt.gz"))
	fixture.Check(t, err)
	missing := map[string]bool{}
	for code := range strings.FieldsSeq(string(list)) {
		if codes.ICD10(code) != "" {
			missing[code] = true
		}
	}
	got := readReal(t, "icd10/cm/icd10c-tabular-April-1-2026.xml.gz")
	for _, c := range got.Concepts {
		code := codes.ICD10(c.Code)
		if code != "" && !missing[code] {
			t.Errorf("%s is not in the list", c.Code)
		}
		delete(missing, code)
	}
	corpustest.Equal(t, []int{len(missing), got.Summary().Leaves}, []int{0, 74719})
}

func TestNationalTablesOfICD10(t *testing.T) {
	for path, want := range map[string]int{"es/cie-10.csv": 14212, "fr/cim10.csv.gz": 42886, "pt/CID-10-SUBCATEGORIAS.CSV": 12451} {
		corpustest.Equal(t, readReal(t, "icd10/"+path).Summary().Systems, map[string]int{"ICD-10": want})
	}
}

func TestTranslationsAddNoConceptToHPO(t *testing.T) {
	sources := []*Terminology{readReal(t, "hpo/hp.obo")}
	for _, lang := range []string{"es", "fr", "it", "pt"} {
		sources = append(sources, readReal(t, "hpo/translations/hp-"+lang+".babelon.tsv"), readReal(t, "hpo/translations/hp-"+lang+".synonyms.tsv"))
	}
	got := Join(sources...)
	corpustest.Equal(t, got.Summary().Systems, map[string]int{"HP": 19034})
	corpustest.Equal(t, got.Report.Languages["es"], 19932)
}
