package corpusio_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
)

// assessedNote has a negated composite, a plain mention on which the linker abstained, and one that nothing assessed.
func assessedNote() medspan.Corpus {
	doc := marked.Parse("n", "Sin [tos y asma](S). [Fiebre](S), [dolor](S=R52).")
	doc.Entities[0].Links = []medspan.Link{{Code: "R05", Part: 1}, {Code: "R06", Part: 1}, {Code: "J45", Part: 2, Confidence: 0.75}}
	doc.Entities[0].Assertion = &medspan.Assertion{Negated: true, Family: true, Cues: []medspan.Span{{End: 3}}}
	doc.Entities[1].Candidates = []medspan.Link{{Code: "A78", Confidence: 0.25}}
	doc.Entities[1].Assertion = &medspan.Assertion{}
	return medspan.Corpus{doc}
}

func TestAssertionsAndCompositesSurviveEachFormatThatHoldsThem(t *testing.T) {
	for _, name := range []string{"brat/", "a.tsv", "a.csv", "a.xml", "a.bioc.json", "a.jsonl"} {
		corpus := assessedNote()
		for range 2 { // what was read must also write as the same
			path := t.TempDir() + "/" + name
			cfg := &corpusio.WriteConfig{}
			if name == "a.bioc.json" {
				cfg.Format = corpusio.BioCJSON
			}
			fixture.Check(t, new(corpusio.Files).Write(path, corpus, cfg))
			var err error
			corpus, err = new(corpusio.Files).Read(&corpusio.ReadConfig{Texts: corpus.Unannotated()}, path)
			fixture.Check(t, err)
			e := corpus[0].Entities
			corpustest.Equal(t, []any{name, e[0].Codes(), e[0].Assertion.Flags(), e[1].Code(), e[1].Assertion, e[1].Attrs, e[2].Assertion == nil},
				[]any{name, []string{"R05", "J45"}, []string{"negated", "family"}, "", &medspan.Assertion{}, map[string]string{}, true})
		}
	}
}

func TestFormatsReportTheAssertionsAndCandidatesThatTheyLose(t *testing.T) {
	for name, wanted := range map[string][]string{
		"a.conll":    {"for assertions", "candidates"},
		"a.pubtator": {"for assertions", "candidates", "scores"},
		"brat/":      {"cues", "candidates", "scores"},
		"a.xml":      {"cues", "candidates"},
		"a.tsv":      {"cues", "candidates"},
	} {
		files := new(corpusio.Files)
		fixture.Check(t, files.Write(t.TempDir()+"/"+name, assessedNote(), nil))
		notes := files.TakeReport().Notes
		for _, what := range wanted {
			if !slices.ContainsFunc(notes, func(n corpusio.Note) bool { return strings.Contains(n.What, what) }) {
				t.Errorf("%s: nothing about %s in %v", name, what, notes)
			}
		}
	}
}

func TestPubTatorJoinsAComposite(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.pubtator")
	fixture.Check(t, new(corpusio.Files).Write(path, assessedNote(), nil))
	content, err := os.ReadFile(path)
	fixture.Check(t, err)
	corpustest.Equal(t, strings.Split(string(content), "\n")[2], "n\t4\t14\ttos y asma\tS\tR05|J45")
}
