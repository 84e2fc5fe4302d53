package el

import (
	"fmt"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/terminology"
)

// ontology is the terminology of the kept linker-version2-concepts.
const ontology = "data-version: 2030\nontology: hp\n[Term]\nid: HP:1\nname: All\n" +
	"[Term]\nid: HP:2\nname: Cough\nalt_id: HP:9\nis_a: HP:1\nxref: SNOMEDCT_US:49727002\nxref: SNOMEDCT_US:11833005\n" +
	"[Term]\nid: HP:3\nname: Cough at night\nis_a: HP:2\n"

func ontologyLinker(t *testing.T, cfg *Config) (*Linker, error) {
	hpo, err := terminology.Read(strings.NewReader(ontology), nil)
	fixture.Check(t, err)
	return ForTerminology(t.Context(), nil, hpo, cfg)
}

func TestALinkerKeepsItsConcepts(t *testing.T) {
	built, err := ontologyLinker(t, nil)
	fixture.Check(t, err)
	kept := opened(t, "testdata/linker-version2-concepts", nil, nil)
	extended, err := kept.Extend(t.Context(), []medspan.Term{{Code: "HP:9", Name: "tos"}, {Code: "X", Name: "sed"}}, nil)
	fixture.Check(t, err)
	link := guessesOf(t, extended, "tos")[0][0]
	corpustest.Equal(t, link, medspan.Link{System: "HP", Code: "HP:2", Name: "Cough", Score: 1, Confidence: link.Confidence})

	want := terminology.Concept{
		System: "HP", Code: "HP:2", Name: "Cough", Parents: []string{"HP:1"}, Aliases: []string{"HP:9"},
		CrossReferences: []terminology.Reference{{System: "SNOMEDCT_US", Code: "49727002"}, {System: "SNOMEDCT_US", Code: "11833005"}},
	}
	for _, linker := range []*Linker{built, opened(t, saved(t, built), nil, nil), kept, extended} {
		for _, link := range []medspan.Link{guessesOf(t, linker, "cough")[0][0], {Code: "HP:9"}} {
			got, found, err := linker.Concept(link)
			corpustest.Equal(t, []any{got, found, err, linker.Version("HPO")}, []any{want, true, nil, "2030"})
		}
		leaf, _, _ := linker.Concept(medspan.Link{System: "HP", Code: "HP:3"})
		_, inOther, _ := linker.Concept(medspan.Link{System: "UMLS", Code: "HP:3"})
		corpustest.Equal(t, []bool{leaf.Leaf, inOther}, []bool{true, false})
	}
}

func TestALinkerOfBareTermsHasLeaves(t *testing.T) {
	got, found, err := opened(t, "testdata/linker-version1-lexical", nil, nil).Concept(medspan.Link{Code: "R61"})
	corpustest.Equal(t, []any{got, found, err}, []any{terminology.Concept{Code: "R61", Name: "Oedème", Leaf: true}, true, nil})
}

func TestLinksInAnotherSystem(t *testing.T) {
	linker, err := ontologyLinker(t, &Config{TargetSystem: "SNOMED CT"})
	fixture.Check(t, err)
	dir := saved(t, linker)
	checkCodes(t, opened(t, dir, nil, nil), "cough=49727002|cough at night=")
	links := mentionsOf(t, linker, "cough")[0].Links
	corpustest.Equal(t, links[1], medspan.Link{System: "SNOMED CT", Code: "11833005", Name: "Cough", Score: 1, Confidence: links[0].Confidence})
	corpustest.Equal(t, guessesOf(t, opened(t, dir, nil, &Config{Explicit: Explicit{TargetSystem: true}}), "cough")[0][0].Code, "HP:2")

	_, err = Load(t.Context(), dir, nil, &Config{TargetSystem: "LOINC"})
	if err == nil || !strings.Contains(err.Error(), "no concept has a code in LOINC, only in HP, SNOMEDCT_US") {
		t.Errorf("got %v", err)
	}
}

func TestCodesThatMeetByChanceStayApart(t *testing.T) {
	terms, err := Sources{Terminologies: [][]medspan.Term{
		termsOf(t, "OMIM:114480\tcáncer de mama\nC16\tcáncer de estómago", nil), termsOf(t, "114480\tfractura de fémur\nC16\tpalmitato", nil),
	}}.Terms()
	fixture.Check(t, err)
	for _, term := range terms {
		link := guessesOf(t, linkerOf(t, nil, terms, nil), term.Name)[0][0]
		corpustest.Equal(t, link.Code+link.Name, term.Code+term.Name)
	}
}

func BenchmarkCodesThatShareAName(b *testing.B) {
	terms := make([]medspan.Term, 300_000)
	for i := range terms {
		terms[i] = medspan.Term{Code: fmt.Sprint(i), Name: "tos"}
	}
	for b.Loop() {
		_, err := New(b.Context(), nil, terms, nil)
		fixture.Check(b, err)
	}
}

func TestANameSharedWithAChildMeansTheParent(t *testing.T) {
	hpo, err := terminology.Read(strings.NewReader(ontology+"synonym: \"Cough\" EXACT []\n"), nil)
	fixture.Check(t, err)
	linker, err := ForTerminology(t.Context(), nil, hpo, nil)
	fixture.Check(t, err)
	links, err := linker.Link(t.Context(), "cough")
	fixture.Check(t, err)
	corpustest.Equal(t, medspan.Entity{Links: links[0]}.Codes(), []string{"HP:2"})
}
