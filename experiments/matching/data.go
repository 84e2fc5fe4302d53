package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/internal/text/codes"
	"github.com/medspan/medspan/terminology"
)

// A task is a terminology, and texts with the mentions that should be found in them.
type task struct {
	terms *terminology.Terminology
	texts medspan.Corpus
	gold  []medspan.Mention
	// code returns the form in which a code of either side is scored.
	code func(string) string
}

// loaders read a corpus's split: dev or test.
var loaders = map[string]func(dir, split string) (task, error){"gsc": gscPlus, "codiesp": codiEsp, "ncbi": ncbiDisease}

func readTerminology(dir, path string) (*terminology.Terminology, error) {
	file, err := os.Open(filepath.Join(dir, path))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return terminology.Read(file, nil)
}

// mainCodes scores an alternative id as its concept's own.
func mainCodes(t *terminology.Terminology) func(string) string {
	bare := strings.NewReplacer("OMIM:", "", "MESH:", "", " ", "").Replace
	main := map[string]string{}
	for _, c := range t.Concepts {
		ids := slices.Concat(strings.Split(bare(c.Code), "|"), c.Aliases)
		for _, id := range ids {
			if main[bare(id)] == "" || id == ids[0] {
				main[bare(id)] = ids[0]
			}
		}
	}
	return func(code string) string {
		first, _, _ := strings.Cut(bare(code), "|")
		if main[first] == "" {
			return first
		}
		return main[first]
	}
}

func mentionAt(doc, start, end, text, code string) (medspan.Mention, error) {
	m := medspan.Mention{Document: doc, Text: text, Links: []medspan.Link{{Code: code}}}
	var err error
	if m.Start, err = strconv.Atoi(start); err == nil {
		m.End, err = strconv.Atoi(end)
	}
	return m, err
}

// gscPlus reads blocks of a PMID, a text, and rows of start, end, text and id.
func gscPlus(dir, split string) (t task, err error) {
	if t.terms, err = readTerminology(dir, "terminologies/hpo/hp.obo"); err != nil {
		return t, err
	}
	t.code = mainCodes(t.terms)
	if t.terms, err = t.terms.Under("HP:0000118"); err != nil {
		return t, err
	}
	file, err := os.ReadFile(filepath.Join(dir, "gsc-plus/GSCplus_"+split+"_gold.tsv"))
	if err != nil {
		return t, err
	}
	for block := range strings.SplitSeq(strings.TrimSpace(strings.ReplaceAll(string(file), "\r", "")), "\n\n") {
		lines := strings.Split(strings.Trim(block, "\n"), "\n")
		if len(lines) < 2 {
			return t, fmt.Errorf("the block %q has no text", lines[0])
		}
		t.texts = append(t.texts, &medspan.Document{ID: lines[0], Text: lines[1]})
		for _, line := range lines[2:] {
			row := append(strings.Split(line, "\t"), "", "", "")
			m, err := mentionAt(lines[0], row[0], row[1], row[2], row[3])
			if err != nil {
				return t, err
			}
			t.gold = append(t.gold, m)
		}
	}
	return t, nil
}

// codiEsp scores a code's category, since the table is coarser than the gold. As in the
// shared task, a discontinuous mention runs from its first start to its last end.
func codiEsp(dir, split string) (t task, err error) {
	t.code = func(code string) string {
		code = codes.ICD10(code)
		return code[:min(3, len(code))]
	}
	if t.terms, err = readTerminology(dir, "terminologies/icd10/es/cie-10.csv"); err != nil {
		return t, err
	}
	if t.texts, err = new(corpusio.Files).Read(nil, filepath.Join(dir, "codiesp", split, "text_files")); err != nil {
		return t, err
	}
	file, err := os.ReadFile(filepath.Join(dir, "codiesp", split, split+"X.tsv"))
	for line := range strings.Lines(string(file)) {
		row := strings.Split(strings.TrimSpace(line), "\t")
		if len(row) == 5 && row[1] == "DIAGNOSTICO" {
			ends := strings.Fields(row[4])
			m, err := mentionAt(row[0], ends[0], ends[len(ends)-1], row[3], row[2])
			if err != nil {
				return t, err
			}
			t.gold = append(t.gold, m)
		}
	}
	return t, err
}

func ncbiDisease(dir, split string) (t task, err error) {
	if t.terms, err = readTerminology(dir, "ncbi-disease/medic_06Jul2012.txt"); err != nil {
		return t, err
	}
	path := filepath.Join(dir, "ncbi-disease", "NCBI"+strings.Replace(split, "dev", "develop", 1)+"set_corpus.txt")
	corpus, err := new(corpusio.Files).Read(&corpusio.ReadConfig{Format: corpusio.PubTator, Skip: func(error) {}}, path)
	t.texts, t.gold, t.code = corpus.Unannotated(), corpus.Mentions(), mainCodes(t.terms)
	return t, err
}
