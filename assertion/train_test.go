package assertion

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func TestAClassifierLearnsFlagsAndAttributesAtOnce(t *testing.T) {
	c := toyClassifier(t)
	expectClassified(t, c, toySentences...)
	want := []Result{
		{Name: "negated", Labels: []string{"S"}, Marked: 30, DevMarked: 6, F1: 1, ModelF1: 1},
		{Name: "side", Labels: []string{"S"}, Marked: 30, DevMarked: 6, F1: 1, ModelF1: 1},
		{Name: "urgent", Labels: []string{"S"}, Marked: 15, DevMarked: 3, F1: 1, ModelF1: 1},
	}
	report := c.Report()
	if diff := cmp.Diff(want, report.Results); diff != "" || report.Epochs[report.Best-1].DevScore != 1 {
		t.Error(diff, report.History)
	}
	if got := fmt.Sprint(c.Flags(), c.Attributes()); got != "[negated] [side urgent]" {
		t.Errorf("it has learnt %s", got)
	}
}

func TestAFlagIsLearntOnlyForTheLabelsThatOftenHaveIt(t *testing.T) {
	var corpus medspan.Corpus
	for range 10 {
		corpus = append(corpus, labelled("[a](S negated) [b](S) [c](PERSON family) [d](DATE)"), labelled("[e](S)"))
	}
	corpus = append(corpus, labelled("[a](S family uncertain) [b](DATE negated)"))
	got, err := findTargets(corpus, DefaultRecipe())
	fixture.Check(t, err)
	want := []*target{{Name: "negated", Labels: []string{"S"}, OtherLabels: true}, {Name: "family", Labels: []string{"PERSON"}}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTheRulesDecideWhereDevShowsNoGain(t *testing.T) {
	var corpus medspan.Corpus
	for i := range 30 {
		corpus = append(corpus, labelled(fmt.Sprintf("Antecedentes personales:\n[tos](S historical)\n\nExploración física:\n[tos](S) %d", i)))
	}
	recipe := DefaultRecipe()
	recipe.Epochs = 1 // far too little
	for _, c := range []struct {
		dev         medspan.Corpus
		ignoreRules bool
		want        string
	}{{corpus[28:], false, "rules alone"}, {nil, false, "evidence"}, {corpus[28:], true, "none"}} {
		recipe.IgnoreRules = c.ignoreRules
		classifier := mustTrain(t, corpus[:28], c.dev, recipe)
		evidence := classifier.saved.Targets[0].Evidence
		is := map[string]bool{"rules alone": classifier.Report().Results[0].LeftToRules, "evidence": evidence[0] < -1 && evidence[1] > 1 && evidence != rulesAlone, "none": evidence == [2]float32{}}
		if !is[c.want] {
			t.Errorf("the evidence is %v, want %s", evidence, c.want)
		}
		if !c.ignoreRules {
			expectClassified(t, classifier, "Antecedentes personales:\n[dolor](S historical)\n\nExploración física:\n[fiebre](S)")
		}
	}
}

func TestAStoppedRunResumesToTheSameWeights(t *testing.T) {
	training, dev, recipe := toyCorpus(0, 36), toyCorpus(36, 42), quickRecipe(3)
	want, err := mustTrain(t, training, dev, recipe).model.Fingerprint()
	fixture.Check(t, err)

	ctx, stop := context.WithCancel(t.Context())
	recipe.Checkpoint = filepath.Join(t.TempDir(), "run")
	recipe.Progress = func(p medspan.Progress) {
		if p.Done == 7 { // in the second epoch
			stop()
		}
	}
	stopped, err := trainTiny(ctx, training, dev, recipe)
	if !errors.Is(err, context.Canceled) || stopped == nil || stopped.Report().Best != 1 {
		t.Fatalf("got %v and %v, want the first epoch's classifier", stopped, err)
	}
	fixture.Check(t, stopped.Close())

	got, err := mustTrain(t, training, dev, recipe).model.Fingerprint()
	if err != nil || got.Weights != want.Weights {
		t.Errorf("the resumed run has other weights: %v", err)
	}
	training[0].Entities[0].Assertion.Negated = true
	_, err = trainTiny(t.Context(), training, dev, recipe)
	expectFailure(t, err, "other data")
}

func TestTrainingLeavesItsDocumentsAlone(t *testing.T) {
	training, dev := toyCorpus(0, 36), toyCorpus(36, 42)
	mustTrain(t, training, dev, quickRecipe(1))
	if diff := cmp.Diff(toyCorpus(0, 42), slices.Concat(training, dev)); diff != "" {
		t.Error(diff)
	}
}

func TestTrainingRefusesWhatItCannotLearn(t *testing.T) {
	corpus, notes := toyCorpus(0, 36), toyCorpus(0, 101)
	for _, doc := range notes {
		doc.Entities[0].Attrs["side"] = doc.ID
	}
	for want, c := range map[string]struct {
		training, dev medspan.Corpus
		change        func(*Recipe)
	}{
		"the training corpus is empty":            {nil, nil, func(*Recipe) {}},
		"in both the training and the dev corpus": {corpus, corpus[:1], func(*Recipe) {}},
		`there is no flag "denied"`:               {corpus, nil, func(r *Recipe) { r.Flags = []string{"denied"} }},
		"name a flag or an attribute":             {corpus, nil, func(r *Recipe) { r.Flags, r.Attributes = nil, nil }},
		"is set on 10 training mentions":          {corpus[:12], nil, func(r *Recipe) { r.Attributes = nil }},
		`has the attributes ["side" "urgent"]`:    {corpus, nil, func(r *Recipe) { r.Attributes = []string{"Side"} }},
		`"side" has 101 values`:                   {notes, nil, func(*Recipe) {}},
		"neither can be negative":                 {corpus, nil, func(r *Recipe) { r.Context = -1 }},
		"holds a word":                            {medspan.Corpus{labelled("Tos[ ](S side:left urgent:)\n")}, nil, func(*Recipe) {}},
	} {
		recipe := quickRecipe(1)
		c.change(recipe)
		_, err := trainTiny(t.Context(), c.training, c.dev, recipe)
		expectFailure(t, err, want)
	}
}
