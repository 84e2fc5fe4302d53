package main

import (
	"bytes"
	"compress/gzip"
	"os"
	"strings"
	"testing"

	"github.com/medspan/medspan/embed"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

const tiny = " -dim 8 -sample 0 -threads 1"

func inFolderOfTexts(t *testing.T) {
	text := strings.Repeat("niño con tos\nniña con fiebre\n", 10)
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, _ = w.Write([]byte(text))
	fixture.Check(t, w.Close())
	fixture.InFolder(t, map[string]string{
		"corpus/a.txt": text, "wiki_00": text, "wiki/AA/wiki_00": text, "a.txt.gz": zipped.String(), "a.jsonl.gz": zipped.String(),
		"a.jsonl":    `{"text":"` + strings.ReplaceAll(text, "\n", `\n`) + `"}`,
		"latin1":     strings.ReplaceAll(text, "ñ", "\xf1"),
		"short.txt":  "tos seca",
		"little.vec": "tos 1 0\ndisnea 3 4\nfiebre 0 1\n",
	})
}

func TestEveryFormOfATextGivesTheSameVectors(t *testing.T) {
	inFolderOfTexts(t)
	var first []byte
	for _, input := range []string{"corpus", "corpus/a.txt", "corpus/a.txt -from text", "wiki_00", "wiki", "wiki/AA", "a.txt.gz", "a.jsonl", "latin1 -encoding latin1"} {
		_, _, err := runMedspan(t, "vectors -o out.vec -train "+input+tiny)
		fixture.Check(t, err)
		got, _ := os.ReadFile("out.vec")
		if first == nil {
			first = got
		}
		if !bytes.HasPrefix(got, []byte("5 8\ncon ")) || !bytes.Equal(got, first) {
			t.Errorf("%s: got %s", input, got)
		}
	}
}

func TestNear(t *testing.T) {
	inFolderOfTexts(t)
	for args, want := range map[string]string{
		"-near tos little.vec":                   "disnea\t0.600000\nfiebre\t0.000000\n",
		"little.vec -near tos -first-words 2":    "disnea\t0.600000\n",
		"-near tos -near fiebre -k 1 little.vec": "tos\tdisnea\t0.600000\nfiebre\tdisnea\t0.800000\n",
	} {
		if got, _, err := runMedspan(t, "vectors "+args); err != nil || got != want {
			t.Errorf("%s: got %q, %v", args, got, err)
		}
	}
}

func TestTrainContinueAndConvert(t *testing.T) {
	inFolderOfTexts(t)
	for _, args := range []string{
		"-train corpus -fasttext -buckets 999 -window 2 -o first.bin" + tiny,
		"-train short.txt -min-count 1 -threads 1 -o second.bin.gz first.bin",
		"-o third.bin second.bin.gz",
	} {
		_, _, err := runMedspan(t, "vectors "+args)
		fixture.Check(t, err)
	}
	v, err := embed.Load(t.Context(), "third.bin", nil)
	fixture.Check(t, err)
	if r := v.Recipe(); v.Len() != 6 || v.Vector("niños") == nil || r.Buckets != 999 || r.Window != 2 || r.Dimension != 8 {
		t.Errorf("got %d words, and the recipe %+v", v.Len(), r)
	}
}

func TestVectorsErrors(t *testing.T) {
	inFolderOfTexts(t)
	for args, want := range map[string]string{
		"-near tos":                              "name a file of vectors",
		"little.vec":                             "-o or -near is required",
		"-near tos -k 0 little.vec":              "-k is 0",
		"-near Tos little.vec":                   `no vector for "Tos"`,
		"-near tos wiki_00":                      "wiki_00:1: invalid word vectors",
		"-train corpus -o out a b":               "unexpected argument b",
		"-train wiki_00 -o wiki_00":              "is an input",
		"-train corpus -o corpus":                "is a folder",
		"-dim 2 -o out little.vec":               "needs -train",
		"-train corpus -o wiki_00/out":           "wiki_00",
		"-train absent -o out":                   "absent",
		"-train a.jsonl.gz -o out":               "a.jsonl.gz:1: each line",
		"-train latin1 -o out":                   "latin1:1: text is not valid UTF-8",
		"-train short.txt -o out":                "-min-count 1",
		"-train corpus -minn 2 -o out":           "need -fasttext",
		"-train corpus -first-words 2 -o out":    "-max-words",
		"-train corpus -dim 3 -o out little.vec": "keep their shape",
		"-train corpus -o out -epochs 0":         "Epochs is 0",
	} {
		_, messages, err := runMedspan(t, "vectors "+args)
		if _, missing := os.Stat("out"); err == nil || !strings.Contains(err.Error(), want) || missing == nil || strings.Contains(messages, "training") {
			t.Errorf("%s: got %v, want %s, after %q", args, err, want, messages)
		}
	}
}
