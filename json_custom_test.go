package medspan_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func rewrite(t *testing.T, line string, change func(*medspan.Document)) string {
	t.Helper()
	var doc medspan.Document
	fixture.Check(t, json.Unmarshal([]byte(line), &doc))
	change(&doc)
	written, err := doc.Clone().MarshalJSON()
	fixture.Check(t, err)
	return string(written)
}

func TestUsersKeysComeOutAsTheyWentIn(t *testing.T) {
	const tos = `"start":0,"end":3,"text":"tos"`
	for _, line := range []string{
		`{"id":17,"text":"tos","meta":{"age":67,"ids":[1,2],"none":null,"ward":"3"},"patient_id":"P7"}`,
		`{"id":-9007199254740993.50,"text":"","ID":"mine","Text":"<mine>","n":1e400}`,
		`{"id":{"$oid":"5f"},"text":"tos","meta":"a note","origin":"emergency","extra":{"a":1},"version":"2.1"}`,
		`{"id":null,"text":"tos","meta":{},"origin":{"hospital":"X"},"extra":[{"a":1}],"label":"positive","spans":[{"start":0,"end":1}]}`,
		`{"text":"tos","entities":[{"id":1,` + tos + `,"label":5,"score":0,"links":[{"code":49727002,"by":"me"}],"attrs":{"sure":true},"by":["me"]}]}`,
		`{"text":"tos","entities":[{` + tos + `,"label":"X","score":"high","links":["https://example.org"],"attrs":[1],"kb_id":"Q1"}]}`,
		`{"text":"tos","entities":[{` + tos + `,"section":"HPI"},{` + tos + `,"section":4},{` + tos + `,"section":""}],"language":"Spanish"}`,
		`{"text":"tos","entities":[{` + tos + `,"section":null},{` + tos + `,"section":["a"]}],"language":{"code":"es"}}`,
		`{"id":"empty","language":"es"}`,
		`{"text":"tos","entities":[],"answer":"reject","spans":[{"start":0,"end":3,"label":"X"}]}`,
	} {
		corpustest.Equal(t, rewrite(t, line, func(*medspan.Document) {}), line)
	}
}

func TestAFieldThatHasChangedWinsAndNoKeyIsLost(t *testing.T) {
	line := `{"id":17,"text":"tos","meta":{"age":67,"kg":70},"origin":"ward","user_origin":1,"spans":[[0,1,"OLD"]],` +
		`"entities":[{"start":0,"end":3,"links":["https://example.org"]}]}`
	corpustest.Equal(t, rewrite(t, line, func(doc *medspan.Document) {
		doc.ID, doc.Meta["kg"], doc.Origin.ID = "17#1", "71", "17"
		doc.Entities[0].Links = []medspan.Link{{Code: "R05"}}
	}), `{"id":"17#1","text":"tos","entities":[{"start":0,"end":3,"text":"tos","links":[{"code":"R05"}],"user_links":["https://example.org"]}],`+
		`"meta":{"age":67,"kg":"71"},"origin":{"id":"17"},"spans":[[0,1,"OLD"]],"user_origin":1,"user_user_origin":"ward"}`)

	// The other list must not pass for the entities when they are gone.
	bare := rewrite(t, line, func(doc *medspan.Document) { doc.Entities = nil })
	rewrite(t, bare, func(doc *medspan.Document) { corpustest.Equal(t, len(doc.Entities), 0) })
}

func TestSpacysLinksAreRead(t *testing.T) {
	rewrite(t, `{"text":"tos","ents":[{"start":0,"end":3,"label":"X","kb_id":"R05"},{"start":0,"end":3,"label":"Y","kb_id":"NIL"}]}`, func(doc *medspan.Document) {
		corpustest.Equal(t, []string{doc.Entities[0].Code(), doc.Entities[1].Code()}, []string{"R05", ""})
	})
}

func TestAMentionInTwoListsKeepsTheKeysOfBoth(t *testing.T) {
	line := `{"text":"tos","ents":[{"start":0,"end":3,"label":"X"}],"spans":{"sc":[{"start":0,"end":3,"label":"X","kb_id":"C1"}],"model":[[0,1,"Y"]]}}`
	corpustest.Equal(t, rewrite(t, line, func(*medspan.Document) {}),
		`{"text":"tos","entities":[{"start":0,"end":3,"text":"tos","label":"X","links":[{"code":"C1"}],"kb_id":"C1"}],"spans":{"model":[[0,1,"Y"]]}}`)
}

func TestSpansThatAreNotReadAreTold(t *testing.T) {
	const file = `{"text":"tos","gold":[[0,3,"X"]]}
{"text":"tos","tokens":[{"start":0,"end":3,"tag":"NN"}]}
{"text":"tos","spans":[{"start":0,"end":3,"label":"X"}],"answer":"ignore"}`
	var lines []int
	corpus, err := medspan.ReadJSONL(strings.NewReader(file), &medspan.JSONLConfig{Warn: corpustest.SkippedLines(t, &lines)})
	fixture.Check(t, err)
	corpustest.Equal(t, []any{lines, len(corpus.Mentions())}, []any{[]int{1, 3}, 0})
}

func TestCorpusOperationsKeepUsersKeys(t *testing.T) {
	corpus, err := medspan.ReadJSONL(strings.NewReader(`{"id":1,"text":"Tos. Sed.","ward":3,"meta":{"kg":70}}`+"\n"+`{"id":1,"text":"Tos. Sed.","bed":4,"ward":5,"meta":{"kg":71}}`), nil)
	fixture.Check(t, err)
	merged, err := medspan.Merge(corpus)
	fixture.Check(t, err)
	written, err := merged.Unannotated().Sentences()[1].MarshalJSON()
	fixture.Check(t, err)
	corpustest.Equal(t, string(written), `{"id":"1#2","text":"Sed.","meta":{"kg":70,"kg~2":71},"origin":{"id":"1","offset":5},"bed":4,"ward":3,"ward~2":5}`)
}

func TestCorpusOperationsKeepLanguagesAndSections(t *testing.T) {
	note := func(language string, section medspan.SectionKind) medspan.Corpus {
		entity := medspan.Entity{Span: medspan.Span{Start: 5, End: 8}, Section: section}
		return medspan.Corpus{{ID: "a", Text: "Tos. Sed.", Language: language, Entities: []medspan.Entity{entity}}}
	}
	merged, err := medspan.Merge(note("unknown", ""), note("es", "plan"), note("unknown", "plan"), note("pt", "history"))
	fixture.Check(t, err)
	sentences := merged.Sentences()
	corpustest.Equal(t, sentences.Unannotated()[1].Language, "es")
	whole, err := merged.Reassemble(sentences)
	fixture.Check(t, err)
	written, err := whole[0].MarshalJSON()
	fixture.Check(t, err)
	corpustest.Equal(t, string(written), `{"id":"a","text":"Tos. Sed.",`+
		`"entities":[{"start":5,"end":8,"text":"Sed","section":"plan","section~2":"history"}],"language":"es","language~2":"pt"}`)
}
