package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

const models = "../../internal/testkit/fixture/testdata/"

// asProgram makes this test's binary act as the program, which then has Beam's flags.
const asProgram = "MEDSPAN_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
		return
	}
	m.Run()
}

func sortedLines(t *testing.T, path string) []string {
	t.Helper()
	text, err := os.ReadFile(path)
	fixture.Check(t, err)
	return slices.Sorted(strings.Lines(string(text)))
}

// execute runs a command, which must exit with the given status.
func execute(t *testing.T, status int, command ...string) (messages string) {
	t.Helper()
	process := exec.CommandContext(t.Context(), command[0], command[1:]...)
	process.Env = append(os.Environ(), asProgram+"=1")
	output, err := process.CombinedOutput()
	if process.ProcessState.ExitCode() != status {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return string(output)
}

func TestPrismGivesTheOutputOfAnnotate(t *testing.T) {
	addresses, err := net.InterfaceAddrs()
	fixture.Check(t, err)
	if slices.ContainsFunc(addresses, func(a net.Addr) bool { return !a.(*net.IPNet).IP.IsLoopback() }) {
		t.Skip("Prism listens on all interfaces: .ci/beam runs this test where there is only loopback")
	}
	compareWithAnnotate(t, os.Args[0], "-runner", "prism")
}

func TestTheDefaultRunnerGivesTheOutputOfAnnotate(t *testing.T) {
	if messages := compareWithAnnotate(t, os.Args[0]); !strings.Contains(messages, "direct runner") {
		t.Errorf("the job did not run in the process:\n%s", messages)
	}
}

// compareWithAnnotate runs jobs with a command, and returns what the first one said.
func compareWithAnnotate(t *testing.T, beam ...string) (messages string) {
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	first, second := "\ufeff", "not JSON\n\n{\"text\":\"n\xe1usea\"}\n"+`{"text":"`+strings.Repeat("tos ", 300)+`"}`+"\n"
	for i := range 1000 {
		first += fmt.Sprintf(`{"id":"a%d","text":"Refiere tos. %sTiene fiebre.","meta":{"n":"%[1]d"}}`+"\r\n", i, strings.Repeat("Sin cambios. ", i%50))
		second += fmt.Sprintf(`{"id":"b%d","text":"Náusea y diabetes.","entities":[{"start":0,"end":6}]}`+"\n", i)
	}
	fixture.Check(t, errors.Join(
		os.WriteFile(in("in-1.jsonl"), []byte(first), 0o666), os.WriteFile(in("in-2.jsonl"), []byte(second), 0o666),
		os.WriteFile(in("terms.txt"), []byte("R05||Tos\nR50||Fiebre\nE14||Diabetes\n"), 0o666),
	))
	encoder, err := filepath.Abs(models + "roberta")
	fixture.Check(t, err)
	execute(t, 0, "go", "run", "-C", "../..", "./cmd/medspan", "link", "-terms", in("terms.txt"), "-encoder", encoder, "-save", in("linker"))

	flags := []string{"-model", filepath.Join(filepath.Dir(encoder), "tagger-version1"), "-linker", in("linker"), "-limits", "document=1000"}
	execute(t, 1, slices.Concat([]string{"go", "run", "-C", "../..", "./cmd/medspan", "annotate", "-o", in("want.jsonl"), in("in-1.jsonl"), in("in-2.jsonl")}, flags)...)
	messages = execute(t, 1, slices.Concat(beam, []string{"-input", in("in-*.jsonl"), "-o", in("got.jsonl")}, flags)...)

	want := sortedLines(t, in("want.jsonl"))
	if len(want) != 2000 || !strings.Contains(want[0], `"code":"R05"`) || !strings.Contains(messages, "3 documents failed") {
		t.Fatalf("annotate wrote %d lines, from %s, and the job said:\n%s", len(want), want[0], messages)
	}
	corpustest.Equal(t, sortedLines(t, in("got.jsonl")), want)
	corpustest.Equal(t, len(sortedLines(t, in("got.jsonl.failed"))), 3)

	// A bundle of the same parts gives the same lines.
	execute(t, 0, slices.Concat([]string{"go", "run", "-C", "../..", "./cmd/medspan", "bundle", "-o", in("p.medspan")}, flags)...)
	execute(t, 1, slices.Concat(beam, []string{"-input", in("in-*.jsonl"), "-o", in("got.jsonl"), "-bundle", in("p.medspan"), "-limits", "document=1000"})...)
	corpustest.Equal(t, sortedLines(t, in("got.jsonl")), want)

	// A clean rerun leaves no notes of the last one, and private notes give a private result.
	fixture.Check(t, errors.Join(os.WriteFile(in("clean.jsonl"), []byte(`{"id":1,"text":"tos","ward":3}`), 0o600), os.Remove(in("got.jsonl"))))
	execute(t, 0, slices.Concat(beam, []string{"-input", in("clean.jsonl"), "-o", in("got.jsonl")}, flags)...)
	info, err := os.Stat(in("got.jsonl"))
	fixture.Check(t, err)
	left, _ := filepath.Glob(in("[.g]*"))
	corpustest.Equal(t, []any{left, info.Mode().String(), strings.Contains(sortedLines(t, in("got.jsonl"))[0], `"ward":3`)}, []any{[]string{in("got.jsonl")}, "-rw-------", true})

	if messages := execute(t, 1, append(beam, "-model", models+"tagger-version1", "-batch-tokens", "-1", "-input", in("clean.jsonl"), "-o", in("none"))...); !strings.Contains(messages, "-1") {
		t.Errorf("-batch-tokens does not reach the workers:\n%s", messages)
	}
	if messages := execute(t, 1, append(beam, "-model", encoder, "-input", in("in-1.jsonl"), "-o", in("none"))...); !strings.Contains(messages, "not a tagger") {
		t.Errorf("a model that cannot be loaded gives:\n%s", messages)
	}
	return messages
}

func TestNoOutputIsAnInput(t *testing.T) {
	fixture.InFolder(t, map[string]string{"notes/a.jsonl": "{}", "model/config.json": "{}"})
	fixture.Check(t, errors.Join(os.Symlink("notes/a.jsonl", "link"), os.Link("notes/a.jsonl", "hard"), os.Symlink("notes", "alias")))
	for path, refused := range map[string]bool{
		"notes/a.jsonl": true, "notes/new.jsonl": true, "alias/new.jsonl": true, "link": true, "hard": true, "model/config.json": true, "failed": true,
		"notes/out.ndjson": false, "out.jsonl": false, "gs://notes/a.jsonl": false,
	} {
		if err := checkOutputs(new(corpusio.Files), Models{Tagger: "model"}, "notes/*.jsonl", path, "failed"); (err != nil) != refused {
			t.Errorf("%s: got %v", path, err)
		}
	}
	if checkOutputs(new(corpusio.Files), Models{}, "gs://notes/*.jsonl", "gs://notes/out.jsonl") == nil {
		t.Error("an output among the inputs in a bucket passes")
	}
}

func TestAWorkerLoadsTheModelsOnce(t *testing.T) {
	first, second := annotateFn{Models: Models{Tagger: models + "tagger-version1"}}, annotateFn{}
	sent, err := json.Marshal(first)
	fixture.Check(t, errors.Join(err, json.Unmarshal(sent, &second), first.Setup(t.Context()), second.Setup(t.Context())))
	if first.pipeline != second.pipeline {
		t.Error("two DoFns have a pipeline each")
	}
}

// picky notes the size of each call, and fails the document with the ID 5.
type picky struct{ calls []int }

func (p *picky) Annotate(_ context.Context, docs ...*medspan.Document) error {
	p.calls = append(p.calls, len(docs))
	if i := slices.IndexFunc(docs, func(doc *medspan.Document) bool { return doc.ID == "5" }); i >= 0 {
		return &medspan.DocumentError{Document: docs[i], Err: errors.New("refused")}
	}
	return nil
}

func TestABundleIsAnnotatedInBatches(t *testing.T) {
	annotator := &picky{}
	fn, annotated, failed := annotateFn{pipeline: medspan.Pipeline{annotator}}, 0, []string(nil)
	count, keep := func(string) { annotated++ }, func(record string) { failed = append(failed, record) }
	fn.StartBundle(t.Context(), count, keep)
	fixture.Check(t, fn.ProcessElement(t.Context(), `{"id":5}`, count, keep))
	for range 300 {
		fixture.Check(t, fn.ProcessElement(t.Context(), fmt.Sprintf("%-1024s", `{"text":"tos"}`), count, keep))
	}
	fixture.Check(t, fn.FinishBundle(t.Context(), count, keep))
	corpustest.Equal(t, []any{annotator.calls, annotated, failed}, []any{[]int{257, 44}, 300, []string{`{"error":"document \"5\": refused","input":"{\"id\":5}"}`}})
}
