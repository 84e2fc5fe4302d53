package cli

import (
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

// The tests of convert cover the rest of Input and Output.
func TestMentionsOfATableWithoutTextsAndOfACorpus(t *testing.T) {
	fixture.InFolder(t, map[string]string{
		"a.tsv":   "filename\tlabel\tstart_span\tend_span\ttext\na\tOLD\t9\t12\ttos\na\tOTHER\t0\t1\ty\n",
		"b.jsonl": `{"id":"b","text":"ñ tos","entities":[{"start":2,"end":5,"label":"OLD"},{"start":0,"end":1,"label":"OTHER"}]}`,
	})
	in := Input{Files: new(corpusio.Files), labels: []string{"NEW"}}
	in.Rename = map[string]string{"OLD": "NEW"}
	mentions, err := in.Mentions("a.tsv", "b.jsonl")
	fixture.Check(t, err)
	corpustest.Equal(t, mentions, []medspan.Mention{
		{Document: "a", Label: "NEW", Start: 9, End: 12, Text: "tos"},
		{Document: "b", Label: "NEW", Start: 2, End: 5, Text: "tos"},
	})
}
