package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/pipeline"
)

func inBatchFolder(t *testing.T, files map[string]string) {
	t.Helper()
	fixture.InFolder(t, files)
	fixture.Check(t, os.CopyFS("tagger", os.DirFS(fixture.Dir("tagger-version1"))))
	t.Cleanup(func() { medspan.SetLimits(medspan.Limits{}) })
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	fixture.Check(t, err)
	return string(text)
}

func ids(t *testing.T, jsonl string) (all []string) {
	t.Helper()
	for doc, err := range medspan.ScanJSONL(strings.NewReader(jsonl), nil) {
		fixture.Check(t, err)
		all = append(all, doc.ID)
	}
	return all
}

func TestBadDocumentsAreReportedAndLeftOut(t *testing.T) {
	inBatchFolder(t, map[string]string{
		"in.jsonl": `{"id":"1","text":"tos"}` + "\n{\"id\":\"2\",\"text\":\"n\xe1usea\"}\n" + `{"id":"3","te` + "\n" +
			`{"id":"4","text":"Refiere tos y fiebre."}` + "\n" + `{"id":"5","text":"` + strings.Repeat("a", 5000) + "\"}\n" + `{"id":"6","text":""}`,
		"notes/7.txt": "n\xe1usea", "notes/8.txt": "tos", "empty.jsonl": "", "9.txt": "n\xe1usea",
	})
	const args = "-model tagger -limits document=20,line=1KB in.jsonl empty.jsonl 9.txt notes"
	output, messages, err := runMedspan(t, "annotate "+args)
	corpustest.Equal(t, ids(t, output), []string{"1", "6", "8"})
	corpustest.Equal(t, fmt.Sprint(err), "wrote 3 documents, and left out 7 bad records")
	for _, want := range []string{"in.jsonl:2: text is not valid", "in.jsonl:3: each line", "in.jsonl:4: past a limit", "in.jsonl:5: past a limit", "-limits raises", "empty.jsonl holds no", "7.txt:1", "9.txt:1"} {
		if !strings.Contains(messages, want) {
			t.Errorf("%q is not in:\n%s", want, messages)
		}
	}

	_, _, err = runMedspan(t, "annotate -lenient "+args)
	fixture.Check(t, err)

	before := read(t, "in.jsonl")
	for _, flags := range []string{"-force", "-lenient -force", "-force -replace-input", "-lenient -force -replace-input", "-lenient -resume -replace-input"} {
		if _, _, err = runMedspan(t, "annotate -model tagger -o in.jsonl in.jsonl "+flags); err == nil || read(t, "in.jsonl") != before {
			t.Errorf("%s: an input lost its bad documents: %v", flags, err)
		}
	}
}

// repeatedDocuments has documents with no ID and exact duplicates, which differ only in position.
const repeatedDocuments = `{"id":"a","text":"Refiere tos."}
{"text":"Tiene fiebre."}
{"text":"Tiene fiebre."}
not JSON
{"id":"a","text":"Refiere tos."}
{"id":"ñ","text":""}
`

// interrupt leaves the whole journal of a run, which fails at its end since it would replace an input that has a bad record.
func interrupt(t *testing.T, args string) string {
	t.Helper()
	fixture.Check(t, os.WriteFile("out.jsonl", []byte(read(t, "in.jsonl")), 0o666))
	_, _, err := runMedspan(t, "annotate -force -replace-input -o out.jsonl out.jsonl "+args)
	if !strings.Contains(fmt.Sprint(err), "is not replaced") {
		t.Fatalf("got %v", err)
	}
	fixture.Check(t, os.Remove("out.jsonl"))
	return read(t, "out.jsonl.partial")
}

