package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/files/console"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func inFolderOfNotes(t *testing.T) {
	t.Helper()
	inBatchFolder(t, map[string]string{
		"note.txt":  "Antecedentes familiares: la madre refiere tos.\n\nQué nos cuenta: Refiere tos.",
		"own.jsonl": `{"text":"AF: asma","language":"Catalan","entities":[{"start":4,"end":8,"label":"E"}]}`,
		"mx.jsonl":  `{"text":"AF: asma","language":"es-MX","entities":[{"start":4,"end":8,"label":"E","section":"mine"}]}`,
		"terms.txt": "R05||tos\n", "lists/es/headings.txt": "[present-illness]\nQué nos cuenta\n", "bad/es/headings.txt": "[histroy]\n",
	})
}

func TestAnnotateGivesLanguagesAndSections(t *testing.T) {
	inFolderOfNotes(t)
	for args, wanted := range map[string][]string{
		"-model tagger note.txt":                             {`"section":"family-history"`, `"language":"es"`},
		"-model tagger -terms terms.txt -lang spa note.txt":  {`"section":"family-history"`, `"language":"es"`},
		"-model tagger -lang-data lists note.txt":            {`"section":"present-illness"`},
		"-model tagger -whole-document -scheme io note.txt":  {`"text":"tos"`},
		"-lang es own.jsonl":                                 {`"section":"family-history"`, `"language":"es","user_language":"Catalan"}`},
		"-lang es mx.jsonl":                                  {`"section":"mine"`, `"language":"es-MX"}`},
		"own.jsonl":                                          {`"language":"Catalan"}`},
		"-lang de note.txt":                                  {`"language":"de"`, "no headings or abbreviations for -lang de", "name a tagger with -model"},
		"-model tagger -lang-data lists -to html note.txt":   {"section: present-illness", "language: es"},
		"-model tagger -lang-data lists -o out/ -- note.txt": {"brat has no place for scores, sections and languages"},
	} {
		output, messages, err := runMedspan(t, "annotate "+args)
		for _, want := range wanted {
			if err != nil || !strings.Contains(output+messages, want) {
				t.Errorf("%s: got %v, want %s in\n%s%s", args, err, want, output, messages)
			}
		}
	}
}

func TestMistakesInTheFlagsOfReading(t *testing.T) {
	inFolderOfNotes(t)
	for args, want := range map[string]string{
		"-lang spanish":                    "want a language's code, such as es, en",
		"-lang unknown":                    "want a language's code",
		"-lang=":                           "want a language's code",
		"-whole-document":                  "needs -model",
		"-keep-case":                       "needs -model",
		"-scheme IOB1 -terms terms.txt":    "needs -model",
		"-model tagger -scheme BILOU":      "want IOB2, IOB1 or IO",
		"-lang-data lists/es/headings.txt": "name the folder",

		"-lang-data lists -to jsonl -o lists/es/headings.txt": "which is an input",
		"-lang-data lists -o lists/out.jsonl":                 "which is an input",
	} {
		if _, _, err := runMedspan(t, "annotate note.txt "+args); !errors.Is(err, console.ErrUsage) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", args, err, want)
		}
	}
	for folder, want := range map[string]string{"bad": "headings.txt:1: unknown group", "absent": "absent", "lists/es": "name the folder that holds es"} {
		if _, _, err := runMedspan(t, "annotate -model ./absent-model note.txt -lang-data "+folder); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", folder, err, want)
		}
	}
}

func TestResumingComparesTheLanguageData(t *testing.T) {
	inBatchFolder(t, map[string]string{"in.jsonl": repeatedDocuments, "lists/es/headings.txt": "[plan]\nQué haremos\n"})
	interrupt(t, "-lang-data lists")
	fixture.Check(t, os.CopyFS("copy", os.DirFS("lists")))
	fixture.Check(t, os.WriteFile("lists/es/headings.txt", []byte("[results]\nQué haremos\n"), 0o666))
	for _, c := range [][2]string{
		{"-lang-data lists", "language data has changed"}, {"", "language data has changed"},
		{"-lang-data copy -lang es", "had the settings"}, {"-lang-data copy", "kept 5"},
	} {
		_, messages, err := runMedspan(t, "annotate -resume -o out.jsonl in.jsonl "+c[0])
		if !strings.Contains(fmt.Sprint(messages, err), c[1]) {
			t.Errorf("%s: got %v\n%s", c[0], err, messages)
		}
	}
}
