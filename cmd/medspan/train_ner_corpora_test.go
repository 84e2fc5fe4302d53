package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/testkit/fixture"
)

// inCorporaFolder has two corpora whose texts all have a symptom and a drug, and which each mark one.
func inCorporaFolder(t *testing.T) (command string) {
	files := map[string]string{"test/t.txt": "Tiene tos con sal en otro sitio"}
	for i := range 10 {
		for folder, ann := range map[string]string{"s": "T1\tS 6 9\ttos\n", "d": "T1\tD 14 17\tsal\n", "notes": ""} {
			files[fmt.Sprint(folder, "/", i, ".txt")] = fmt.Sprint("Tiene tos con sal en ", folder, i)
			files[fmt.Sprint(folder, "/", i, ".ann")] = ann
		}
	}
	files["leaked.jsonl"] = `{"id":"x","text":"Tiene tos con\nsal en otro sitio","entities":[{"start":6,"end":9,"label":"S"}]}`
	fixture.InFolder(t, files)
	return "train-ner -model " + fixture.Dir("bert") + " -new-head -epochs 20 -lr 0.01 -batch 4 -threads 1 "
}

func TestCorporaWithDifferentLabels(t *testing.T) {
	command := inCorporaFolder(t)
	output, messages, err := runMedspan(t, command+"-train s -train d/ -weight d=0.5 -hold-out 0.3 -test test -o out")
	fixture.Check(t, err)
	if !strings.Contains(messages, "s does not annotate [D]") || !strings.Contains(output, "dev F1 of 1.0000") {
		t.Errorf("got %s%s", messages, output)
	}
	for _, note := range []string{"s/1.txt", "d/1.txt"} {
		output, _, err = runMedspan(t, "annotate -model out "+note)
		if err != nil || !strings.Contains(output, `"text":"tos","label":"S"`) || !strings.Contains(output, `"text":"sal","label":"D"`) {
			t.Errorf("the tagger gave %s and %v", output, err)
		}
	}
	for args, want := range map[string]string{"-annotates s=S,D": "d does not annotate [S]", "-labels S": "d does not annotate [S]"} {
		_, messages, err = runMedspan(t, command+"-train s -train d -epochs 1 -o out "+args)
		if err != nil || strings.Contains(messages, "s does not annotate") || !strings.Contains(messages, want) {
			t.Errorf("%s: got %s and %v", args, messages, err)
		}
	}
}

func TestTextsWithNoMentionAreLearntIfTheyAreSaidToHaveNone(t *testing.T) {
	_, messages, err := runMedspan(t, inCorporaFolder(t)+"-train s -train notes -annotates notes=S -hold-out 0 -epochs 1 -o out")
	if err != nil || !strings.Contains(messages, "10 training documents have no mention") {
		t.Errorf("got %s and %v", messages, err)
	}
}

func TestSelfTrainingIsOneCommand(t *testing.T) {
	command := inCorporaFolder(t) + "-train s -unlabelled notes -checkpoint run "
	for _, args := range []string{"-o first", "-teacher first -teacher first -o second"} {
		output, messages, err := runMedspan(t, command+args)
		fixture.Check(t, err)
		if strings.Contains(messages, "training the teacher") == strings.Contains(args, "-teacher") ||
			!strings.Contains(messages, "learning from the notes") || !strings.Contains(output, "dev F1 of 1.0000") {
			t.Errorf("%s: got %s%s", args, messages, output)
		}
		if left, _ := filepath.Glob("run*"); len(left) > 0 {
			t.Errorf("%v are left", left)
		}
	}
}

func TestErrorsOfSeveralSources(t *testing.T) {
	command := inCorporaFolder(t) + "-train s -o out "
	for args, want := range map[string]string{
		"-weight d=2":                                       "-weight names d, which is not a path of -train",
		"-weight s=0":                                       "a number above 0",
		"-annotates s":                                      "want PATH=A,B",
		"-annotates s=S,X":                                  "the label X, and the training corpora have only [S]",
		"-train d -annotates s=D":                           "s: it is said to annotate [D], and also has [S]",
		"-test test -train leaked.jsonl":                    `-train: a test text is in the training data: document "x" has text of the test document "t"`,
		"-test test -dev leaked.jsonl":                      "-dev: a test text",
		"-test test -unlabelled leaked.jsonl":               "-unlabelled: a test text",
		"-test test -history test/t.txt":                    "input",
		"-train notes":                                      "notes has no mention: if nobody has labelled it, give it as -unlabelled",
		"-teacher first":                                    "give -unlabelled",
		"-unlabelled notes -teacher " + fixture.Dir("bert"): "none of the training corpus's [S]",
	} {
		if _, messages, err := runMedspan(t, command+args); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(messages, "epoch 1") {
			t.Errorf("%s: got %v, want an error with %q", args, err, want)
		}
	}
}