func TestResumingFromAKillAtAnyByte(t *testing.T) {
	inBatchFolder(t, map[string]string{"in.jsonl": repeatedDocuments})
	_, _, wantErr := runMedspan(t, "annotate -model tagger -o want.jsonl in.jsonl")
	want := read(t, "want.jsonl")
	corpustest.Equal(t, ids(t, want), []string{"a", "", "", "a", "ñ"})
	header, results, _ := strings.Cut(interrupt(t, "-model tagger"), "\n")
	for cut := range len(results) + 1 {
		if cut%40 != 0 && !strings.Contains(results[max(0, cut-2):min(cut+1, len(results))], "\n") {
			continue
		}
		for _, garbage := range []string{"", "\x00\x00\x00\n"} {
			fixture.Check(t, os.WriteFile("out.jsonl.partial", []byte(header+"\n"+results[:cut]+garbage), 0o600))
			_, messages, err := runMedspan(t, "annotate -threads 1 -model tagger -resume -o out.jsonl in.jsonl")
			kept := strings.Count(results[:cut], "\n")
			if got := read(t, "out.jsonl"); got != want || fmt.Sprint(err) != wantErr.Error() || kept > 0 && !strings.Contains(messages, fmt.Sprint("kept ", kept)) {
				t.Fatalf("cut at %d: %v\n%s%s", cut, err, messages, got)
			}
			if _, err := os.Stat("out.jsonl.partial"); !errors.Is(err, fs.ErrNotExist) {
				t.Fatalf("the journal is still there: %v", err)
			}
		}
	}
}

func TestResumingComparesContentAndNotNames(t *testing.T) {
	const input = `{"id":"a","text":"tos","entities":[{"start":0,"end":3,"label":"S"}],"ward":3}` + "\nnot JSON\n"
	const tagged, linked = "-model tagger -terms terms.txt -encoder encoder", "-linker linker -train train.jsonl"
	edit := func(name, old, replacement string) func() {
		return func() {
			if !strings.Contains(read(t, name), old) {
				t.Fatalf("%s lacks %q", name, old)
			}
			fixture.Check(t, os.WriteFile(name, []byte(strings.Replace(read(t, name), old, replacement, 1)), 0o666))
		}
	}
	flipWeight := func(name string) func() {
		return func() {
			weights := []byte(read(t, name))
			weights[len(weights)-4] ^= 1
			fixture.Check(t, os.WriteFile(name, weights, 0o666))
		}
	}
	for _, c := range []struct {
		args   string
		change func()
		want   string
	}{
		{tagged, edit("terms.txt", "R05", "R06"), "the terminology has changed"},
		{tagged, flipWeight("tagger/model.safetensors"), "the tagger has changed"},
		{tagged, edit("tagger/config.json", "{", `{"layer_norm_eps":0.1,`), "the tagger has changed"},
		{tagged, flipWeight("encoder/model.safetensors"), "the encoder has changed"},
		{tagged, edit("in.jsonl", `"ward":3`, `"ward":4`), "the input has changed"},
		{linked, edit("in.jsonl", `"label":"S"`, `"label":"T"`), "the input has changed"},
		{linked, edit("train.jsonl", "R51", "R52"), "the terminology has changed"},
		{linked, func() { _, _, _ = runMedspan(t, "annotate -terms R06.txt -save linker in.jsonl") }, "the linker has changed"},
	} {
		inBatchFolder(t, map[string]string{
			"in.jsonl": input, "terms.txt": "R05||tos\n", "R06.txt": "R06||tos\n",
			"train.jsonl": `{"text":"cefalea","entities":[{"start":0,"end":7,"links":[{"code":"R51"}]}]}`,
		})
		fixture.Check(t, os.CopyFS("encoder", os.DirFS(fixture.Dir("roberta"))))
		_, _, err := runMedspan(t, "annotate -lenient -terms terms.txt -save linker in.jsonl")
		fixture.Check(t, err)
		journal := interrupt(t, c.args)

		// Under other names, the same content goes on.
		copied := t.TempDir()
		fixture.Check(t, errors.Join(os.CopyFS(copied, os.DirFS(".")), os.Rename(copied, "copy")))
		moved := strings.NewReplacer(" tagger", " copy/tagger", " encoder", " copy/encoder", " linker", " copy/linker", " t", " copy/t").Replace(c.args)
		_, messages, err := runMedspan(t, "annotate -lenient -resume -o copy/out.jsonl copy/in.jsonl "+moved)
		if err != nil || !strings.Contains(messages, "kept 1") {
			t.Errorf("%s: got %v\n%s", moved, err, messages)
		}

		c.change()
		_, _, err = runMedspan(t, "annotate -lenient -resume -o out.jsonl in.jsonl "+c.args)
		if err == nil || !strings.Contains(err.Error(), c.want) || read(t, "out.jsonl.partial") != journal {
			t.Errorf("%s: got %v, want %q", c.args, err, c.want)
		}
	}
}

