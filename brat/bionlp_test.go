package brat

import (
	"errors"
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
)

const (
	bioText = "Listeria grows in soft cheese"
	bioA1   = "T1\tBacteria 0 8\tListeria\nT2\tHabitat 18 29\tsoft cheese\t23 29\tcheese\n"
	bioA2   = `T3	Growth 9 14	grows
E1	Growth:T3 Theme:T1
E2	Localization Bacterium:T1 Place:T2
M1	Speculation E1
N1	NCBI_Taxonomy Annotation:T1 Referent:1637
N2	OntoBiotope Referent:OBT:001480 Annotation:T2
N3	Reference Annotation:T3 Referent:GO:0040007
`
)

func folderOf(files ...string) fstest.MapFS {
	folder := fstest.MapFS{}
	for i := 0; i < len(files); i += 2 {
		folder[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	return folder
}

func readWarned(t *testing.T, folder fs.FS) (corpus medspan.Corpus, warnings []string) {
	t.Helper()
	corpus, err := ReadDir(folder, &ReadConfig{Warn: func(err error) { warnings = append(warnings, err.Error()) }})
	fixture.Check(t, err)
	return corpus, warnings
}

func TestBioNLP(t *testing.T) {
	corpus, warnings := readWarned(t, folderOf("n.txt", bioText, "n.a1", bioA1, "n.A2", bioA2, "n.rel", "R1\tIn Arg1:T1 Arg2:T2", "i2b2.rel", "c="))
	corpustest.Equal(t, len(corpus), 1)
	corpustest.Equal(t, write(t, corpus[0], nil), `T1	Bacteria 0 8	Listeria
N1	Reference T1 NCBI_Taxonomy:1637	
T3	Growth 9 14	grows
N2	Reference T3 GO:0040007	
T2	Habitat 18 29	soft cheese
N3	Reference T2 OBT:001480	
E1	Growth:T3 Theme:T1
E2	Localization Bacterium:T1 Place:T2
M1	Speculation E1
R1	In Arg1:T1 Arg2:T2
`)
	corpustest.Equal(t, warnings, []string{"n.a1:2: " + errMinimalSpan.Error(), "n.A2:6: " + errLinkType.Error()})
}

func TestBioNLPErrorsNameTheirFile(t *testing.T) {
	_, err := ReadDir(folderOf("n.txt", bioText, "n.a1", bioA1, "n.a2", "\n\nT2\tX 9 14\tgrows"), nil)
	corpustest.ErrorAt(t, err, 3, "taken by line 2 of n.a1")
	positioned, _ := errors.AsType[*medspan.ParseError](err)
	corpustest.Equal(t, positioned.File, "n.a2")

	_, err = ReadDir(folderOf("n.a1", bioA1), nil)
	corpustest.ErrorAt(t, err, 0, ".txt file is missing")
}

func TestAnnWinsUnlessItIsEmpty(t *testing.T) {
	corpus, warnings := readWarned(t, folderOf("n.txt", "tos", "n.a1", "T1\tA1 0 3\ttos", "n.ann", "T1\tAnn 0 3\ttos"))
	corpustest.Equal(t, marked.Format(corpus[0]), "[tos](Ann)")
	corpustest.Equal(t, warnings, []string{"n.a1: " + errSuperseded.Error()})

	corpus, warnings = readWarned(t, folderOf("n.txt", "tos", "n.a1", "T1\tA1 0 3\ttos", "n.ann", "\n"))
	corpustest.Equal(t, marked.Format(corpus[0]), "[tos](A1)")
	corpustest.Equal(t, warnings, []string(nil))
}

func TestLinkToAFolderGivesAWarning(t *testing.T) {
	folder := folderOf("train/n.txt", "tos")
	folder["latest"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("train")}
	corpus, warnings := readWarned(t, folder)
	corpustest.Equal(t, len(corpus), 1)
	corpustest.Equal(t, warnings, []string{"latest: " + errFolderLink.Error()})
}
