package main

import (
	"os"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
)

func annotateFiles(t *testing.T, args string) (string, error) {
	t.Helper()
	fixture.InFolder(t, map[string]string{
		"notes/a.txt": "Refiere tos.", "notes/a.ann": "T1\tOLD 0 7\tRefiere\n", "notes/b.txt": "",
		"symptoms.txt": "R05||Tos\nR50||Fiebre\n", "more.tsv": "code\tterm\nX1\tRefiere\n", "bad.tsv": "code\tterm\nR05\n",
		"latin.txt": "N\xe1usea", "latin.tsv": "\xd11\tRefiere\n",
	})
	fixture.Check(t, os.CopyFS("tagger", os.DirFS(fixture.Dir("tagger-version1"))))
	fixture.Check(t, os.CopyFS("encoder", os.DirFS(fixture.Dir("roberta"))))
	output, _, err := runMedspan(t, "annotate "+args)
	return output, err
}

func TestAnnotate(t *testing.T) {
	for args, want := range map[string]string{
		"-model tagger notes": "Refiere [tos](SINTOMA).",
		"-model tagger -terms symptoms.txt -encoder encoder notes":                    "Refiere [tos](SINTOMA=R05).",
		"-model tagger -rename SINTOMA=S notes/a.ann notes/b.txt":                     "Refiere [tos](S).",
		"-model tagger -terms OLD=more.tsv -terms SINTOMA=symptoms.txt notes":         "Refiere [tos](SINTOMA=R05).",
		"-model tagger -labels ENFERMEDAD notes":                                      "Refiere tos.",
		"-terms latin.tsv -terms-encoding latin1 -encoder encoder -pooling cls notes": "[Refiere](OLD=Ñ1) tos.",
		"-terms symptoms.txt -terms more.tsv -encoder encoder notes":                  "[Refiere](OLD=X1) tos.",
	} {
		output, err := annotateFiles(t, args)
		fixture.Check(t, err)
		corpus, err := medspan.ReadJSONL(strings.NewReader(output), nil)
		if err != nil || len(corpus) != 2 || marked.Format(corpus[0]) != want {
			t.Errorf("%s: got %s%v, want %s", args, output, err, want)
		}
	}
}

func TestAnnotateErrors(t *testing.T) {
	for args, want := range map[string]string{
		"-model tagger -encoder encoder notes":                    "name a terminology",
		"-model tagger -to jsonl -o notes/a.txt notes/a.txt":      "is an input",
		"-model encoder notes":                                    "no token-classification head",
		"-model tagger missing.txt":                               "missing.txt",
		"-model tagger latin.txt":                                 "no document could be annotated",
		"-model tagger -resume notes":                             "-resume needs -o",
		"-model tagger -terms more.tsv -system other.tsv=X notes": "-system names the file other.tsv",
		"-model tagger -terms bad.tsv -encoder encoder notes":     "bad.tsv:2: the code R05 has no name",
	} {
		if _, err := annotateFiles(t, args); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", args, err, want)
		}
	}
}

func TestEachTerminologyHasItsSystem(t *testing.T) {
	output, err := annotateFiles(t, "-model tagger -terms symptoms.txt -terms ./latin.tsv -terms-encoding latin1 -system ICD-10 -system latin.tsv=OWN -encoder encoder notes")
	if err != nil || !strings.Contains(output, `"system":"ICD-10","code":"R05"`) || !strings.Contains(output, `"system":"OWN","code":"Ñ1"`) {
		t.Errorf("got %s%v", output, err)
	}
}

func TestLinkingPlainTextAsksForATagger(t *testing.T) {
	fixture.InFolder(t, map[string]string{"terms.txt": "R05||tos\n", "plain.txt": "tos", "tagged.txt": "tos", "tagged.ann": "T1\tS 0 3\ttos\n"})
	for path, want := range map[string]bool{"plain.txt": true, "tagged.txt": false} {
		_, messages, err := runMedspan(t, "annotate -terms terms.txt "+path)
		if err != nil || strings.Contains(messages, "no entity to link") != want {
			t.Errorf("%s: got %v\n%s", path, err, messages)
		}
	}
}
