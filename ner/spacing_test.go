package ner

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/conll"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
)

func TestTextThatWasRebuiltFromTokensIsDetected(t *testing.T) {
	for text, want := range map[string]bool{
		"Tos , fiebre ( 38.5 ) .":     true,
		"E. coli , tos , y fiebre .":  true,
		"Tos, fiebre (38.5).":         false,
		"Tos , fiebre, y dolor.":      false,
		"Toux : oui ; fièvre ? Non !": false,
		"sin cambios":                 false,
	} {
		if got := isSpacedOut(parse(text)); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestSpacedWordsKeepTheirPlacesInTheText(t *testing.T) {
	for _, name := range []string{"bert", "roberta", "xlm-roberta"} {
		plain := splitterOf(t, fixture.Dir(name), 0, 0)
		spaced := plain
		spaced.spaced = true
		got, want := spaced.passagesOf("Tos/náusea\t(leve).")[0].windows[0].ids, plain.passagesOf("Tos / náusea ( leve ) .")[0].windows[0].ids
		if !slices.Equal(got, want) {
			t.Errorf("%s: got the ids %v, want %v", name, got, want)
		}
		const text = "Sin cambios. [😷](S)[náusea](S)/[tos  (leve)](S), [咳](S)。"
		if found, misfits := roundTrip(t, spaced, marked.Parse("", text)); marked.Format(found) != text || misfits.Total() != 0 {
			t.Errorf("%s: got %q; %v", name, marked.Format(found), misfits)
		}
	}
}

func TestATaggerThatLearntFromTokensTagsRunningText(t *testing.T) {
	var file strings.Builder
	_, err := conll.Write(&file, toyCorpus(), &conll.WriteConfig{Layout: conll.Sentences})
	fixture.Check(t, err)
	corpus, err := conll.Read(strings.NewReader(file.String()), nil)
	fixture.Check(t, err)

	tagger, dir := mustTrain(t, "roberta", corpus, quickRecipe(20)), filepath.Join(t.TempDir(), "model")
	fixture.Check(t, tagger.Save(dir))
	for _, annotator := range []medspan.Annotator{tagger, loadTagger(t, dir, nil)} {
		expectTagged(t, annotator, "sin cambios y ([fiebre](SINTOMA)).")
		expectTagged(t, annotator, "y ([diabetes](ENFERMEDAD)).")
	}
}

func TestARecipeCanGiveTheSpacing(t *testing.T) {
	for text, ofCorpus := range map[string]bool{"Tos , fiebre .": true, "Tos, fiebre.": false} {
		for spacing, want := range map[Spacing]bool{SpacingOfCorpus: ofCorpus, SpacedOut: true, AsWritten: false} {
			if got := (&Recipe{Spacing: spacing}).settings(parse(text)).Spaced; got != want {
				t.Errorf("%v on %q: spaced is %v", spacing, text, got)
			}
		}
	}
}
