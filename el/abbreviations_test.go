package el

import (
	"testing"
	"testing/fstest"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
)

func TestAShortFormLinksAsItsLatestDefinition(t *testing.T) {
	const text = "[insuficiencia cardiaca](S=I50) ([IC](S=I50)). Empeora la [IC](S=I50). Se calcula el índice cardiaco ([IC](S=X1)), y el [IC](S=X1) baja."
	terms := termsOf(t, "I50||Insuficiencia cardiaca\nX1||Índice cardiaco\nX2||IC\n", nil)
	linker, doc := linkerOf(t, nil, terms, nil), marked.Parse("note", text)
	mentions := medspan.Corpus{doc}.Mentions()
	fixture.Check(t, linker.Annotate(t.Context(), doc))
	if got := marked.Format(doc); got != text {
		t.Errorf("got %s", got)
	}
	fixture.Check(t, linker.LinkMentions(t.Context(), mentions, medspan.Corpus{doc}))
	if mentions[2].Code() != "I50" || mentions[4].Code() != "X1" || mentions[4].Text != "IC" {
		t.Errorf("got %v", mentions)
	}
	fixture.Check(t, linkerOf(t, nil, terms, &Config{KeepAbbreviations: true}).Annotate(t.Context(), doc))
	if got := doc.Entities[2].Code(); got != "X2" {
		t.Errorf("kept as it is, IC links to %s", got)
	}
}

func TestCommonAbbreviationsAreLinked(t *testing.T) {
	const names = "I10||Hipertensión arterial\nJ44||COPD\nN17||Insuficiencia renal aguda\nE11||Diabetes mellitus tipo 2\nX1||EPOC\nX2||Enfermedad pulmonar obstructiva crónica\n"
	terms := termsOf(t, names, nil)
	own := fstest.MapFS{"es/shortforms.txt": {Data: []byte("IRA = insuficiencia renal aguda\n!HTA\n")}}
	for _, c := range []struct {
		cfg        Config
		text, code string // of the name that is found exactly
	}{
		{Config{}, "HTA", "I10"},
		{Config{}, "H.T.A.", "I10"},
		{Config{}, "C.O.P.D.", "J44"},
		{Config{}, "DM tipo 2", "E11"},
		{Config{}, "EPOC", "X1"},
		{Config{}, "IRA", ""},
		{Config{Language: "fr"}, "HTA", ""},
		{Config{KeepAbbreviations: true}, "HTA", ""},
		{Config{LanguageData: own}, "IRA", "N17"},
		{Config{LanguageData: own, Language: "es-MX"}, "HTA", ""},
	} {
		got := ""
		if links := mentionsOf(t, linkerOf(t, nil, terms, &c.cfg), c.text)[0].Links; len(links) > 0 && links[0].Score == 1 {
			got = links[0].Code
		}
		if got != c.code {
			t.Errorf("with %+v, %s is %q, want %q", c.cfg, c.text, got, c.code)
		}
	}
	if _, err := New(t.Context(), nil, terms, &Config{Language: "castellano"}); err == nil {
		t.Error("a language that is no code is accepted")
	}
}
