package eval_test

import (
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/eval"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

const (
	basicHeader = "filename,label,start_span,end_span,text"
	basicRow    = "\nn,S,0,3,tos"
	flagsHeader = ",negated,uncertain,hypothetical,historical,family"
)

// readRows takes a table as it is, since its cells hold the | that readMentions turns into a tab.
func readRows(t *testing.T, table string) []medspan.Mention {
	t.Helper()
	mentions, err := eval.ReadMentions(strings.NewReader(table), nil)
	fixture.Check(t, err)
	return mentions
}

// writeRows returns a table with commas for its tabs.
func writeRows(t *testing.T, mentions []medspan.Mention, rules eval.Rules) string {
	t.Helper()
	return strings.ReplaceAll(strings.TrimSuffix(writeMentions(t, mentions, rules), "\n"), "\t", ",")
}

func TestDetailsOfCodesReadBack(t *testing.T) {
	for cells, links := range map[string][]medspan.Link{
		"R05,Tos,ICD,0.9375":          {{Code: "R05", Name: "Tos", System: "ICD", Confidence: 0.9375}},
		"11+22,tos y asma,,":          {{Code: "11+22", Name: "tos y asma"}},
		"11+22,Tos | Asma,,0.5 | 0.6": {{Code: "11", Name: "Tos", Confidence: 0.5, Part: 1}, {Code: "22", Name: "Asma", Confidence: 0.6, Part: 2}},
	} {
		table := basicHeader + ",code,name,system,confidence" + basicRow + "," + cells
		mentions := readRows(t, table)
		corpustest.Equal(t, mentions, []medspan.Mention{{Document: "n", Label: "S", End: 3, Text: "tos", Links: links}})
		corpustest.Equal(t, writeRows(t, mentions, eval.DefaultRules), table)

		mentions[0].Assertion = &medspan.Assertion{}
		code, _, _ := strings.Cut(cells, ",")
		corpustest.Equal(t, writeRows(t, mentions, eval.SympTEMIST), basicHeader+",code"+basicRow+","+code)
	}
}

func TestAUsersColumnsStayAttributes(t *testing.T) {
	m := readRows(t, basicHeader+",code,name,negated"+basicRow+",R05,Ana,yes")[0]
	corpustest.Equal(t, m.Attrs, map[string]string{"name": "Ana", "negated": "yes"})
	corpustest.Equal(t, m.Assertion.Flags(), []string{"negated"})

	m.Links[0].Name = "Tos"
	table := writeRows(t, []medspan.Mention{m}, eval.DefaultRules)
	corpustest.Equal(t, table, basicHeader+",code,code_name,code_system,code_confidence,name,negated"+basicRow+",R05,Tos,,,Ana,yes")
	corpustest.Equal(t, readRows(t, table)[0], m)

	m.Links, m.Assertion = nil, &medspan.Assertion{Family: true}
	corpustest.Equal(t, writeRows(t, []medspan.Mention{m}, eval.DefaultRules),
		basicHeader+flagsHeader+",name,user_negated"+basicRow+",false,false,false,false,true,Ana,yes")

	m = readRows(t, basicHeader+",code,name,system,confidence"+basicRow+",R05,Ana,A,high")[0]
	corpustest.Equal(t, m.Attrs, map[string]string{"name": "Ana", "system": "A", "confidence": "high"})
}

func TestFlagsAreColumns(t *testing.T) {
	table := basicHeader + flagsHeader + basicRow + ",true,false,false,true,false" + basicRow + ",false,false,false,false,false" + basicRow + ",,,,,"
	mentions := readRows(t, table)
	for i, want := range []*medspan.Assertion{{Negated: true, Historical: true}, {}, nil} {
		corpustest.Equal(t, mentions[i], medspan.Mention{Document: "n", Label: "S", End: 3, Text: "tos", Assertion: want})
	}
	corpustest.Equal(t, writeRows(t, mentions, eval.DefaultRules), table)
	corpustest.Equal(t, readRows(t, basicHeader+flagsHeader+basicRow+",TRUE,FALSE,0,1.0,NA"+basicRow+",NA,NA,NA,NA,NA"), []medspan.Mention{mentions[0], mentions[2]})
	_, err := eval.ReadMentions(strings.NewReader(basicHeader+flagsHeader+basicRow+",ture,,,,"), nil)
	corpustest.ErrorAt(t, err, 2, "write true or false")
}

func TestAddCodesReplacesTheDetailsOfEarlierCodes(t *testing.T) {
	table := basicHeader + basicRow
	for _, c := range []struct {
		links []medspan.Link
		cells string
	}{{[]medspan.Link{{Code: "R05", Name: "Tos", Confidence: 0.5}}, ",R05,Tos,,0.5"}, {nil, ",,,,"}} {
		var out strings.Builder
		fixture.Check(t, eval.AddCodes(&out, strings.NewReader(table), &eval.TSVConfig{Comma: true}, func(mentions []medspan.Mention) error {
			mentions[0].Links = c.links
			return nil
		}))
		table = out.String()
		corpustest.Equal(t, table, basicHeader+",code,name,system,confidence"+basicRow+c.cells+"\n")
	}
}
