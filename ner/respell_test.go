package ner

import (
	"math"
	"slices"
	"testing"

	"github.com/medspan/medspan/internal/engine/model"
	"github.com/medspan/medspan/internal/testkit/corpustest"
)

func TestARespeltExampleIsThatOfTheRespeltText(t *testing.T) {
	const text = "Con [Náusea](S) y [dolor torácico](E) (año 2)."
	for _, name := range []string{"bert", "roberta", "xlm-roberta"} {
		d := datasetOf(t, name, parse(text), &Recipe{Head: CRFPerLabel, CaseNoise: 1, AccentNoise: 1})
		verbatim := d.splitter
		verbatim.spellings = nil
		for how, respelt := range map[spelling]string{
			{lowerCase, false}: "con [náusea](S) y [dolor torácico](E) (año 2).",
			{upperCase, true}:  "CON [NAUSEA](S) Y [DOLOR TORACICO](E) (AÑO 2).",
			{ownCase, true}:    "Con [Nausea](S) y [dolor toracico](E) (año 2).",
		} {
			want, _, _ := examplesOf(parse(respelt), verbatim, d.tagset)
			corpustest.Equal(t, d.noise.respelt[how], want)
		}
	}
}

func TestNoiseRespellsItsShareOfTheExamples(t *testing.T) {
	d := datasetOf(t, "roberta", parse("Tiene [náusea](S)."), &Recipe{CaseNoise: 0.4, AccentNoise: 0.25})
	const draws = 4000
	for how, share := range map[spelling]float64{{upperCase, false}: 0.15, {lowerCase, true}: 0.05, {ownCase, true}: 0.15} {
		count := 0
		for seed := range uint32(draws) {
			if slices.Equal(d.noise.apply(d.examples[0], seed).IDs, d.noise.respelt[how][0].IDs) {
				count++
			}
		}
		if got := float64(count) / draws; math.Abs(got-share) > 0.02 {
			t.Errorf("%v is drawn in %.3f of the steps, want %v", how, got, share)
		}
	}
}

func TestAnExampleThatWouldOutgrowItsWindowStays(t *testing.T) {
	d := datasetOf(t, "roberta", parse("Tiene [fiebre](S)."), &Recipe{})
	s, w := d.splitter, d.splitter.passagesOf("Tiene fiebre.")[0].windows[0]
	s.capacity = len(w.ids) - model.FrameLen(s.tokenizer)
	corpustest.Equal(t, s.respell(d.examples[0], w, spelling{upperCase, false}), d.examples[0])
}

func TestCaseNoiseTeachesCapitals(t *testing.T) {
	recipe := quickRecipe(20)
	recipe.CaseNoise, recipe.AccentNoise = 0.5, 0.3
	tagger := mustTrain(t, "roberta", toyCorpus(), recipe)
	tagger.splitter.spellings = nil
	expectTagged(t, tagger, "REFIERE [FIEBRE](SINTOMA).")
}
