package corpusio_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
)

func TestTheExtensionGivesTheFormatThatIsWritten(t *testing.T) {
	t.Chdir(t.TempDir())
	corpus := medspan.Corpus{marked.Parse("a", "Tiene [tos](S)")}
	for path, start := range map[string]string{
		"x.jsonl": `{"id"`, "x.tsv": "filename\tlabel", "x.csv": "filename,label", "x.conll": "Tiene\ta", "x.pubtator": "a|t|",
		"x.xml": "<?xml", "x.bioc.json": "{", "x.CSV.gz": "\x1f\x8b", "x/": "",
	} {
		fixture.Check(t, new(corpusio.Files).Write(path, corpus, nil))
		if content, _ := os.ReadFile(path); !strings.HasPrefix(string(content), start) {
			t.Errorf("%s holds %q", path, content)
		}
		checkReads(t, &corpusio.ReadConfig{Texts: corpus}, path, "Tiene [tos](S)")
	}
	for path, want := range map[string]string{"x.xlsx": "cannot be written", "x.parquet": "name the format", "x.txt": "name the format", "": "no output"} {
		if err := new(corpusio.Files).Write(path, corpus, nil); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v", path, err)
		}
	}
	if err := new(corpusio.Files).Write("twice.tsv", append(corpus, corpus...), nil); !strings.Contains(fmt.Sprint(err), "two documents") {
		t.Errorf("two documents with one ID: %v", err)
	}
}

func TestSectionsAndLanguagesAreKeptOrShareTheNoteOnScores(t *testing.T) {
	fixture.InFolder(t, nil)
	corpus := medspan.Corpus{{ID: "a", Text: "tos", Language: "es", Entities: []medspan.Entity{{Span: medspan.Span{End: 3}, Label: "S", Score: 1, Section: "plan"}}}}
	for path, want := range map[string]string{
		"b.jsonl": "", "b.html": "",
		"b.bioc.json": "bioc-json has no place for scores (1)\n",
		"b.xml":       "bioc has no place for scores, sections and languages (3)\n",
		"b/":          "brat has no place for scores, sections and languages (3)\n",
	} {
		var files corpusio.Files
		fixture.Check(t, files.Write(path, corpus, nil))
		corpustest.Equal(t, files.TakeReport().String(), want)
	}
	for _, path := range []string{"b.jsonl", "b.bioc.json"} {
		read, err := new(corpusio.Files).Read(nil, path)
		fixture.Check(t, err)
		corpustest.Equal(t, []any{read[0].Language, read[0].Entities[0].Section, len(read[0].Custom)}, []any{"es", medspan.SectionPlan, 0})
	}
}

func TestTheReportCountsWhatAFormatCannotHold(t *testing.T) {
	fixture.InFolder(t, map[string]string{"a.jsonl": `{"id":7,"text":"tos","meta":{"age":67},"bed":1,"entities":[` +
		`{"id":1,"start":0,"end":3,"label":"Signo clínico","score":0.5,"by":"me","links":[{"system":"ICD","code":"R05"},{"code":"R06"}]}]}`})
	const keys = " has no place for users' own keys (3)\n"
	for path, want := range map[string]string{
		"b.jsonl": "",
		"b.html":  "html" + keys,
		"b/":      "brat" + keys + "brat has no place for scores (1)\n" + `brat does not allow the name "Signo clínico", which was written as Signo_clínico (1)` + "\n",
		"b.tsv": "tsv" + keys + "tsv has no place for codes after an entity's first (1)\n" +
			"tsv has no place for scores (1)\n",
		"b.conll": "conll" + keys + "conll has no place for codes (2)\nconll has no place for scores (1)\n",
	} {
		var files corpusio.Files
		corpus, err := files.Read(nil, "a.jsonl")
		fixture.Check(t, errors.Join(err, files.Write(path, corpus, nil)))
		corpustest.Equal(t, files.TakeReport().String(), want)
	}
}

func needsUnix(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links and modes are Unix's")
	}
}

