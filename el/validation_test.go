package el

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/engine/tuning"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/transformer"
)

func TestValidationMentionsAreHeldOutOfEverySource(t *testing.T) {
	c, err := Data{
		Terms:    termsOf(t, "A|1||Ahogo\nB||fiebre|pirexia\n1||disnea\nA||falta de aire\nC||ahogo\n", nil),
		Synonyms: termsOf(t, "B||AHOGO|calentura", nil),
		Pairs:    []Pair{{A: "ahogo ", B: "dyspnea"}, {A: "Tos", B: "cough"}},
		Dev:      termsOf(t, "A||ahogo", nil),
	}.dataset(DefaultRecipe())
	fixture.Check(t, err)
	const pairs = "[{B calentura fiebre} {B calentura pirexia} {B fiebre pirexia} {A|1 disnea falta de aire} { tos cough}]"
	if fmt.Sprint(c.Pairs) != pairs || summary(c.Dictionary) != "B=fiebre B=pirexia A|1=disnea A|1=falta de aire" {
		t.Errorf("the pairs are %v, and the dictionary %s", c.Pairs, summary(c.Dictionary))
	}
}

func TestAHeldOutNameLeavesItsConceptAnother(t *testing.T) {
	var lines strings.Builder
	for i := range 40 {
		fmt.Fprintf(&lines, "%d||a%[1]d|b%[1]d|A%[1]d\nsolo%[1]d||c%[1]d\n", i)
	}
	dev := holdOut(termsOf(t, lines.String(), nil), 0.25, 1)
	codes := map[string]bool{}
	for _, term := range dev {
		codes[term.Code] = true
	}
	if len(dev) != 20 || len(codes) != 20 || strings.Contains(summary(dev), "solo") || holdOut(termsOf(t, synonyms, nil), 0.25, 1) != nil {
		t.Errorf("held out %s", summary(dev))
	}
}

// fortyConcepts returns the names, which bars separate, for each of 40 concepts.
func fortyConcepts(t *testing.T, names string, priority int) []medspan.Term {
	var lines strings.Builder
	for i := range 40 {
		fmt.Fprintf(&lines, "C%d||%s\n", i, strings.ReplaceAll(names, "#", fmt.Sprint(i)))
	}
	return termsOf(t, lines.String(), &TermsConfig{Priority: priority})
}

const (
	spanishNames = "dolor en el dedo # del pie|molestias en el dedo # y el pie"
	englishNames = "pain of the toe #|ache of the toe #"
	germanNames  = "Schmerzen der Zehe #|Zehenschmerz #"
)

func TestNoHeldOutNameHasATranslation(t *testing.T) {
	spanish, english := fortyConcepts(t, spanishNames, 0), fortyConcepts(t, englishNames, 0)
	for name, c := range map[string]struct {
		terms []medspan.Term
		dev   int
	}{
		"one language":                 {spanish, 16},
		"one that is not known":        {fortyConcepts(t, germanNames, 0), 16},
		"two in one file":              {slices.Concat(spanish, english), 0},
		"an unknown one in its file":   {slices.Concat(english, fortyConcepts(t, germanNames, -1)), 0},
		"mentions in another":          {slices.Concat(english, fortyConcepts(t, spanishNames, 1)), 16},
		"mentions that are in several": {slices.Concat(fortyConcepts(t, englishNames, 1), fortyConcepts(t, spanishNames, 1)), 0},
	} {
		data, err := Data{Terms: c.terms}.dataset(DefaultRecipe())
		if err != nil || len(data.Dev) != c.dev || strings.Contains(summary(data.Dev), "toe") {
			t.Errorf("%s: held out %s (%v)", name, summary(data.Dev), err)
		}
	}
	if dev := (Data{Terms: spanish, Synonyms: english}).withValidation(DefaultRecipe()).Dev; dev != nil {
		t.Errorf("with translations as synonyms, held out %s", summary(dev))
	}
}

func TestVariantsOfAValidationMentionAreNotLearnt(t *testing.T) {
	data := Data{
		Terms:    termsOf(t, "A||Dolor de cabeza|cefalea intensa\nB||dolor de pecho|angina\n", nil),
		Synonyms: termsOf(t, "A||molestia de cabeza|cefalea fuerte\nB||dolor de tórax|angina leve\n", nil),
		Dev:      termsOf(t, "A||dolor de cabeza\nB||angina grave\n", nil), // the second was set aside before augmenting
	}
	if got := summary(data.withValidation(DefaultRecipe()).Synonyms); got != "A=cefalea fuerte B=dolor de tórax B=angina leve" {
		t.Errorf("the synonyms are %s", got)
	}
}

func TestARunThatHeldOutTranslationsEndsAsItBegan(t *testing.T) {
	encoder, recipe := loadEncoder(t, fixture.Dir("roberta"), nil), quickRecipe(1)
	data := Data{Terms: slices.Concat(fortyConcepts(t, spanishNames, 0), fortyConcepts(t, englishNames, 0))}
	if _, err := Search(t.Context(), encoder, data, recipe, nil); err == nil || !strings.Contains(err.Error(), "one language") {
		t.Errorf("a new search gives %v", err)
	}
	earlier, err := newTrainer(encoder, Data{Terms: data.Terms, Dev: holdOut(data.Terms, recipe.HoldOut, recipe.Seed)}, recipe)
	fixture.Check(t, err)

	search := tuning.Search{Grid: transformer.Grid{Log: filepath.Join(t.TempDir(), "log")}, Base: recipe.Training}
	search.Try = func(context.Context, transformer.Training) (medspan.History, error) {
		return medspan.History{}, context.Canceled
	}
	search.Identity, err = earlier.identity()
	if _, stopped := search.Run(t.Context()); err != nil || !errors.Is(stopped, context.Canceled) {
		t.Fatal(err, stopped)
	}
	_, err = Search(t.Context(), encoder, data, recipe, &search.Grid)
	fixture.Check(t, err)

	recipe.Checkpoint = filepath.Join(t.TempDir(), "checkpoint")
	first, want, err := earlier.train(t.Context(), recipe.Training)
	fixture.Check(t, err)
	resumed, got, err := Train(t.Context(), encoder, data, recipe)
	fixture.Check(t, err)
	fixture.Check(t, errors.Join(first.Close(), resumed.Close()))
	if got.Pairs != want.Pairs || !got.Epochs[0].Scored {
		t.Errorf("the report is %+v, and was %+v", got, want)
	}
}
