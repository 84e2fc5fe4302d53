package brat

import (
	"cmp"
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
	"github.com/medspan/medspan/internal/files/standoff"
	"github.com/medspan/medspan/internal/files/textfile"
	"github.com/medspan/medspan/internal/files/textio"
)

// ReadDir reads every .txt file of a folder and its subfolders, with the .ann
// file beside it or else its .a1, .a2 and .rel files. A document's ID is its path
// without the extension, such as "train/note-1", and the documents are sorted by
// it. Other files, and hidden ones, are passed over.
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
		documents, err := findDocuments(fsys, cfg)
		if err != nil {
			yield(nil, err)
			return
		}
		texts := make(map[string]string, len(cfg.Texts))
		for _, doc := range cfg.Texts {
			texts[doc.ID] = doc.Text
		}
		for _, id := range slices.Sorted(maps.Keys(documents)) {
			doc, err := documents[id].read(fsys, id, texts, cfg)
			if err != nil && cfg.Skip != nil {
				cfg.Skip(err)
			} else if !yield(doc, err) || err != nil {
				return
			}
		}
	}
}

// paths holds the files of a document by their extension, in lower case.
type paths map[string]string

func findDocuments(fsys fs.FS, cfg *ReadConfig) (map[string]paths, error) {
	documents := map[string]paths{}
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		extension := strings.ToLower(path.Ext(name))
		switch {
		case err != nil || name == ".":
			return err
		case standoff.IsHidden(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case standoff.IsHidden(entry.Name()) || entry.IsDir():
			return nil
		case entry.Type()&fs.ModeSymlink != 0 && isFolder(fsys, name):
			textfile.Line{File: name}.Warn(errFolderLink, cfg.Warn)
			return nil
		case extension != ".txt" && !slices.Contains(standoff.Extensions, extension):
			return nil
		}
		id := strings.TrimSuffix(name, path.Ext(name))
		if documents[id] == nil {
			documents[id] = paths{}
		}
		if other := documents[id][extension]; other != "" {
			return &medspan.ParseError{File: name, Err: fmt.Errorf("%s is a file of the same document", other)}
		}
		documents[id][extension] = name
		return nil
	})
	for id, p := range documents {
		if p[".a1"] == "" && p[".a2"] == "" {
			delete(p, ".rel") // alone, it is of some other format, such as i2b2's
		}
		if len(p) == 0 {
			delete(documents, id)
		}
	}
	return documents, err
}

func isFolder(fsys fs.FS, name string) bool {
	info, err := fs.Stat(fsys, name)
	return err == nil && info.IsDir()
}

// annotations returns the files to read. As in brat, an .ann file replaces the
// BioNLP files, unless it is empty and so only a placeholder.
func (p paths) annotations(fsys fs.FS, cfg *ReadConfig) []string {
	var parts []string
	for _, extension := range standoff.BioNLP {
		if p[extension] != "" {
			parts = append(parts, p[extension])
		}
	}
	if p[".ann"] == "" || len(parts) > 0 && isEmpty(fsys, p[".ann"]) {
		return parts
	}
	for _, name := range parts {
		textfile.Line{File: name}.Warn(errSuperseded, cfg.Warn)
	}
	return []string{p[".ann"]}
}

func isEmpty(fsys fs.FS, name string) bool {
	file, err := fsys.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	for line, err := range textfile.Lines(file) {
		if err != nil || !line.Blank() {
			return false
		}
	}
	return true
}

func (p paths) read(fsys fs.FS, id string, texts map[string]string, cfg *ReadConfig) (*medspan.Document, error) {
	names := p.annotations(fsys, cfg)
	if p[".txt"] != "" {
		names = slices.Insert(names, 0, p[".txt"])
	}
	readers := make([]io.Reader, len(names))
	for i, name := range names {
		file, err := fsys.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		readers[i] = textio.Named(file, cmp.Or(textio.Name(file), name))
	}
	if p[".txt"] != "" {
		return readFiles(id, readers[0], readers[1:], cfg)
	}
	text, ok := texts[id]
	if !ok {
		return nil, &medspan.ParseError{File: textio.Name(readers[0]), Err: errors.New("its .txt file is missing")}
	}
	return readFiles(id, strings.NewReader(text), readers, cfg)
}
