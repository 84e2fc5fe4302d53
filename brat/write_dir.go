package brat

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/save"
)

// WriteDir writes each document as ID.txt and ID.ann in a folder. A slash in an
// ID makes a subfolder.
//
// A new folder appears whole or not at all. In an existing one each file does,
// and other files are left alone. If a file would lose its content, and the
// config does not allow that, nothing is written and the error wraps [fs.ErrExist].
func WriteDir(dir string, corpus medspan.Corpus, cfg *WriteConfig) error {
	if cfg == nil {
		cfg = &WriteConfig{}
	}
	files, err := render(corpus, cfg)
	if err != nil {
		return err
	}
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return save.Dir(dir, func(draft string) error { return create(draft, files) })
	}
	return update(dir, files, cfg.Overwrite)
}

type outputFile struct{ name, content string }

func render(corpus medspan.Corpus, cfg *WriteConfig) ([]outputFile, error) {
	var files []outputFile
	taken := map[string]bool{}
	for _, doc := range corpus {
		var annotations strings.Builder
		if err := Write(&annotations, doc, cfg); err != nil {
			return nil, err
		}
		name, err := filepath.Localize(doc.ID)
		if err != nil || slices.ContainsFunc(strings.Split(doc.ID, "/"), hidden) {
			return nil, &medspan.DocumentError{Document: doc, Err: errors.New("its ID cannot name a file in the folder")}
		}
		folded := strings.ToLower(name) // many file systems ignore case
		if taken[folded] {
			return nil, &medspan.DocumentError{Document: doc, Err: errors.New("another document has the same ID, and so the same files")}
		}
		taken[folded] = true
		files = append(files, outputFile{name + ".txt", doc.Text}, outputFile{name + ".ann", annotations.String()})
	}
	return files, nil
}

func create(dir string, files []outputFile) error {
	for _, f := range files {
		path := filepath.Join(dir, f.name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(f.content), 0o666); err != nil {
			return err
		}
	}
	return nil
}

func update(dir string, files []outputFile, overwrite bool) error {
	var changed []outputFile
	for _, f := range files {
		f.name = filepath.Join(dir, f.name)
		old, err := os.ReadFile(f.name)
		switch {
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return err
		case err == nil && string(old) == f.content:
			continue
		case len(old) > 0 && !overwrite:
			return fmt.Errorf("%s: %w with other content", f.name, fs.ErrExist)
		}
		changed = append(changed, f)
	}
	for _, f := range changed {
		if err := save.Bytes(f.name, []byte(f.content)); err != nil {
			return err
		}
	}
	return nil
}
