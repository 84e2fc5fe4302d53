package brat

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
)

func TestReadDir(t *testing.T) {
	junk := &fstest.MapFile{Data: []byte("\x00\x05\xff")}
	folder := fstest.MapFS{
		"b.TXT": {Data: []byte("sin ann")}, "train/a.1.txt": {Data: []byte("tos")}, "train/a.1.ann": {Data: []byte("T1\tX 0 3\ttos")},
		".DS_Store": junk, "._b.txt": junk, "__MACOSX/b.txt": junk, ".git/c.txt": junk, "annotation.conf": junk,
	}
	corpus, err := ReadDir(folder, nil)
	fixture.Check(t, err)
	want := medspan.Corpus{{ID: "b", Text: "sin ann"}, marked.Parse("train/a.1", "[tos](X)")}
	want[1].Entities[0].ID = "T1"
	corpustest.Equal(t, corpus, want)

	delete(folder, "train/a.1.txt")
	corpus, err = ReadDir(folder, &ReadConfig{Texts: want})
	fixture.Check(t, err)
	corpustest.Equal(t, corpus, want)
}

func TestReadDirNamesTheFile(t *testing.T) {
	folder := fstest.MapFS{
		"a.ann": {}, "b.txt": {Data: []byte("n\xe1usea")}, "c.txt": {Data: []byte("tos")}, "c.ann": {Data: []byte("\nT1\tX")},
	}
	_, err := ReadDir(folder, nil)
	corpustest.ErrorAt(t, err, 0, ".txt file is missing")

	var files []string
	corpus, err := ReadDir(folder, &ReadConfig{Skip: func(err error) {
		if positioned, ok := errors.AsType[*medspan.ParseError](err); ok {
			files = append(files, positioned.File)
		}
	}})
	fixture.Check(t, err)
	corpustest.Equal(t, files, []string{"a.ann", "b.txt", "c.ann"})
	corpustest.Equal(t, corpus, medspan.Corpus{{ID: "c", Text: "tos"}})
}

func TestWriteDirRoundTrip(t *testing.T) {
	dir, corpus := filepath.Join(t.TempDir(), "new"), corpustest.Random(2, 20)
	corpus[19].ID = "sub/folder/note"
	fixture.Check(t, WriteDir(dir, corpus, nil))
	fixture.Check(t, WriteDir(dir, corpus, nil)) // the same content is no conflict
	back, err := ReadDir(os.DirFS(dir), nil)
	fixture.Check(t, err)
	corpustest.Equal(t, back, corpus)
}

func TestWriteDirSparesTheUsersFiles(t *testing.T) {
	dir := t.TempDir()
	contents := func() map[string]string {
		files := map[string]string{}
		entries, err := os.ReadDir(dir)
		fixture.Check(t, err)
		for _, entry := range entries {
			data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			fixture.Check(t, err)
			files[entry.Name()] = string(data)
		}
		return files
	}
	want := map[string]string{"b.txt": "tos", "b.ann": "T1\tGOLD 0 3\ttos\n", "thesis.doc": "mine"}
	for name, content := range want {
		fixture.Check(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
	}

	corpus := medspan.Corpus{{ID: "a", Text: "nada"}, marked.Parse("b", "[tos](X)")}
	if err := WriteDir(dir, corpus, nil); !errors.Is(err, fs.ErrExist) {
		t.Fatalf("got %v", err)
	}
	corpustest.Equal(t, contents(), want)

	fixture.Check(t, WriteDir(dir, corpus, &WriteConfig{Overwrite: true}))
	want["a.txt"], want["a.ann"], want["b.ann"] = "nada", "", "T1\tX 0 3\ttos\n"
	corpustest.Equal(t, contents(), want)
}

func TestWriteDirRefusesIDsThatAreNoFile(t *testing.T) {
	for _, id := range []string{"", ".", "../out", "/abs", "a//b", ".hidden", "FIRST"} {
		parent := t.TempDir()
		err := WriteDir(filepath.Join(parent, "new"), medspan.Corpus{{ID: "first"}, {ID: id}}, nil)
		if left, _ := os.ReadDir(parent); err == nil || len(left) > 0 {
			t.Errorf("ID %q: got %v, and %d files", id, err, len(left))
		}
	}
}

func TestTwoLabelsOfACorpusDoNotBecomeOne(t *testing.T) {
	corpus := medspan.Corpus{marked.Parse("a", "[tos](S)"), marked.Parse("b", "[tos](a_b)")}
	corpus[0].Entities[0].Label = "a b"
	if err := WriteDir(t.TempDir(), corpus, nil); err == nil || !strings.Contains(err.Error(), "would both be a_b") {
		t.Errorf("got %v", err)
	}
}
