package el

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/text/confidence"
)

func TestTheRuleThatMakesLinksOfGuesses(t *testing.T) {
	terms := numbered("estornino|estornudo|estorbo|estera")
	withThreshold := saved(t, linkerOf(t, nil, terms, &Config{Threshold: 0.3}))
	for name, c := range map[string]struct {
		linker *Linker
		want   string // the links and candidates of a near name, and of a doubtful one
	}{
		"default":                 {linkerOf(t, nil, terms, nil), "1+2 0+3"},
		"always":                  {linkerOf(t, nil, terms, &Config{Always: true}), "3+0 3+0"},
		"a threshold":             {linkerOf(t, nil, terms, &Config{Threshold: 0.7}), "1+2 0+3"},
		"a threshold of 0":        {linkerOf(t, nil, terms, &Config{Explicit: Explicit{Threshold: true}}), "3+0 3+0"},
		"a saved threshold":       {opened(t, withThreshold, nil, nil), "2+1 2+1"},
		"always over a saved one": {opened(t, withThreshold, nil, &Config{Always: true}), "3+0 3+0"},
		"back to the default":     {opened(t, withThreshold, nil, &Config{Explicit: Explicit{Always: true}}), "1+2 0+3"},
	} {
		m := mentionsOf(t, c.linker, "estorninos", "estornimab")
		if got := fmt.Sprintf("%d+%d %d+%d", len(m[0].Links), len(m[0].Candidates), len(m[1].Links), len(m[1].Candidates)); got != c.want {
			t.Errorf("%s: got %s, want %s: %v", name, got, c.want, m)
		}
	}
}

func TestCodesOfOneSystemShareTheConfidence(t *testing.T) {
	checkCodes(t, linkerOf(t, nil, numbered("frío|frío"), nil), "frío=")
	twoSystems := []medspan.Term{{System: "ICD-10", Code: "R05", Name: "Tos"}, {System: "SNOMED CT", Code: "49727002", Name: "Tos"}}
	checkCodes(t, linkerOf(t, nil, twoSystems, nil), "tos=R05")
}

func TestALinkerOfTheFirstReleaseAbstains(t *testing.T) {
	checkCodes(t, opened(t, "testdata/linker-version1-lexical", nil, nil), "otalgias=H93|otomicosis=")
}

// strangers returns codes with two names each, in which only the last of three words tells the code.
func strangers() (terms []medspan.Term) {
	random := rand.New(rand.NewPCG(1, 1))
	word := func() (w string) {
		for range 4 {
			w += string("bdfglmnprt"[random.IntN(10)]) + string("aeiou"[random.IntN(5)])
		}
		return w
	}
	for code := range 300 {
		own := word()
		for range 2 {
			terms = append(terms, medspan.Term{Code: fmt.Sprint("code", code), Name: word() + " " + word() + " " + own})
		}
	}
	return terms
}

func TestRefinementsRaiseTheConfidenceOfWhatProvesRightAndAreSaved(t *testing.T) {
	terms := strangers()
	var firsts, seconds []medspan.Term
	for pair := range slices.Chunk(terms, 2) {
		firsts, seconds = append(firsts, pair[0]), append(seconds, pair[1])
	}
	probe := "dolor leve " + firsts[0].Name[18:]
	plain, tuned := linkerOf(t, nil, firsts, nil), linkerOf(t, nil, firsts, nil)
	_, _, err := tuned.Tune(t.Context(), seconds[1:])
	fixture.Check(t, err)
	if plain.settings.Refinement != nil {
		t.Error("a terminology with one name a code is refined")
	}
	before := guessesOf(t, plain, probe)[0][0]
	for from, linker := range map[confidence.Source]*Linker{confidence.FromMentions: tuned, confidence.FromSynonyms: linkerOf(t, nil, terms, nil)} {
		after := guessesOf(t, linker, probe)
		if linker.settings.Refinement.From != from || after[0][0].Code != "code0" || after[0][0].Confidence < 1.5*before.Confidence {
			t.Errorf("from %s: %v became %v", from, before, after)
		}
		if again := guessesOf(t, opened(t, saved(t, linker), nil, nil), probe); !reflect.DeepEqual(again, after) {
			t.Errorf("from %s: %v is saved as %v", from, after, again)
		}
	}
}

func TestLanguageDataApplyToASavedLinker(t *testing.T) {
	dir := saved(t, linkerOf(t, nil, numbered("guata hinchada|tos"), nil))
	data := fstest.MapFS{"es/synonyms.txt": {Data: []byte("abdomen = guata")}}
	checkCodes(t, opened(t, dir, nil, nil), "abdomen hinchado=")
	checkCodes(t, opened(t, dir, nil, &Config{LanguageData: data}), "abdomen hinchado=1")
}
