package main

import (
	"os"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/testkit/fixture"
)

// augmentFiles returns the output, the messages, and the content of the file side, if it was written.
func augmentFiles(t *testing.T, args string) (output, messages, side string, err error) {
	t.Helper()
	fixture.InFolder(t, map[string]string{
		"corpus/a.txt": "Está bien. Dolor en pie izquierdo tras aspirina.",
		"corpus/a.ann": "T1\tS 11 33\tDolor en pie izquierdo\nT2\tF 39 47\taspirina\n",
		"bare/a.txt":   "Tos.",
		"words.vec":    "4 2\ndolor 1 0\nmolestia 1 0.3\nizquierdo 0 1\nderecho 0.1 1\n",
		"more.vec":     "2 2\ndolor 1 0\ndolores 1 0.1\n",
		"terms.txt":    "R51||cefalea|dolor de cabeza\nR52||dolor\n",
		"drugs.tsv":    "code\tterm\nN02\tparacetamol\n",
		"list.txt":     "dolor\n",
	})
	fixture.Check(t, os.CopyFS("encoder", os.DirFS(fixture.Dir("bert"))))
	output, messages, err = runMedspan(t, "augment "+args)
	written, _ := os.ReadFile("side.txt")
	return output, messages, string(written), err
}

func TestAugment(t *testing.T) {
	const synonyms, context, names = "-method synonyms -vectors words.vec corpus ", "-method context -encoder encoder corpus ", "-method names -vectors words.vec terms.txt "
	for args, want := range map[string]struct{ output, messages, side string }{
		synonyms + "-replacements side.txt": {
			`"text":"Molestia en pie izquierdo tras aspirina."`, "after   3         3                4",
			"id\tlabel\tmention\told\tnew\tcosine\na#2+1\tS\tDolor en pie izquierdo\tDolor\tMolestia\t0.9578\n"},
		synonyms + "-as-published -languages ES":              {output: "Dolor en pie derecho"},
		synonyms + "-protected-words list.txt":                {messages: "nothing was replaced"},
		synonyms + "-function-words list.txt":                 {messages: "nothing was replaced"},
		synonyms + "-threshold 0.99":                          {messages: "lower -threshold"},
		synonyms + "-first-words 1":                           {messages: "nothing was replaced"},
		synonyms + "-to conll":                                {output: "Molestia", messages: "only JSONL"},
		context + "-terms F=drugs.tsv":                        {output: "izquierdo tras paracetamol.", messages: "the knee is at rank 1 of 2"},
		context + "-terms drugs.tsv -as-published":            {output: "paracetamol tras aspirina.", messages: "all the labels [F S]"},
		context + "-plot side.txt":                            {messages: "own mentions are the gazetteer", side: "<svg"},
		names + "-vectors more.vec -o side.txt":               {messages: "after   6         4", side: "R51||molestia de cabeza\nR51||dolores de cabeza\n"},
		names + "-neighbors 1 -vectors more.vec -threshold 0": {output: "R51||molestia de cabeza\n", messages: "after   3"},
		names + "-threshold 0.99":                             {messages: "nothing was replaced"},
		"-method frequencies corpus":                          {output: "rank\tcount\trare\tmention\n1\t1\ttrue\taspirina\n"},
	} {
		output, messages, side, err := augmentFiles(t, args)
		if err != nil || !strings.Contains(output, want.output) || !strings.Contains(messages, want.messages) || !strings.Contains(side, want.side) {
			t.Errorf("%s: got %v and\n%s\n%s\n%s\nwant %q", args, err, output, messages, side, want)
		}
	}
}

func TestAugmentErrors(t *testing.T) {
	for args, want := range map[string]string{
		"corpus":                  "-method is synonyms",
		"-method frequencies":     "name a corpus",
		"-method synonyms corpus": "needs -vectors",
		"-method context corpus":  "needs -encoder",
		"-method synonyms -vectors words.vec -terms-per-mention 2 corpus":      "-terms-per-mention does not apply",
		"-method synonyms -vectors words.vec -languages de corpus":             `none for "de"`,
		"-method synonyms -vectors words.vec -threshold 80 corpus":             "must be a cosine",
		"-method synonyms -vectors words.vec -function-words none.txt corpus":  "none.txt",
		"-method synonyms -vectors words.vec bare":                             "no mentions",
		"-method synonyms -vectors terms.txt corpus":                           "terms.txt",
		"-method context -encoder encoder -terms X=drugs.tsv corpus":           "the corpus has [F S]",
		"-method names -vectors words.vec drugs.tsv":                           "no code has two",
		"-method names -vectors words.vec -o terms.txt terms.txt":              "is an input",
		"-method names -vectors words.vec -replacements ./terms.txt terms.txt": "is an input",
		"-method frequencies -o x -plot ./x corpus":                            "another output",
	} {
		if output, _, _, err := augmentFiles(t, args); err == nil || !strings.Contains(err.Error(), want) || output != "" {
			t.Errorf("%s: got %v, want an error with %q", args, err, want)
		}
	}
}
