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

// A shelf reads the files under -data. It remembers its first error, so that an
// experiment can name all its inputs and then check once.
type shelf struct {
	files *corpusio.Files
	dir   string
	err   error
}

func (s *shelf) note(path string, err error) {
	if err != nil {
		s.err = cmp.Or(s.err, fmt.Errorf("reading %s in -data: %w", path, err))
	}
}

func take[T any](s *shelf, path string, read func(io.Reader) (T, error)) T {
	content, err := readFile(s.files, filepath.Join(s.dir, path), read)
	s.note(path, err)
	return content
}

func (s *shelf) brat(folders ...string) (corpus medspan.Corpus) {
	for _, folder := range folders {
		docs, err := s.files.Read(nil, filepath.Join(s.dir, folder))
		s.note(folder, err)
		corpus = append(corpus, docs...)
	}
	return corpus
}

// conll reads files of sentences. Each file numbers its own from 1, so the IDs get its name.
func (s *shelf) conll(paths ...string) (corpus medspan.Corpus) {
	for _, path := range paths {
		docs, err := s.files.Read(nil, filepath.Join(s.dir, path))
		s.note(path, err)
		for _, doc := range docs {
			doc.ID = path + "/" + doc.ID
			corpus = append(corpus, doc)
		}
	}
	return corpus
}

func (s *shelf) mentions(path string) []medspan.Mention { return take(s, path, mentionTables.read) }

func (s *shelf) terms(path string) []medspan.Term { return take(s, path, readTerms) }

func readTerms(r io.Reader) ([]medspan.Term, error) { return el.ReadTerms(r, nil) }

// spaccc is the 1,000 general case reports, with four labels. SympTEMIST's test
// set is among them, so what learns from it is scored on CardioCCC alone.
func (s *shelf) spaccc() medspan.Corpus {
	const path = "multicardioner/drugs_es_train.tsv"
	docs := s.brat("spaccc/brat/train", "spaccc/brat/test")
	drugs := take(s, path, func(r io.Reader) (medspan.Corpus, error) { return eval.ReadCorpus(r, docs, nil) })
	merged, err := medspan.Merge(docs, drugs)
	s.note(path, err)
	return merged
}

// cardioCCC is the cardiology corpus's dev set, which is all of it that may be trained on.
func (s *shelf) cardioCCC() medspan.Corpus {
	return s.brat("multicardioner/cardioccc-es/dev").RenameLabels(map[string]string{
		"DISEASE": disease, "MEDICATION": drug, "PROCEDURE": "PROCEDIMIENTO", "SYMPTOM": symptom,
	})
}

func (s *shelf) spanishClinical() medspan.Corpus { return slices.Concat(s.spaccc(), s.cardioCCC()) }

// laterRelease is the symptoms that SympTEMIST linked after the shared task, in its training documents.
func (s *shelf) laterRelease() []medspan.Term {
	const path = "spaccc/el/train.tsv"
	symptoms := slices.DeleteFunc(s.mentions(path), func(m medspan.Mention) bool { return m.Label != symptom })
	terms, err := el.TermsOf(symptoms, &el.TermsConfig{Skip: func(error) {}}) // a spreadsheet made floats of some codes
	s.note(path, err)
	return terms
}

var originalName = regexp.MustCompile(`: [^\r\n]* -> `)

// newNames reads the names that the dissertation's vectors made, from lines of "code: original -> new".
func (s *shelf) newNames(vectors, language string, threshold float64) []medspan.Term {
	path := fmt.Sprintf("symptemist/el-augmentation/%s/%s/new_entities_%[2]s_3_%v.txt", vectors, language, threshold)
	return take(s, path, func(r io.Reader) ([]medspan.Term, error) {
		lines, err := io.ReadAll(transform.NewReader(r, unicode.BOMOverride(encoding.UTF8Validator)))
		if err != nil {
			return nil, err
		}
		return readTerms(strings.NewReader(originalName.ReplaceAllString(string(lines), "||")))
	})
}
