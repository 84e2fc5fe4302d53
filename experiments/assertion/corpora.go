package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/brat"
)

// readNegEx makes a document of each row. The hash of its sentence puts it in one half or the other.
func readNegEx(data fs.FS, test bool) (medspan.Corpus, error) {
	content, err := fs.ReadFile(data, "negex/rsAnnotations-1-120-random.txt")
	if err != nil {
		return nil, err
	}
	var corpus medspan.Corpus
	for line := range strings.Lines(string(content)) {
		cells := strings.Split(line, "\t")
		if len(cells) < 7 {
			return nil, fmt.Errorf("row %q has too few cells", line)
		}
		phrase, text := strings.ToUpper(oneLine(cells[2])), oneLine(cells[3])
		if (sha256.Sum256([]byte(strings.ToLower(text)))[0]%2 == 1) != test {
			continue
		}
		truth := &medspan.Assertion{Negated: cells[4] == "Negated", Historical: cells[5] == "Historical", Hypothetical: cells[5] == "Not particular"}
		e := medspan.Entity{Span: locate(phrase, text), Label: "FINDING", Assertion: truth}
		corpus = append(corpus, &medspan.Document{ID: cells[0], Language: "en", Text: text, Entities: []medspan.Entity{e}})
	}
	return corpus, nil
}

func oneLine(s string) string { return strings.Join(strings.Fields(strings.Trim(s, `"`)), " ") }

// locate finds a phrase, which the kit writes in capitals. A few rows misquote
// theirs: then it takes the longest start of the phrase that is there.
func locate(phrase, text string) medspan.Span {
	for ; phrase != ""; phrase = phrase[:len(phrase)-1] {
		for _, within := range []string{text, strings.ToUpper(text)} {
			if start := strings.Index(within, phrase); start >= 0 {
				return medspan.Span{Start: start, End: start + len(phrase)}
			}
		}
	}
	return medspan.Span{End: len(text)}
}

// readBrat reads a folder in the order of its names, and keeps the entities with a label, or all.
func readBrat(data fs.FS, folder, language string, labels ...string) (medspan.Corpus, error) {
	files, err := fs.Sub(data, folder)
	if err != nil {
		return nil, err
	}
	corpus, err := brat.ReadDir(files, nil)
	slices.SortFunc(corpus, func(a, b *medspan.Document) int { return strings.Compare(a.ID, b.ID) })
	for _, doc := range corpus {
		doc.Language = language
	}
	if len(labels) > 0 {
		corpus = corpus.KeepLabels(labels...)
	}
	return corpus, err
}

// e3cReader keeps every second case for the test, starting with the second.
func e3cReader(language string) func(fs.FS, bool) (medspan.Corpus, error) {
	return func(data fs.FS, test bool) (medspan.Corpus, error) {
		all, err := readBrat(data, "e3c/"+language, language, "EVENT")
		var corpus medspan.Corpus
		for i, doc := range all {
			for j, e := range doc.Entities {
				doc.Entities[j].Assertion = &medspan.Assertion{Negated: e.Attrs["polarity"] == "NEG"}
			}
			if (i%2 == 1) == test {
				corpus = append(corpus, doc)
			}
		}
		return corpus, err
	}
}

func readTrials(data fs.FS, test bool) (medspan.Corpus, error) {
	folder := "ct-ebm-sp/brat/train"
	if test {
		folder = "ct-ebm-sp/brat/test"
	}
	corpus, err := readBrat(data, folder, "es", "DISO")
	for _, doc := range corpus {
		for i, e := range doc.Entities {
			says := func(value string) bool { return strings.Contains(e.Attrs["Assertion"]+e.Attrs["Status"], value) }
			doc.Entities[i].Assertion = &medspan.Assertion{
				Negated: says("Negated"), Uncertain: says("Speculated"), Hypothetical: says("Hypothetical"), Historical: says("History_of"),
			}
		}
	}
	return corpus, err
}
