package main

import (
	"errors"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/pipeline"
)

func inMatchFolder(t *testing.T) {
	inBatchFolder(t, map[string]string{
		"note.txt":  "Refiere tos. Niega cefaleas. Madre con colitis ulcerosa.",
		"names.tsv": "code\tterm\nhead\tDolor de cabeza\ncolitis\tColitis\nulcerative\tColitis ulcerosa\n",
		"cough.tsv": "code\tterm\ncough\ttos\n",
	})
}

func TestMatchFindsLinksAndAssesses(t *testing.T) {
	inMatchFolder(t)
	for _, args := range []string{"-terms names.tsv -save saved", "-linker saved"} {
		output, _, err := runMedspan(t, "annotate -match "+args+" note.txt")
		for _, want := range []string{`"text":"cefaleas"`, `"label":"CONCEPT"`, `"name":"Dolor de cabeza"`, `"negated":true`, `"code":"ulcerative"`, `"code":"colitis"`, `"family":true`} {
			if err != nil || !strings.Contains(output, want) {
				t.Errorf("%s: want %s, got %v\n%s", args, want, err, output)
			}
		}
	}
	output, _, err := runMedspan(t, "annotate -match -outermost -terms DISEASE=names.tsv note.txt")
	if err != nil || strings.Count(output, `"label":"DISEASE"`) != 2 {
		t.Error(err, output)
	}
}

func TestTaggersAndListsCombine(t *testing.T) {
	inMatchFolder(t)
	entities := func(args string) string {
		output, _, err := runMedspan(t, "annotate -assert=false -to tsv "+args+" note.txt")
		fixture.Check(t, err)
		var texts []string
		for _, row := range strings.Split(strings.TrimSpace(output), "\n")[1:] {
			texts = append(texts, strings.Split(row, "\t")[4])
		}
		return strings.Join(texts, "|")
	}
	const lists = "-model tagger -terms SINTOMA=names.tsv -terms ENFERMEDAD=cough.tsv "
	alone := entities("-model tagger")
	for args, want := range map[string]string{
		"-model tagger -model tagger":         alone,
		"-model tagger -model tagger -vote 2": alone,
		lists + "-match":                      "tos|cefaleas|colitis|ulcerosa",
		lists + "-match -per-label":           "tos|tos|cefaleas|colitis|colitis ulcerosa|ulcerosa",
		lists + "-cutter":                     "",
		lists + "-cutter -adder":              "tos|colitis ulcerosa",
	} {
		if got := entities(args); got != want || alone == "" {
			t.Errorf("%s: got %q, want %q", args, got, want)
		}
	}
}

func TestFlagsThatWouldDoNothingAreRefused(t *testing.T) {
	inMatchFolder(t)
	for args, want := range map[string]string{
		"-match": "give -terms or -linker", "-terms names.tsv -outermost": "needs -match", "-model tagger -cutter": "-terms or -linker",
		"-model tagger -vote 1": "several taggers", "-model tagger -model tagger -vote 3": "from 1 to the 2", "-model tagger -per-label": "for fusion",
		"-model tagger -adder -terms OTHER=names.tsv": "LABEL=FILE", "-match -terms names.tsv -keep-case": "needs -model",
	} {
		if _, _, err := runMedspan(t, "annotate "+args+" note.txt"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", args, err)
		}
	}
}

func TestANoteWithNothingToFindItGetsAdvice(t *testing.T) {
	inMatchFolder(t)
	for _, args := range []string{"", "-terms names.tsv "} {
		_, messages, err := runMedspan(t, "annotate "+args+"note.txt")
		if err != nil || !strings.Contains(messages, "-match") || !strings.Contains(messages, "-model") {
			t.Error(err, messages)
		}
	}
}

func TestAJobDoesNotResumeWithOtherFinders(t *testing.T) {
	inMatchFolder(t)
	fixture.Check(t, os.CopyFS("other", os.DirFS(fixture.Dir("tagger-version1"))))
	fixture.Check(t, os.CopyFS("out", fstest.MapFS{"note.ann": {Data: []byte("T1\tOLD 0 7\tRefiere\n")}}))
	const annotate = "annotate -assert=false -terms names.tsv -o out/ note.txt -model tagger "
	_, messages, _ := runMedspan(t, annotate+"-match")
	if !strings.Contains(messages, "-resume goes on") {
		t.Fatal(messages)
	}
	for _, args := range []string{"", "-match -outermost", "-match -model other"} {
		if _, _, err := runMedspan(t, annotate+"-resume -force "+args); !errors.Is(err, pipeline.ErrCannotResume) {
			t.Errorf("%q: got %v", args, err)
		}
	}
	_, _, err := runMedspan(t, annotate+"-resume -force -match")
	fixture.Check(t, err)
}

func TestTrainNERSearchesSettings(t *testing.T) {
	inFolderOfExamples(t)
	const train = "train-ner -model models/sapbert -train corpus/train -hold-out 0.3 -epochs 1 -o found "
	output, _, err := runMedspan(t, train+"-search lr=1e-3,1e-4 -search batch=2 -log trials.json")
	_, logErr := os.Stat("trials.json")
	if err != nil || logErr != nil || strings.Count(output, "-batch 2 -lr") != 2 || !strings.Contains(output, "Saved epoch 1") {
		t.Error(err, logErr, output)
	}
	for _, args := range []string{"-search seed=1,2", "-search lr=fast", "-one-at-a-time"} {
		if _, _, err := runMedspan(t, train+args); err == nil {
			t.Errorf("%s was accepted", args)
		}
	}
}
