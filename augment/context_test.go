package augment

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
)

// byAngle puts a text at the angle of the first key that it has, on a long vector if it is a sentence.
var byAngle = encoderFunc(func(text string) []float32 {
	for i, key := range []string{"pecho", "angina", "infarto", "aspirina", "rodilla", "esguince", "artrosis"} {
		if strings.Contains(strings.ToLower(text), key) {
			sin, cos := math.Sincos(float64(i*i) / 20)
			return []float32{float32(cos) * float32(len(text)), float32(sin) * float32(len(text))}
		}
	}
	return []float32{1, 0}
})

var cardiology = slices.Concat(
	labelled("D", "M19||artrosis", "I20||Angina", "I20.9||angina", "I21||infarto\ncon ST", "||esguince"),
	labelled("F", "||AAS o aspirina"),
)

func TestContext(t *testing.T) {
	// A case lists the copies by default, and then as published.
	for text, want := range map[string][2][]string{
		"En el pecho, [opresión](D=R07).": {{"En el pecho, [angina](D=I20)."}, {"En el pecho, [Angina](D=I20)."}},
		"[Gonalgia](D) de rodilla.":       {{"[Esguince](D) de rodilla."}, {"[esguince](D) de rodilla."}},
		"[GONALGIA](D) DE RODILLA.":       {{"[ESGUINCE](D) DE RODILLA."}, {"[esguince](D) DE RODILLA."}},
		"Tiene [Angina](D).":              {{"Tiene [Infarto con ST](D=I21)."}, nil},
		"Pecho: [sin opresión](D).":       {nil, {"Pecho: [Angina](D=I20)."}},
		"Pecho: [[opresión](D)](D).":      {{"Pecho: [[angina](D=I20)](D=I20)."}, {"Pecho: [[Angina](D=I20)](D=I20)."}},
		"[dolor de [pecho](D)](D)":        {},
		"[[pecho](F)](D)":                 {},
		"hiper[tensión](D)":               {},
		"Pecho: [ahogo](D), [sudor](D), [nitrato](F), [placa](P).": {
			{"Pecho: [angina](D=I20), [infarto con ST](D=I21), [AAS o aspirina](F), [placa](P)."},
			{"Pecho: [Angina](D=I20), [infarto con ST](D=I21), [AAS o aspirina](F), [placa](P)."}},
	} {
		t.Run(text, func(t *testing.T) {
			for i, recipe := range []*Recipe{nil, recipeWith(published)} {
				corpus, _, err := Context(t.Context(), corpusOf(text), byAngle, cardiology, recipe)
				fixture.Check(t, err)
				corpustest.Equal(t, formatted(corpus[1:]), want[i])
			}
		})
	}
}

func TestContextReplacesOnlyRareMentions(t *testing.T) {
	corpus := corpusOf("[Tos](D). [Tos](D). Pecho: [tos](D) y [ahogo](D).")
	augmented, report, err := Context(t.Context(), corpus, byAngle, cardiology, recipeWith(func(r *Recipe) { r.Terms = 2 }))
	fixture.Check(t, err)
	corpustest.Equal(t, formatted(augmented[1:]), []string{"Pecho: [tos](D) y [angina](D=I20).", "Pecho: [tos](D) y [infarto con ST](D=I21)."})
	corpustest.Equal(t, report.After, Counts{Examples: 5, Unique: 5, Mentions: 8})
	if r := report.Replacements[1]; r.ID != "note-1#3+2" || r.Old != "ahogo" || math.Abs(r.Cosine-math.Cos(0.2)) > 1e-6 {
		t.Errorf("got the replacement %+v", r)
	}

	for rareBelow, want := range map[int]int{1: 0, 3: 1, 4: 4} {
		_, report, err = Context(t.Context(), corpus, byAngle, cardiology, recipeWith(func(r *Recipe) { r.RareBelow = rareBelow }))
		fixture.Check(t, err)
		corpustest.Equal(t, len(report.Replacements), want)
	}
}

func TestATermWithNoLabelServesAll(t *testing.T) {
	terms := []medspan.Term{{Code: "A", Name: "angina"}, {Code: "B", Name: "angina", Label: "F", Priority: 1}}
	corpus, _, err := Context(t.Context(), corpusOf("[ahogo](D)", "[nitrato](F)"), byAngle, terms, nil)
	fixture.Check(t, err)
	corpustest.Equal(t, formatted(corpus[2:]), []string{"[angina](D=A)", "[angina](F=B)"})
}

func TestACorpusGivesItsMentionsAsTerms(t *testing.T) {
	corpustest.Equal(t, corpusOf("[tos\nseca](D=R05),[ ](D)[aspirina](F)").Terms(), append(labelled("D", "R05||tos seca"), labelled("F", "||aspirina")...))
}

func TestContextErrors(t *testing.T) {
	for _, c := range []struct {
		encoder   Encoder
		gazetteer []medspan.Term
		want      string
	}{
		{nil, cardiology, "needs an encoder"},
		{byAngle, nil, "no term for the corpus's labels [D]"},
		{byAngle, labelled("X", "||tos"), "no term for the corpus's labels [D]"},
		{byAngle, termsOf("1|| "), "term 0: the name is blank"},
		{encoderFunc(func(string) []float32 { return nil }), cardiology, "zero or not finite"},
		{encoderFunc(func(string) []float32 { return []float32{float32(math.NaN())} }), cardiology, "zero or not finite"},
		{encoderFunc(func(text string) []float32 { return append(make([]float32, len(text)), 1) }), cardiology, "of 9 and of 7 dimensions"},
	} {
		_, _, err := Context(t.Context(), corpusOf("[tos](D)"), c.encoder, c.gazetteer, nil)
		wantError(t, err, c.want)
	}
}

func TestContextBringsInNoNegation(t *testing.T) {
	corpus := medspan.Corpus{marked.Parse("a", "En el pecho, [opresión](D).")}
	got, _, err := Context(t.Context(), corpus, byAngle, labelled("D", "||sin dolor de pecho", "||angina"), nil)
	if err != nil || len(got) != 2 || got[1].Text != "En el pecho, angina." {
		t.Errorf("got %v, %v", got, err)
	}
}
