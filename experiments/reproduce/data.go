package main

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/el"
	"github.com/medspan/medspan/eval"
)

// A dataReader reads the files under -data. It remembers its first error, so that an
// experiment can name all its inputs and then check once.
type dataReader struct {
	files *corpusio.Files
	dir   string
	err   error
}

func (env *environment) dataReader() *dataReader { return &dataReader{files: env.files, dir: env.data} }

func (data *dataReader) recordError(path string, err error) {
	if err != nil {
		data.err = cmp.Or(data.err, fmt.Errorf("reading %s in -data: %w", path, err))
	}
}

func readData[T any](data *dataReader, path string, read func(io.Reader) (T, error)) T {
	content, err := readFile(data.files, filepath.Join(data.dir, path), read)
	data.recordError(path, err)
	return content
}

func (data *dataReader) brat(folders ...string) (corpus medspan.Corpus) {
	for _, folder := range folders {
		docs, err := data.files.Read(nil, filepath.Join(data.dir, folder))
		data.recordError(folder, err)
		corpus = append(corpus, docs...)
	}
	return corpus
}

// conll reads files of sentences. Each file numbers its own from 1, so the IDs are prefixed with its path.
func (data *dataReader) conll(paths ...string) (corpus medspan.Corpus) {
	for _, path := range paths {
		docs, err := data.files.Read(nil, filepath.Join(data.dir, path))
		data.recordError(path, err)
		for _, doc := range docs {
			doc.ID = path + "/" + doc.ID
			corpus = append(corpus, doc)
		}
	}
	return corpus
}

func (data *dataReader) mentions(path string) []medspan.Mention {
	return readData(data, path, mentionTables.read)
}

func (data *dataReader) terms(path string) []medspan.Term { return readData(data, path, readTerms) }

func readTerms(r io.Reader) ([]medspan.Term, error) { return el.ReadTerms(r, nil) }

// spaccc is the 1,000 general case reports, with four labels. SympTEMIST's test
// set is among them, so a tagger that trains on it is scored on CardioCCC alone.
func (data *dataReader) spaccc() medspan.Corpus {
	const path = "multicardioner/drugs_es_train.tsv"
	docs := data.brat("spaccc/brat/train", "spaccc/brat/test")
	drugs := readData(data, path, func(r io.Reader) (medspan.Corpus, error) { return eval.ReadCorpus(r, docs, nil) })
	merged, err := medspan.Merge(docs, drugs)
	data.recordError(path, err)
	return merged
}

// cardioCCC is the cardiology corpus's dev set, the only part of it that may be trained on.
func (data *dataReader) cardioCCC() medspan.Corpus {
	return data.brat("multicardioner/cardioccc-es/dev").RenameLabels(map[string]string{
		"DISEASE": disease, "MEDICATION": drug, "PROCEDURE": "PROCEDIMIENTO", "SYMPTOM": symptom,
	})
}

func (data *dataReader) spanishClinical() medspan.Corpus {
	return slices.Concat(data.spaccc(), data.cardioCCC())
}

// laterRelease is the symptoms that SympTEMIST linked after the shared task, in its training documents.
func (data *dataReader) laterRelease() []medspan.Term {
	const path = "spaccc/el/train.tsv"
	symptoms := slices.DeleteFunc(data.mentions(path), func(m medspan.Mention) bool { return m.Label != symptom })
	terms, err := el.TermsOf(symptoms, &el.TermsConfig{Skip: func(error) {}}) // a spreadsheet made floats of some codes
	data.recordError(path, err)
	return terms
}

var originalName = regexp.MustCompile(`: [^\r\n]* -> `)

// newNames reads the names that the dissertation's vectors made, from lines of "code: original -> new".
func (data *dataReader) newNames(vectors, language string, threshold float64) []medspan.Term {
	path := fmt.Sprintf("symptemist/el-augmentation/%s/%s/new_entities_%[2]s_3_%v.txt", vectors, language, threshold)
	return readData(data, path, func(r io.Reader) ([]medspan.Term, error) {
		lines, err := io.ReadAll(transform.NewReader(r, unicode.BOMOverride(encoding.UTF8Validator)))
		if err != nil {
			return nil, err
		}
		return readTerms(strings.NewReader(originalName.ReplaceAllString(string(lines), "||")))
	})
}
