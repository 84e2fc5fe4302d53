package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/testkit/fixture"
)

// assessedNotes returns JSONL in which zzz negates and xx is the left side, as no rules know.
func assessedNotes(n int) string {
	var lines strings.Builder
	for i := range n {
		text, marks := "Tiene y y", `"assertion":{}`
		if i%2 == 0 {
			text, marks = "Tiene zzz", `"assertion":{"negated":true}`
		}
		text += " tos"
		if i%3 == 0 {
			text, marks = text+" xx", marks+`,"attrs":{"side":"left"}`
		}
		fmt.Fprintf(&lines, `{"id":"%d","language":"es","text":"%s %[1]d","entities":[{"start":10,"end":13,"label":"S",%[3]s}]}`+"\n", i, text, marks)
	}
	return lines.String()
}

func trainAssertionFiles(t *testing.T, args string) (string, error) {
	t.Helper()
	fixture.InFolder(t, map[string]string{"notes.jsonl": assessedNotes(60), "few.jsonl": assessedNotes(6)})
	fixture.Check(t, os.CopyFS("tagger", os.DirFS(fixture.Dir("bert"))))
	output, messages, err := runMedspan(t, "train-assertion -model tagger "+args)
	return messages + output, err
}

func TestTrainAssertion(t *testing.T) {
	printed, err := trainAssertionFiles(t, "-train notes.jsonl -attrs side -epochs 20 -lr 0.01 -hold-out 0.2 -checkpoint run -history run.json -o out")
	fixture.Check(t, err)
	for _, want := range []string{
		"48 training and 12 dev", "the rules keep deciding uncertain, hypothetical, historical, family",
		`negated +\d+ +\d+ +1.0000 +1.0000 +0.0000 +S\n`, `side +\d+ +\d+ +1.0000 +- +- +S\n`, "in out, with a dev F1 of 1.0000.",
	} {
		if !regexp.MustCompile(want).MatchString(printed) {
			t.Errorf("want %q in\n%s", want, printed)
		}
	}
	_, historyErr := os.Stat("run.json")
	if _, err := os.Stat("run"); !os.IsNotExist(err) || historyErr != nil {
		t.Errorf("the checkpoint: %v; the history: %v", err, historyErr)
	}
}

func TestAnnotateWithAClassifier(t *testing.T) {
	_, err := trainAssertionFiles(t, "-train notes.jsonl -attrs side -epochs 15 -lr 0.01 -o both")
	fixture.Check(t, err)
	_, _, err = runMedspan(t, "train-assertion -model both -train notes.jsonl -flags none -attrs side -epochs 5 -lr 0.01 -o side")
	fixture.Check(t, err)
	const note = `{"language":"es","text":"Tiene zzz tos xx 1","entities":[{"start":10,"end":13,"label":"S"}]}` + "\n"
	fixture.Check(t, os.WriteFile("in.jsonl", []byte(note), 0o666))
	for args, wants := range map[string][]string{
		"-classifier both":                                {`"negated":true`, `"side":"left"`},
		"-classifier both -int8":                          {`"negated":true`},
		"-classifier both -lang en":                       {`"assertion":{}`, `"side":"left"`},
		"-classifier both -lang en -any-language":         {`"negated":true`},
		"-classifier side":                                {`"assertion":{}`, `"side":"left"`},
		"-classifier side -assert=false":                  {`"side":"left"`},
		"-classifier both -assert=false":                  {"-assert=false turns off"},
		"-any-language":                                   {"needs -classifier"},
		"-classifier tagger":                              {"it is a tagger"},
		"-model both":                                     {"is an assertion classifier"},
		"-classifier both -to jsonl -o both/medspan.json": {"input"},
	} {
		output, _, err := runMedspan(t, "annotate in.jsonl "+args)
		for _, want := range wants {
			if !strings.Contains(fmt.Sprint(output, err), want) {
				t.Errorf("%s: want %s in %s%v", args, want, output, err)
			}
		}
	}
}

func TestAJobIsNotResumedWithAnotherClassifier(t *testing.T) {
	_, err := trainAssertionFiles(t, "-train notes.jsonl -epochs 1 -o model")
	fixture.Check(t, errors.Join(err, os.Mkdir("out", 0o777), os.WriteFile("out/0.ann", []byte("T1\tOLD 0 5\tTiene\n"), 0o666)))
	const annotate = "annotate -classifier model -o out/ few.jsonl"
	if _, _, err := runMedspan(t, annotate); !errors.Is(err, fs.ErrExist) { // which leaves the journal
		t.Fatal(err)
	}
	_, _, err = runMedspan(t, "train-assertion -model tagger -train notes.jsonl -epochs 2 -o model")
	fixture.Check(t, err)
	if _, _, err = runMedspan(t, annotate+" -resume"); err == nil || !strings.Contains(err.Error(), "classifier") {
		t.Errorf("got %v", err)
	}
}

func TestTrainAssertionFailsBeforeTraining(t *testing.T) {
	for args, want := range map[string]string{
		"-train notes.jsonl":                             "are required",
		"-train notes.jsonl -o notes.jsonl":              "needs a folder",
		"-train notes.jsonl -o out -flags denied":        `there is no flag "denied"`,
		"-train notes.jsonl -o out -flags none":          "name a flag or an attribute",
		"-train notes.jsonl -o out -attrs severity":      `the corpus has the attributes ["side"]`,
		"-train notes.jsonl -o out -lang-data few.jsonl": "name the folder",
		"-train few.jsonl -o out":                        "is set on 10 training mentions",
	} {
		if printed, err := trainAssertionFiles(t, args); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(printed, "epoch") {
			t.Errorf("%s: got %v, want an error with %q", args, err, want)
		}
	}
}