func TestWhatWasReadIsGuardedWithoutACheck(t *testing.T) {
	needsUnix(t)
	fixture.InFolder(t, map[string]string{
		"data/notes/a.txt": "tos", "one/b.txt": "sed", "links/.keep": "", "nested/.keep": "", "hard/.keep": "", "dangling/.keep": "", "in.jsonl": document,
	})
	fixture.Check(t, errors.Join(
		os.Symlink("../data/notes/a.txt", "links/x.ann"), os.Symlink("../data/notes", "nested/sub"), os.Link("one/b.txt", "hard/c.txt"),
		os.Symlink("../data/notes/a.ann", "dangling/a.ann"),
	))
	var files corpusio.Files
	corpus, err := files.Read(nil, "data/notes", "one/b.txt", "in.jsonl")
	fixture.Check(t, err)
	for path, refused := range map[string]bool{
		"in.jsonl": true, "data/notes/": true, "data/notes/sub/": true, "data/": true, "one/": true, "one/b.ann": true, "one/B.A1.gz": true,
		"links/": true, "nested/": true, "hard/": true, "dangling/": true,
		"data/notes/out.jsonl": false, "data/notes/.out/": false, "one/c.ann": false, "data/out/": false,
	} {
		cfg := &corpusio.WriteConfig{Format: corpusio.JSONL}
		if strings.HasSuffix(path, "/") {
			cfg.Format, cfg.Brat.Overwrite = corpusio.Brat, true
		}
		if err := files.Write(path, corpus, cfg); errors.Is(err, corpusio.ErrIsInput) != refused || !refused && err != nil {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestARedirectedStreamIsGuardedToo(t *testing.T) {
	fixture.InFolder(t, map[string]string{"in.jsonl": document})
	file, err := os.OpenFile("in.jsonl", os.O_RDWR, 0)
	fixture.Check(t, err)
	defer file.Close()
	defer func(in, out *os.File) { os.Stdin, os.Stdout = in, out }(os.Stdin, os.Stdout)
	os.Stdin, os.Stdout = file, file
	for input, output := range map[string]string{"-": "in.jsonl", "in.jsonl": "-"} {
		var files corpusio.Files
		if err := errors.Join(files.AddInputs(input), files.Check(corpusio.Output{Path: output})); !errors.Is(err, corpusio.ErrIsInput) {
			t.Errorf("from %s to %s: %v", input, output, err)
		}
	}
}

func TestARecordThatIsSkippedWhileWritingKeepsTheInput(t *testing.T) {
	fixture.InFolder(t, map[string]string{"in.jsonl": document})
	var files corpusio.Files
	fixture.Check(t, errors.Join(files.AddInputs("in.jsonl"), files.Check(corpusio.Output{Path: "in.jsonl", Replaces: []string{"in.jsonl"}})))
	err := files.WriteFile("in.jsonl", func(io.Writer) error { files.Skip(); return nil })
	if content, _ := os.ReadFile("in.jsonl"); err == nil || string(content) != document {
		t.Errorf("got %v, and the content %q", err, content)
	}
}

func TestAPrivateFolderMakesItsFilesPrivate(t *testing.T) {
	needsUnix(t)
	fixture.InFolder(t, map[string]string{"home/notes/a.txt": "tos", "open/b.txt": "sed", "linked/.keep": ""})
	fixture.Check(t, errors.Join(os.Chmod("home", 0o700), os.Symlink("../home/notes/a.txt", "linked/a.txt")))
	usual, err := os.Stat("open/b.txt")
	fixture.Check(t, err)
	for i, c := range []struct {
		input, folder string
		want          os.FileMode
	}{
		{"home", "", 0o600}, {"home/notes/a.txt", "", 0o600}, {"linked", "", 0o600}, {"-", "", 0o600},
		{"home/notes", "home/", usual.Mode()}, {"open", "", usual.Mode()},
	} {
		onStdin(t, "tos")
		var files corpusio.Files
		corpus, err := files.Read(nil, c.input)
		path := fmt.Sprint(c.folder, i, ".jsonl")
		fixture.Check(t, errors.Join(err, files.Write(path, corpus, nil)))
		if info, _ := os.Stat(path); info.Mode() != c.want {
			t.Errorf("from %s, %s has the mode %v", c.input, path, info.Mode())
		}
	}
}

func TestAFolderThatCannotTakeItsPlaceIsKept(t *testing.T) {
	t.Chdir(t.TempDir())
	err := new(corpusio.Files).SaveFolder("model", func(dir string) error {
		return errors.Join(os.WriteFile(dir+"/weights", []byte("trained"), 0o666), os.WriteFile("model", []byte("made meanwhile"), 0o666))
	}, nil)
	_, kept, _ := strings.Cut(fmt.Sprint(err), "is in ")
	if content, _ := os.ReadFile(kept + "/weights"); string(content) != "trained" {
		t.Errorf("got %v", err)
	}
}
