package brat_test

import (
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/brat"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func TestAttributesStateAnAssertion(t *testing.T) {
	const entity = "T1\tS 0 3\ttos\n"
	for _, c := range []struct{ lines, flags, asUncertain string }{
		{"A1\tNegation T1\n", "negated", "A1\tUncertain T1\nA2\tuser_Negation T1\n"},
		{"A1\tpolarity T1 POS\n", "", "A1\tUncertain T1\nA2\tpolarity T1 POS\n"},
		{"A1\tAssessed T1\n", "", "A1\tUncertain T1\n"},
		{"A1\tAssertion T1 Speculated\nA2\tAssertion T1 Negated\n", "negated uncertain", "A1\tAssertion T1 Speculated\nA2\tuser_Assertion T1 Negated\n"},
	} {
		doc, err := brat.Read("n", strings.NewReader("tos"), strings.NewReader(entity+c.lines), nil)
		fixture.Check(t, err)
		corpustest.Equal(t, doc.Entities[0].Assertion.Flags(), strings.Fields(c.flags))

		var unchanged, assessed strings.Builder
		fixture.Check(t, brat.Write(&unchanged, doc, nil))
		corpustest.Equal(t, unchanged.String(), entity+c.lines)
		doc.Entities[0].Assertion = &medspan.Assertion{Uncertain: true}
		fixture.Check(t, brat.Write(&assessed, doc, nil))
		corpustest.Equal(t, assessed.String(), entity+c.asUncertain)
	}
}

func TestPartsAreNotAlternatives(t *testing.T) {
	const file = "T1\tS 0 10\ttos y asma\nN1\tPart1 T1 code:11\t\nN2\tPart1 T1 code:12\t\nN3\tPart2 T1 code:22\t\n"
	doc, err := brat.Read("n", strings.NewReader("tos y asma"), strings.NewReader(file), &brat.ReadConfig{Warn: func(err error) { t.Error(err) }})
	fixture.Check(t, err)
	var lines, notes strings.Builder
	fixture.Check(t, brat.Write(&lines, doc, nil))
	fixture.Check(t, brat.Write(&notes, doc, &brat.WriteConfig{CodesInNotes: true}))
	corpustest.Equal(t, lines.String(), file)
	corpustest.Equal(t, notes.String(), "T1\tS 0 10\ttos y asma\n#1\tAnnotatorNotes T1\t11+22\n")
}