func TestAJournalOfVersion2Resumes(t *testing.T) {
	kept := read(t, filepath.Join("testdata", "journal-version2"))
	inBatchFolder(t, map[string]string{"in.jsonl": repeatedDocuments, "terms.txt": "R05||tos\n", "out.jsonl.partial": kept})
	_, messages, err := runMedspan(t, "annotate -model tagger -terms terms.txt -candidates 1 -resume -o out.jsonl in.jsonl")
	output := read(t, "out.jsonl")
	corpustest.Equal(t, ids(t, output), []string{"a", "", "a", "ñ"})
	if !strings.Contains(output, `"label":"EARLIER"`) || !strings.Contains(messages, "its weights are damaged") || err == nil {
		t.Errorf("got %v\n%s%s", err, messages, output)
	}
}

const headerOfVersion1 = `{"medspan_journal":1,"settings":["-model=tagger"]}` + "\n"

func TestResultsOfVersion1ThatLackUsersKeysAreMadeAgain(t *testing.T) {
	inBatchFolder(t, map[string]string{"in.jsonl": `{"id":7,"text":"","ward":3}`, "out.jsonl.partial": headerOfVersion1 + `{"id":"7"}` + "\n"})
	_, _, err := runMedspan(t, "annotate -model tagger -resume -o out.jsonl in.jsonl")
	fixture.Check(t, err)
	corpustest.Equal(t, read(t, "out.jsonl"), `{"id":7,"text":"","language":"unknown","ward":3}`+"\n")

	inBatchFolder(t, map[string]string{"in.jsonl": `{"id":"7","language":"ca"}`, "out.jsonl.partial": headerOfVersion1 + `{"id":"7"}` + "\n"})
	_, _, err = runMedspan(t, "annotate -model tagger -resume -o out.jsonl in.jsonl")
	fixture.Check(t, err)
	corpustest.Equal(t, read(t, "out.jsonl"), `{"id":"7","language":"ca"}`+"\n")
}

func TestAResumedJobWritesAllItsDocumentsInAnyFormat(t *testing.T) {
	const first = `{"id":"a","text":"Refiere tos.","entities":[{"start":0,"end":7,"label":"EARLIER"}]}` + "\n"
	inBatchFolder(t, map[string]string{"in.jsonl": `{"id":"a","text":"Refiere tos."}` + "\n" + `{"id":"b","text":"Refiere tos."}`, "out.tsv.partial": headerOfVersion1 + first})
	_, _, err := runMedspan(t, "annotate -model tagger -assert=false -resume -o out.tsv in.jsonl")
	fixture.Check(t, err)
	corpustest.Equal(t, strings.Split(read(t, "out.tsv"), "\n")[1:], []string{"a\tEARLIER\t0\t7\tRefiere", "b\tSINTOMA\t8\t11\ttos", ""})
}

