package ner

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func TestTheBatchGrowsWithTheRunUnlessItIsGiven(t *testing.T) {
	recipe := DefaultRecipe()
	small := datasetOf(t, "bert", toyCorpus(), recipe).BatchSize
	recipe.Epochs = 400
	large := datasetOf(t, "bert", toyCorpus(), recipe).BatchSize
	if small < 2 || large < 3*small || recipe.BatchSize != 0 || recipe.LearningRate != 0 {
		t.Errorf("batches of %d and %d, and the recipe is now %+v", small, large, recipe)
	}
	recipe.Epochs, recipe.BatchSize = 1, 77
	if report := mustTrain(t, "bert", toyCorpus(), recipe).Report(); report.BatchSize != 77 || report.LearningRate != 2e-4 || report.LayerDecay != 0.53 {
		t.Errorf("got %+v", report)
	}
}

func TestTheHeadSuitsTheCorpusUnlessItIsGiven(t *testing.T) {
	nested := parse("Tiene [dolor por diabetes](SINTOMA).")
	nested[0].ID = "nested"
	nested[0].Add(medspan.Entity{Span: medspan.Span{Start: 16, End: 24}, Label: "ENFERMEDAD"})
	recipe := DefaultRecipe()
	if d := datasetOf(t, "bert", nested, recipe); d.Head != CRFPerLabel || d.misfits.Total() != 0 || recipe.Head != HeadOfCorpus {
		t.Errorf("with overlaps, the head is %v, and %v", d.Head, d.misfits)
	}
	if got := datasetOf(t, "bert", slices.Concat(toyCorpus(), nested), recipe).Head; got != CRF {
		t.Errorf("with one overlap among many mentions, the head is %v", got)
	}
	recipe.Head = CRF
	if got := datasetOf(t, "bert", nested, recipe).Head; got != CRF {
		t.Errorf("the given head became %v", got)
	}
}

func TestAugmentedCopiesAreNotScored(t *testing.T) {
	dev := parse("Tiene [tos](S).", "Tiene [catarro](S).")
	dev[1].ID = "0#1+1"
	if got := withoutCopies(dev); len(got) != 1 || got[0] != dev[0] || len(withoutCopies(dev[1:])) != 1 {
		t.Errorf("scored %v", got)
	}
}

func TestOnlyAChosenRateDecaysByDefault(t *testing.T) {
	for given, want := range map[[2]float64][2]float64{{3e-5, 0}: {3e-5, 0}, {0, 1}: {1e-4, 1}, {0, 0.8}: {2e-4, 0.8}} {
		recipe := DefaultRecipe()
		recipe.LearningRate, recipe.LayerDecay = given[0], given[1]
		if d := datasetOf(t, "bert", toyCorpus(), recipe); [2]float64{d.LearningRate, d.LayerDecay} != want {
			t.Errorf("%v: got a rate of %v and a decay of %v", given, d.LearningRate, d.LayerDecay)
		}
	}
}

func TestACheckpointOfTheReleasesDefaultRecipeResumes(t *testing.T) {
	kept, err := os.ReadFile("testdata/checkpoint-83cd982-default")
	fixture.Check(t, err)
	recipe, steps := DefaultRecipe(), []int64{}
	recipe.Freeze, recipe.Checkpoint = 2, filepath.Join(t.TempDir(), "run")
	recipe.Progress = func(p medspan.Progress) { steps = append(steps, p.Done) }
	fixture.Check(t, os.WriteFile(recipe.Checkpoint, kept, 0o600))
	tagger := mustTrain(t, "roberta", parse("Tiene [tos](S). Sin cambios."), recipe)
	if !slices.Equal(slices.Compact(steps), []int64{4, 5}) || tagger.settings.Passage != releasePassage {
		t.Errorf("the run took the steps %v, with the settings %+v", steps, tagger.settings)
	}
}
