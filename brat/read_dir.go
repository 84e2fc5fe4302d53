package brat

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/textio"
)

// ReadDir reads every .txt file of a folder and its subfolders, with the .ann
// file beside it if there is one. A document's ID is its path without the
// extension, such as "train/note-1", and the documents are sorted by it. Other
// files, and hidden ones, are passed over.
func ReadDir(fsys fs.FS, cfg *ReadConfig) (medspan.Corpus, error) {
	return medspan.Collect(ScanDir(fsys, cfg))
}

// ScanDir yields the documents of [ReadDir] one at a time. An error is the
// last thing yielded.
func ScanDir(fsys fs.FS, cfg *ReadConfig) iter.Seq2[*medspan.Document, error] {
	if cfg == nil {
		cfg = &ReadConfig{}
	}
	return func(yield func(*medspan.Document, error) bool) {
		pairs, err := findPairs(fsys)
		if err != nil {
			yield(nil, err)
			return
		}
		texts := make(map[string]string, len(cfg.Texts))
		for _, doc := range cfg.Texts {
			texts[doc.ID] = doc.Text
		}
		for _, id := range slices.Sorted(maps.Keys(pairs)) {
			doc, err := pairs[id].read(fsys, id, texts, cfg)
			if err != nil && cfg.Skip != nil {
				cfg.Skip(err)
			} else if !yield(doc, err) || err != nil {
				return
			}
		}
	}
}

// A pair holds the paths of a document's files. Either may be empty.
type pair struct{ text, annotations string }

func findPairs(fsys fs.FS) (map[string]pair, error) {
	pairs := map[string]pair{}
	return pairs, fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case hidden(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case hidden(entry.Name()) || entry.IsDir():
			return nil
		}
		id := strings.TrimSuffix(name, path.Ext(name))
		p := pairs[id]
		slot := &p.text
		switch strings.ToLower(path.Ext(name)) {
		case ".txt":
		case ".ann":
			slot = &p.annotations
		default:
			return nil
		}
		if *slot != "" {
			return &medspan.ParseError{File: name, Err: fmt.Errorf("%s is a file of the same document", *slot)}
		}
		*slot = name
		pairs[id] = p
		return nil
	})
}

// hidden also covers the folder that macOS adds to an archive, and Word's lock files.
func hidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || name == "__MACOSX"
}

func (p pair) read(fsys fs.FS, id string, texts map[string]string, cfg *ReadConfig) (*medspan.Document, error) {
	var readers [2]io.Reader
	for i, name := range [2]string{p.text, p.annotations} {
		if name == "" {
			continue
		}
		file, err := fsys.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		if readers[i] = file; textio.Name(file) == "" {
			readers[i] = textio.Named(file, name)
		}
	}
	text, annotations := readers[0], readers[1]
	if text == nil {
		content, ok := texts[id]
		if !ok {
			return nil, &medspan.ParseError{File: textio.Name(annotations), Err: errors.New("its .txt file is missing")}
		}
		text = strings.NewReader(content)
	}
	return Read(id, text, annotations, cfg)
}