func TestWhatCannotBeWrittenStopsTheJobBeforeTheModelLoads(t *testing.T) {
	inBatchFolder(t, map[string]string{
		"none.jsonl": `{"id":"a","text":"tos"}` + "\n" + `{"text":"tos"}`, "twice.jsonl": `{"id":"a","text":"tos"}` + "\n" + `{"id":"a","text":"sed"}`,
		"notes/a.txt": "tos", "out/a.txt": "Another text.",
	})
	for args, want := range map[string]string{
		"-o x.tsv none.jsonl": "document 2 has no ID", "-to tsv none.jsonl": "has no ID", "-o x.csv twice.jsonl": "two documents have the ID",
		"-o x.conll none.jsonl": "needs an ID", "-o x.pubtator none.jsonl": "needs an ID", "-o new/ twice.jsonl": "the same ID",
		"-o out/ notes": "-force replaces it", "-o x.xlsx notes": "cannot be written", "-terms missing.tsv notes": "missing.tsv",
	} {
		if _, _, err := runMedspan(t, "annotate -model ./absent "+args); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", args, err, want)
		}
	}
	left, _ := filepath.Glob("*.partial")
	corpustest.Equal(t, len(left), 0)
}

func TestAJournalOfVersion1Resumes(t *testing.T) {
	kept := read(t, filepath.Join("testdata", "journal-version1"))
	inBatchFolder(t, map[string]string{"in.jsonl": repeatedDocuments, "out.jsonl.partial": kept})
	_, messages, err := runMedspan(t, "annotate -model tagger -resume -o out.jsonl in.jsonl")
	output := read(t, "out.jsonl")
	corpustest.Equal(t, ids(t, output), []string{"a", "", "a", "ñ"})
	if !strings.Contains(output, `"label":"EARLIER"`) || !strings.Contains(messages, "its weights are damaged") || err == nil {
		t.Errorf("got %v\n%s%s", err, messages, output)
	}
}

func TestAFailedWriteKeepsTheWork(t *testing.T) {
	inBatchFolder(t, map[string]string{"notes/a.txt": "Refiere tos.", "out/a.ann": "T1\tOLD 0 7\tRefiere\n"})
	_, messages, err := runMedspan(t, "annotate -model tagger -assert=false -o out/ notes")
	if !errors.Is(err, fs.ErrExist) || !strings.Contains(messages, "out.partial: -resume goes on") {
		t.Fatalf("got %v\n%s", err, messages)
	}
	_, messages, err = runMedspan(t, "annotate -model tagger -assert=false -resume -force -o out/ notes")
	if err != nil || !strings.Contains(messages, "kept 1") || read(t, "out/a.ann") != "T1\tSINTOMA 8 11\ttos\n" {
		t.Errorf("got %v\n%s", err, messages)
	}
}

func TestAJournalThatDoesNotFitIsRefusedAndKept(t *testing.T) {
	const first = `{"id":"a","text":"Refiere tos."}` + "\n"
	for _, c := range []struct{ journal, args, want string }{
		{headerOfVersion1 + first, "", "go on with -resume"},
		{headerOfVersion1 + first, "-resume -labels X", "had the settings [-model=tagger]"},
		{headerOfVersion1 + strings.Replace(first, "tos", "fiebre", 1), "-resume", `the input has changed since the interrupted run, at the document "a"`},
		{headerOfVersion1 + first + first, "-resume", "has fewer documents"},
		{strings.Replace(headerOfVersion1, "1", "3", 1) + first, "-resume", "version 3"},
		{"my notes", "-resume", "is in the way"},
	} {
		inBatchFolder(t, map[string]string{"in.jsonl": first, "out.jsonl.partial": c.journal})
		_, _, err := runMedspan(t, "annotate -model tagger -o out.jsonl in.jsonl "+c.args)
		if !strings.Contains(fmt.Sprint(err), c.want) || read(t, "out.jsonl.partial") != c.journal {
			t.Errorf("%v: got %v", c, err)
		}
		_, _, err = runMedspan(t, "annotate -model tagger -force -o out.jsonl in.jsonl")
		fixture.Check(t, err)
	}

	running, err := pipeline.StartJob(new(corpusio.Files), nil, "out.jsonl", nil)
	fixture.Check(t, err)
	defer running.Close()
	if _, _, err := runMedspan(t, "annotate -model tagger -force -o out.jsonl in.jsonl"); !strings.Contains(fmt.Sprint(err), "another process") {
		t.Errorf("beside a running job: %v", err)
	}
}
