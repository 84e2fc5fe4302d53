package main

import (
	"os"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/transformer"
)

func trainFiles(t *testing.T, args string) (string, error) {
	t.Helper()
	fixture.InFolder(t, map[string]string{
		"terms.txt": "A||disnea|ahogo\nB||fiebre|pirexia\n", "dev.txt": "A||disneas\n", "names.txt": "B||calentura\n",
		"pairs.txt": "tos||cough\n", "single.txt": "A||tos\n",
	})
	fixture.Check(t, os.CopyFS("encoder", os.DirFS(fixture.Dir("roberta"))))
	output, _, err := runMedspan(t, "train-el -model encoder -epochs 2 "+args)
	return output, err
}

func TestTrainEL(t *testing.T) {
	for args, want := range map[string]string{
		"-terms terms.txt": "Saved epoch 2, of 2 pairs, in out.\n",
		"-terms terms.txt -synonyms names.txt -pairs pairs.txt -batch 2": "of 5 pairs",
		"-terms terms.txt -dev dev.txt -pooling cls":                     "is 1.0000.\nLink with -encoder out -dense-weight 0.",
		"-terms terms.txt -dev dev.txt -lr 1e-3,1e-4 -checkpoint state":  "batch 32, rate 0.0001: accuracy 1.0000 at epoch 2\nSaved epoch 2, of 4 pairs",
	} {
		if output, err := trainFiles(t, args+" -o out"); err != nil || !strings.Contains(output, want) {
			t.Fatalf("%s: got %q, %v, want %q", args, output, err, want)
		}
		encoder, err := transformer.Load(t.Context(), "out", nil)
		fixture.Check(t, err)
		fixture.Check(t, encoder.Close())
	}
}

func TestTrainELErrors(t *testing.T) {
	for args, want := range map[string]string{
		"-terms terms.txt":                             "are required",
		"-terms terms.txt -replace-input -o encoder":   "would remove",
		"-terms terms.txt -checkpoint c -o encoder":    "would replace encoder",
		"-terms terms.txt -checkpoint c -log c -o out": "two outputs",
		"-terms terms.txt -log encoder -o out":         "is a folder",
		"-terms single.txt -o out":                     "no code has two",
		"-terms terms.txt -lr 0 -o out":                "learning rate is 0",
		"-terms terms.txt -batch 2,4 -o out":           "needs validation mentions",
	} {
		if _, err := trainFiles(t, args); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", args, err, want)
		}
	}
}
