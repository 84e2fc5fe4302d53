package cli

import (
	"os"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/corpustest"
)

// The convert program's tests cover the rest of Input and Output.
func TestMentionsOfATableWithoutTextsAndOfACorpus(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{
		"a.tsv":   "filename\tlabel\tstart_span\tend_span\ttext\na\tOLD\t9\t12\ttos\na\tOTHER\t0\t1\ty\n",
		"b.jsonl": `{"id":"b","text":"ñ tos","entities":[{"start":2,"end":5,"label":"OLD"},{"start":0,"end":1,"label":"OTHER"}]}`,
	} {
		corpustest.Check(t, os.WriteFile(name, []byte(content), 0o666))
	}
	in := Input{rename: map[string]string{"OLD": "NEW"}, labels: []string{"NEW"}}
	mentions, err := in.Mentions("a.tsv", "b.jsonl")
	corpustest.Check(t, err)
	corpustest.Equal(t, mentions, []medspan.Mention{
		{Document: "a", Label: "NEW", Start: 9, End: 12, Text: "tos"},
		{Document: "b", Label: "NEW", Start: 2, End: 5, Text: "tos"},
	})
}
