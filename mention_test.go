package medspan_test

import (
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/marked"
)

func TestMentionsCountCodePoints(t *testing.T) {
	gapped := marked.Parse("b", "😷 [dolor de pie y mano](S)")
	gapped.Entities[0].Fragments = []medspan.Span{{Start: 5, End: 13}, {Start: 20, End: 24}}
	corpus := medspan.Corpus{marked.Parse("a", "náusea y [tos](S=R05)"), gapped}

	mentions := corpus.Mentions()
	corpustest.Equal(t, mentions, []medspan.Mention{
		{Document: "a", Label: "S", Start: 9, End: 12, Text: "tos", Links: []medspan.Link{{Code: "R05"}}},
		{Document: "b", Label: "S", Start: 2, End: 21, Text: "dolor de mano", Fragments: [][2]int{{2, 10}, {17, 21}}},
	})

	mentions[0].Links[0].Code = "changed"
	corpustest.Equal(t, corpus[0].Entities[0].Code(), "R05")
}
