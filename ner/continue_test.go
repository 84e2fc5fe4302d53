package ner

import (
	"slices"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

// continueUnchanged continues at a rate so low that the weights stay as they start.
func continueUnchanged(t *testing.T, earlier *Tagger, corpus medspan.Corpus, head Head) *Tagger {
	t.Helper()
	recipe := quickRecipe(1)
	recipe.Head, recipe.LearningRate = head, 1e-30
	tagger, err := Continue(t.Context(), earlier, corpus, nil, recipe)
	fixture.Check(t, err)
	t.Cleanup(func() { fixture.Check(t, tagger.Close()) })
	return tagger
}

// rowOf returns the weights of a head's class.
func rowOf(t *testing.T, tagger *Tagger, class int) []float32 {
	weight := tagger.classifier.Params()[0]
	values, err := weight.Read(tagger.model.Device(), weight.Value)
	fixture.Check(t, err)
	return values[class*weight.Cols:][:weight.Cols]
}

func TestSharedLabelsKeepTheirWeights(t *testing.T) {
	// The earlier head is O, B-ENFERMEDAD, I-ENFERMEDAD, B-SINTOMA, I-SINTOMA.
	earlier, corpus := trained(t)["bert"], parse("Tiene [tos](SINTOMA) [alta](ZONA).")
	before := fingerprint(t, earlier)
	for head, origins := range map[Head][]int{PlainHead: {0, 3, 4, -1, -1}, CRF: {0, 3, 4, -1, -1}, CRFPerLabel: {0, 3, 4, -1, -1, -1}} {
		tagger := continueUnchanged(t, earlier, corpus, head)
		for class, want := range origins {
			got := slices.IndexFunc([]int{0, 1, 2, 3, 4}, func(old int) bool { return slices.Equal(rowOf(t, tagger, class), rowOf(t, earlier, old)) })
			if got != want {
				t.Errorf("%v: class %d has the weights of %d, want %d", head, class, got, want)
			}
		}
		if !slices.Equal(tagger.Labels(), []string{"SINTOMA", "ZONA"}) {
			t.Errorf("%v: the labels are %v", head, tagger.Labels())
		}
	}
	if got := fingerprint(t, continueUnchanged(t, earlier, toyCorpus(), PlainHead)); got != before {
		t.Error("with the same labels, the start is not the earlier tagger")
	}
}

func TestAChainKeepsItsTransitions(t *testing.T) {
	transitions := func(tagger *Tagger) []float32 {
		values, err := tagger.classifier.Transitions(tagger.model.Device())
		fixture.Check(t, err)
		return values
	}
	earlier := loadTagger(t, "testdata/tagger-version2", nil) // ENFERMEDAD, SINTOMA and ZONA
	tagger := continueUnchanged(t, earlier, parse("[tos](ALGO) [torácico](ZONA)"), CRFPerLabel)
	want := slices.Concat(make([]float32, 16), transitions(earlier)[32:])
	if e := fixture.RelativeError(transitions(tagger), want); e > 1e-9 || !slices.Equal(rowOf(t, tagger, 3), rowOf(t, earlier, 6)) {
		t.Errorf("got %v, want %v", transitions(tagger), want)
	}
}

func TestContinueAcceptsAnyTaggingScheme(t *testing.T) {
	for want, labels := range map[[3]int]map[int]string{
		{4, 1, 2}: {0: "S-X", 1: "B-X", 2: "I-X", 3: "E-X", 4: "O"},
		{1, 3, 3}: {0: "A", 1: "O", 2: "C", 3: "X", 4: "Z"},
	} {
		dir := fixture.Copy(t, "bert")
		fixture.EditJSON(t, dir+"/config.json", map[string]any{"id2label": labels})
		earlier := loadTagger(t, dir, nil)
		tagger := continueUnchanged(t, earlier, parse("Tiene [tos](X)."), PlainHead)
		for class, origin := range want {
			if !slices.Equal(rowOf(t, tagger, class), rowOf(t, earlier, origin)) {
				t.Errorf("%v: class %d lacks the weights of %s", labels, class, labels[origin])
			}
		}
	}
}

func TestStagesThatShareNoLabelNeedANewHead(t *testing.T) {
	earlier, corpus, recipe := trained(t)["bert"], toyCorpus().RenameLabels(map[string]string{"ENFERMEDAD": "DISEASE", "SINTOMA": "SYMPTOM"}), quickRecipe(4)
	_, err := Continue(t.Context(), earlier, corpus, nil, recipe)
	expectError(t, err, "the tagger has the labels [ENFERMEDAD SINTOMA], and the training corpus none of them but [DISEASE SYMPTOM]")

	recipe.NewHead = true
	tagger, err := Continue(t.Context(), earlier, corpus, nil, recipe)
	fixture.Check(t, err)
	defer tagger.Close()
	expectTagged(t, tagger, "Tiene [diabetes](DISEASE).")
}
