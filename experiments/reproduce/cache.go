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

// cachePath returns a path in dir, named by a hash of the inputs. Experiments
// with the same inputs therefore share a result.
func cachePath(dir, kind string, inputs ...any) (string, error) {
	digest := sha256.New()
	err := json.NewEncoder(digest).Encode(inputs)
	return filepath.Join(dir, fmt.Sprintf("%s-%.6x", kind, digest.Sum(nil))), err
}

// A cacheFormat says how one kind of result is stored.
type cacheFormat[T any] struct {
	extension string
	read      func(io.Reader) (T, error)
	write     func(io.Writer, T) error
}

var (
	corpora = cacheFormat[medspan.Corpus]{
		".jsonl",
		func(r io.Reader) (medspan.Corpus, error) { return medspan.ReadJSONL(r, nil) },
		func(w io.Writer, c medspan.Corpus) error { return medspan.WriteJSONL(w, c...) },
	}
	mentionTables = cacheFormat[[]medspan.Mention]{
		".tsv",
		func(r io.Reader) ([]medspan.Mention, error) { return eval.ReadMentions(r, nil) },
		func(w io.Writer, m []medspan.Mention) error { return eval.WriteMentions(w, m, nil) },
	}
	histories = cacheFormat[medspan.History]{".json", medspan.ReadHistory, medspan.WriteHistory}
)

// loadOrCompute returns the result at path, and computes it first if it is not there.
func (f cacheFormat[T]) loadOrCompute(files *corpusio.Files, path string, compute func() (T, error)) (T, error) {
	result, err := f.load(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return result, err
	}
	if result, err = compute(); err != nil {
		return result, err
	}
	return result, f.save(files, path, result)
}

// load uses a new Files, so that a cached result is not protected as an input.
func (f cacheFormat[T]) load(path string) (T, error) {
	return readFile(new(corpusio.Files), path+f.extension, f.read)
}

func (f cacheFormat[T]) save(files *corpusio.Files, path string, result T) error {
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

// prepareTraining makes the folder of a training run, and puts its checkpoint there.
func (env *environment) prepareTraining(dir string, settings *transformer.Training) error {
	console.Notef("training in %s", dir)
	settings.Checkpoint, settings.Progress = filepath.Join(dir, "checkpoint"), env.progress
	return env.files.MakeFolder(dir)
}
