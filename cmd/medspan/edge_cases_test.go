//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func TestReplacingAnInputSparesWhatWasNotRead(t *testing.T) {
	const other = `{"id":"k","text":"Otra nota."}`
	fixture.InFolder(t, map[string]string{
		"b/n.txt": "tos", "b/n.ann": "T1\tS 0 3\ttos\n", "b/k.txt": "sed", "b/sub/n.txt": "asma", "k.jsonl": other, "again.jsonl": other,
		"zipped/k.txt.gz": "", "bionlp/k.a1": "T1\tS 0 4\tOtra\n", "terms.txt": "R05||tos",
	})
	fixture.Check(t, os.CopyFS("tagger", os.DirFS(fixture.Dir("tagger-version1"))))
	before := snapshot(t)
	for command, want := range map[string]string{
		"convert -to brat -o b b/sub/n.txt":                             "is an input",
		"convert -to brat -o b b/n.txt k.jsonl":                         "b/k.txt: file already exists",
		"convert -stats -o k.jsonl k.jsonl":                             "is an input",
		"convert -force -o zipped/ k.jsonl":                             "k.txt.gz is in the way",
		"convert -o bionlp/ k.jsonl":                                    "-force replaces it",
		"annotate -model tagger -to tsv -o k.jsonl again.jsonl k.jsonl": "is not replaced",
	} {
		if err := runCommand(t, command+" -replace-input"); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	corpustest.Equal(t, snapshot(t), before)
}

func TestALinkerInAPrivateFolderStaysPrivate(t *testing.T) {
	inFolderOfInputs(t)
	fixture.Check(t, os.Mkdir("home", 0o700))
	mustRun(t, "link -train corpus.jsonl -save home/linker")
	mustRun(t, "link -linker home/linker -terms terms.txt -save shared")
	corpustest.Equal(t, snapshot(t)["shared/index.bin"][:10], "-rw-------")

	_, messages, err := runMedspan(t, "link -linker home/linker -o dev.txt mentions.tsv")
	if err != nil || !strings.Contains(messages, "keep their mode") {
		t.Errorf("over an open file: %v\n%s", err, messages)
	}
}

func TestAFileThatTheShellAppendsToIsNotReplaced(t *testing.T) {
	fixture.InFolder(t, map[string]string{"log": "kept\n", "a.txt": "tos"})
	file, err := os.OpenFile("log", os.O_WRONLY|os.O_APPEND, 0)
	fixture.Check(t, err)
	fixture.Check(t, errors.Join(runCommand(t, fmt.Sprint("convert a.txt -o /dev/fd/", file.Fd())), file.Close()))
	corpustest.Equal(t, read(t, "log"), "kept\n"+`{"id":"a","text":"tos"}`+"\n")
}

func TestAnErrorAdvisesOnlyAFlagThatHelpsAndDoesNoHarm(t *testing.T) {
	inFolderOfInputs(t)
	fixture.Check(t, errors.Join(
		os.WriteFile("latin.csv", []byte("R50,tor\xe1cico\n"), 0o666), os.WriteFile("ids.csv", []byte("id,icd10,name\n1,R05,tos\n"), 0o666),
		os.WriteFile("latin.jsonl", []byte("{\"text\":\"\xe1\"}"), 0o666),
	))
	for command, ending := range map[string]string{
		"link -terms latin.csv mentions.tsv":                  "(as in -terms-encoding latin1, if none of it is in UTF-8)",
		"link -terms terms.txt -terms latin.csv mentions.tsv": "read it alone and name its encoding",
		"link -terms ids.csv mentions.tsv":                    "name the columns (-terms-columns names them)",
		"evaluate -gold latin.jsonl -pred corpus.jsonl":       "read it alone and name its encoding",
		"evaluate -gold corpus.jsonl -pred latin.jsonl":       "(as in -pred-encoding latin1, if none of it is in UTF-8)",
	} {
		if err := runCommand(t, command); !strings.HasSuffix(fmt.Sprint(err), ending) {
			t.Errorf("got %v, want it to end in %q", err, ending)
		}
	}
}

func TestATaskThatWasIgnoredIsNotScored(t *testing.T) {
	const task = `{"text":"tos","spans":[{"start":0,"end":3,"label":"S"}]`
	fixture.InFolder(t, map[string]string{"gold.jsonl": `{"text":"tos","answer":"ignore"}` + "\n" + task + "}", "pred.jsonl": task + "}\n" + task + "}"})
	output, messages, err := runMedspan(t, "evaluate -json -gold gold.jsonl -pred pred.jsonl")
	if err != nil || !strings.Contains(output, "\n  \"precision\": 1,") || !strings.Contains(messages, "were left out (1)") {
		t.Errorf("got %v\n%s%s", err, messages, output)
	}
}
