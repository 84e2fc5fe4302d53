package main

import (
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func TestUsersKeysSurviveAnnotate(t *testing.T) {
	input := corpustest.RandomKeys(1, 200)
	inBatchFolder(t, map[string]string{"in.jsonl": input, "terms.txt": "R05||tos\n"})
	for args, withEntities := range map[string]bool{"-model tagger -terms terms.txt": false, "-terms terms.txt": true} {
		_, _, err := runMedspan(t, "annotate -assert=false -o out.jsonl in.jsonl "+args)
		fixture.Check(t, err)
		output := strings.ReplaceAll(read(t, "out.jsonl"), `,"language":"es"`, "") // the one key that annotate adds
		corpustest.SameKeys(t, output, input, withEntities)
	}
}
