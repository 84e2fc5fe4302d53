package main

import (
	"archive/zip"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func inFolderOfTerminologies(t *testing.T) {
	const start, synonym = "id\teffectiveTime\tactive\t", "900000000000013009"
	const concepts = "concept_id\tconcept_name\tvocabulary_id\tconcept_code\n7\tCough\tSNOMED\t49727002\n"
	var archive strings.Builder
	zipper := zip.NewWriter(&archive)
	member, err := zipper.Create("v5/CONCEPT.csv")
	fixture.Check(t, err)
	_, err = io.WriteString(member, concepts)
	fixture.Check(t, err)
	fixture.Check(t, zipper.Close())
	fixture.InFolder(t, map[string]string{
		"icd.csv":      "code,term\nE10-E14,Diabetes\nE11,Diabetes tipo 2\nE11.9,Diabetes simple\nR05,Tos\n",
		"other.csv":    "R05,Palmitato\nX1,Oleato\nX2,Estearato\n",
		"map.csv":      "icd,SNOMED CT\nR05,49727002\n",
		"cid.csv":      "SUBCAT;CLASSIF;DESCRICAO;\nA009;;C\xf3lera;\n",
		"mentions.tsv": "filename\tlabel\tstart_span\tend_span\ttext\n0\tS\t0\t3\ttos\n",
		"words":        "tos\r\n\r\n",
		"athena.zip":   archive.String(),

		"sct/sct2_Concept_Snapshot_INT_20240101.txt": start + "moduleId\n1\t20240101\t0\t0\n2\t20240101\t1\t0\n",
		"sct/sct2_Description_Snapshot-en_INT_20240101.txt": start + "conceptId\tlanguageCode\ttypeId\tterm\n" +
			"1\t20240101\t1\t1\ten\t" + synonym + "\tCough\n2\t20240101\t1\t2\ten\t" + synonym + "\tCough\n",
	})
}

func TestTermsSaysWhatWasRead(t *testing.T) {
	inFolderOfTerminologies(t)
	output, _, err := runMedspan(t, "terms -terms icd.csv -system ICD-10 -system-version 2019 -map map.csv -leaves e119 tos zzz")
	fixture.Check(t, err)
	corpustest.Equal(t, output, `system            ICD-10, version 2019: 2 concepts
concepts          2, of which 1 have a parent and 2 are leaves
names             2
cross-references  SNOMED CT 1
left out          names of concepts that are not leaves: 1
left out          names of ranges and other groups, which are only parents: 1

e119
  code    ICD-10 E11.9  Diabetes simple
  parent  ICD-10 E11  Diabetes tipo 2

tos
  1.00  ICD-10 R05  Tos

zzz
  no link
`)
}

func TestFlagsForTerminologies(t *testing.T) {
	inFolderOfTerminologies(t)
	_, _, err := runMedspan(t, "link -terms icd.csv -save saved")
	fixture.Check(t, err)
	for args, want := range map[string]string{
		"link -linker saved -map map.csv -to-system snomed mentions.tsv": "tos\t49727002\t",
		"link -linker saved -to-system snomed mentions.tsv":              "no concept has a code in snomed",
		"terms -linker saved -root E10-E14":                              "names outside the roots: 1",
		"terms -terms icd.csv -root R06":                                 `-root: the terminology has no code "R06": did you mean R05 (Tos)?`,
		"terms -terms icd.csv -terms other.csv palmitato":                "source:other.csv R05  Palmitato",
		"terms -terms icd.csv -terms other.csv":                          "icd.csv and other.csv give unrelated names to the same codes, such as R05",
		"terms -terms icd.csv -terms other.csv -system X palmitato":      "X R05  Tos",
		"terms -terms cid.csv -terms-encoding latin1 colera":             "A009  Cólera",
		"terms -terms athena.zip cough":                                  "OMOP 7  Cough",
		"terms -terms sct cough":                                         "cough\n  1.00  SNOMED CT 2  Cough\n",
		"terms -terms sct/sct2_Description_Snapshot-en_INT_20240101.txt": "descriptions of retired concepts: 1",
		"link -terms icd.csv -map map.csv -o map.csv mentions.tsv":       "input",
	} {
		output, messages, err := runMedspan(t, args)
		if got := fmt.Sprint(output, messages, err); !strings.Contains(got, want) {
			t.Errorf("%s gives %s, want %s", args, got, want)
		}
	}
}

func TestTermsLooksUpWhatIsPiped(t *testing.T) {
	inFolderOfTerminologies(t)
	words, err := os.Open("words")
	fixture.Check(t, err)
	defer words.Close()
	defer func(stdin *os.File) { os.Stdin = stdin }(os.Stdin)
	os.Stdin = words
	output, _, err := runMedspan(t, "terms -terms icd.csv")
	if err != nil || !strings.HasSuffix(output, "\n\ntos\n  1.00  R05  Tos\n") {
		t.Errorf("got %s, %v", output, err)
	}
}
