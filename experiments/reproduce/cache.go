package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/eval"
	"github.com/medspan/medspan/internal/files/console"
	"github.com/medspan/medspan/transformer"
)

// named returns a path in dir that is new whenever one of the inputs is. So a
// result is found again by any experiment that needs it, and by no other.
func named(dir, kind string, inputs ...any) (string, error) {
	digest := sha256.New()
	err := json.NewEncoder(digest).Encode(inputs)
	return filepath.Join(dir, fmt.Sprintf("%s-%.6x", kind, digest.Sum(nil))), err
}

// A format is the way in which one kind of result is kept.
type format[T any] struct {
	extension string
	read      func(io.Reader) (T, error)
	write     func(io.Writer, T) error
}

var (
	corpora = format[medspan.Corpus]{
		".jsonl",
		func(r io.Reader) (medspan.Corpus, error) { return medspan.ReadJSONL(r, nil) },
		func(w io.Writer, c medspan.Corpus) error { return medspan.WriteJSONL(w, c...) },
	}
	mentionTables = format[[]medspan.Mention]{
		".tsv",
		func(r io.Reader) ([]medspan.Mention, error) { return eval.ReadMentions(r, nil) },
		func(w io.Writer, m []medspan.Mention) error { return eval.WriteMentions(w, m, nil) },
	}
	histories = format[medspan.History]{".json", medspan.ReadHistory, medspan.WriteHistory}
)

// keep returns the result at path, and computes it first if it is not there.
func (f format[T]) keep(files *corpusio.Files, path string, compute func() (T, error)) (T, error) {
	result, err := f.load(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return result, err
	}
	if result, err = compute(); err != nil {
		return result, err
	}
	return result, f.save(files, path, result)
}

// load has Files of its own, since a result is no input of the experiments.
func (f format[T]) load(path string) (T, error) {
	return readFile(new(corpusio.Files), path+f.extension, f.read)
}

func (f format[T]) save(files *corpusio.Files, path string, result T) error {
	return files.WriteFile(path+f.extension, func(w io.Writer) error { return f.write(w, result) })
}

func readFile[T any](files *corpusio.Files, path string, read func(io.Reader) (T, error)) (none T, _ error) {
	file, err := files.Open(path, "")
	if err != nil {
		return none, err
	}
	defer file.Close()
	return read(file)
}

// begin readies the folder of a training run, and has the run keep its state there.
func (l *lab) begin(dir string, settings *transformer.Training) error {
	console.Notef("training in %s", dir)
	settings.Checkpoint, settings.Progress = filepath.Join(dir, "checkpoint"), l.progress
	return l.files.MakeFolder(dir)
}
