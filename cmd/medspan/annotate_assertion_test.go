package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/testkit/fixture"
)

const (
	deniedCough = `{"id":"a","text":"Niega tos.","entities":[{"start":6,"end":9,"label":"S"}]}` + "\n"
	germanCough = `{"text":"Kein Husten","language":"de","entities":[{"start":5,"end":11,"label":"S"}]}` + "\n"
	negation    = `"assertion":{"negated":true,"cues":[{"start":0,"end":5}]}`
)

func TestAnnotateAssessesByDefault(t *testing.T) {
	inBatchFolder(t, map[string]string{
		"in.jsonl": deniedCough, "de.jsonl": germanCough + germanCough, "note.txt": "Refiere tos.",
		"lists/de/cues.txt": "[negated before phrase]\nkein",
	})
	for _, c := range []struct {
		args, output string
		count, notes int
	}{
		{"in.jsonl", negation, 1, 0},
		{"-assert=false in.jsonl", "assertion", 0, 0},
		{"-model tagger note.txt", `"assertion":{}`, 1, 0},
		{"de.jsonl", "assertion", 0, 1},
		{"-lang de de.jsonl", "assertion", 0, 1},
		{"-assert=false de.jsonl", "assertion", 0, 0},
		{"-lang-data lists de.jsonl", `"negated":true`, 2, 0},
	} {
		output, messages, err := runMedspan(t, "annotate "+c.args)
		if err != nil || strings.Count(output, c.output) != c.count || strings.Count(messages, "no assertion") != c.notes {
			t.Errorf("%s: got %v\n%s%s", c.args, err, output, messages)
		}
	}
}

func TestAJournalKnowsWhetherItsResultsWereAssessed(t *testing.T) {
	for _, c := range []struct{ first, second, want string }{
		{"", "-assert=false", "had the settings []"},
		{"-assert=false", "", "had the settings [-assert=false]"},
		{"-assert=true", "", "<nil>"},
	} {
		// The file in the way stops the first run, which keeps its journal.
		inBatchFolder(t, map[string]string{"in.jsonl": deniedCough, "out/a.ann": "T1\tOLD 0 5\tNiega\n"})
		_, _, _ = runMedspan(t, "annotate "+c.first+" -o out/ in.jsonl")
		_, messages, err := runMedspan(t, "annotate "+c.second+" -resume -force -o out/ in.jsonl")
		if !strings.Contains(fmt.Sprint(err), c.want) || err == nil && !strings.Contains(messages, "kept 1") {
			t.Errorf("%q after %q: got %v\n%s", c.second, c.first, err, messages)
		}
	}
}

func TestResultsOfVersion1AreAssessedToo(t *testing.T) {
	for args, want := range map[string]string{
		"-o out.jsonl": negation, "-o out.tsv": "tos\ttrue", "-assert=false -o out.jsonl": `"label":"S"}`,
	} {
		output := args[strings.LastIndex(args, " ")+1:]
		inBatchFolder(t, map[string]string{"in.jsonl": `{"id":"a","text":"Niega tos."}`, output + ".partial": headerOfVersion1 + deniedCough})
		_, messages, err := runMedspan(t, "annotate -model tagger -resume "+args+" in.jsonl")
		fixture.Check(t, err)
		if got := read(t, output); !strings.Contains(got, want) || !strings.Contains(messages, "kept 1") {
			t.Errorf("%s: got %s%s", args, got, messages)
		}
	}
}
