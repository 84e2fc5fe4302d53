package el

import (
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
)

func TestSourcesRankMentionsFirstAndThenEachTerminology(t *testing.T) {
	s := Sources{
		Terminologies: [][]medspan.Term{{{Code: "A", Name: "tos"}}, nil, {{Code: "B", Name: "tos"}}},
		Mentions:      medspan.Corpus{marked.Parse("a", "[tos](S=C) y [sed](S)")}.Mentions(),
		System:        "ICD",
	}
	terms, err := s.Terms()
	fixture.Check(t, err)
	corpustest.Equal(t, terms, []medspan.Term{{Code: "A", Name: "tos"}, {Code: "B", Name: "tos", Priority: -2}, {System: "ICD", Code: "C", Name: "tos", Priority: 1}})
	corpustest.Equal(t, s.Terminologies[2][0].Priority, 0)

	s.Earlier = []medspan.Term{{Code: "D", Name: "tos", Label: "S", Priority: -4}}
	terms, err = s.Terms()
	fixture.Check(t, err)
	corpustest.Equal(t, []any{len(terms), terms[0].Priority, terms[2].Label}, []any{3, -5, "S"})
}
