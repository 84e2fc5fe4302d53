package ner

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
	"github.com/medspan/medspan/transformer"
)

func TestTrainKeepsTheEpochWithTheBestDevF1(t *testing.T) {
	encoder := loadEncoder(t, fixture.Dir("xlm-roberta"))
	training := append(toyCorpus(), parse("Tiene [dolor [torácico](SINTOMA)](SINTOMA).")...)
	dev := parse("Tiene [tos](SINTOMA).", "Tiene [diabetes](ENFERMEDAD) y [mareo](SINTOMA).")
	dev[1].ID = dev[0].ID
	untouched := append(toyCorpus(), training[len(training)-1].Clone())
	before, err := encoder.Embed(t.Context(), "tos")
	fixture.Check(t, err)

	tagger, err := Train(t.Context(), encoder, training, dev, quickRecipe(6))
	fixture.Check(t, err)
	defer tagger.Close()
	report := tagger.Report()
	f1, err := f1(t.Context(), tagger, dev)
	fixture.Check(t, err)
	for _, epoch := range report.Epochs {
		if !epoch.Scored || epoch.DevScore > f1 || epoch.Number == report.Best && epoch.DevScore != f1 || f1 < 0.5 {
			t.Errorf("the tagger scores %v, and reports epoch %d; but %+v", f1, report.Best, epoch)
		}
	}
	if want := (medspan.Misfits{Mentions: 98, Nested: 1}); report.Misfits != want || len(report.Epochs) != 6 {
		t.Errorf("%d epochs with the misfits %+v, want 6 with %+v", len(report.Epochs), report.Misfits, want)
	}

	after, err := encoder.Embed(t.Context(), "tos")
	fixture.Check(t, err)
	if diff := cmp.Diff(before, after) + cmp.Diff(untouched, training); diff != "" {
		t.Errorf("training changed its input:\n%s", diff)
	}
}

func TestTheSeedDecidesTheWeights(t *testing.T) {
	weights := func(seed uint64, threads int) []byte {
		encoder, err := transformer.Load(t.Context(), fixture.Dir("bert"), &transformer.Config{Threads: threads})
		fixture.Check(t, err)
		recipe, dir := quickRecipe(1), t.TempDir()
		recipe.Seed = seed
		tagger, err := Train(t.Context(), encoder, toyCorpus(), nil, recipe)
		fixture.Check(t, errors.Join(err, encoder.Close())) // the tagger needs the encoder no more
		fixture.Check(t, errors.Join(tagger.Save(dir), tagger.Close()))
		file, err := os.ReadFile(filepath.Join(dir, "model.safetensors"))
		fixture.Check(t, err)
		return file
	}
	if first := weights(1, 1); !bytes.Equal(first, weights(1, 3)) || bytes.Equal(first, weights(2, 1)) {
		t.Error("want the same weights for one seed, and others for another")
	}
}

func TestTrainNamesWhatIsWrong(t *testing.T) {
	encoder, good := loadEncoder(t, fixture.Dir("bert")), parse("Tiene [tos](S).")
	const long = "Tiene [tos](S). Sin fiebre. Sin cambios."
	augmented := marked.Parse("copy", "Tiene [disnea](S).")
	augmented.Origin.ID = "0"
	for want, corpora := range map[string][2]medspan.Corpus{
		`document "copy" is in both`:                                               {{augmented}, parse(long)},
		"the training corpus is empty":                                             {nil, nil},
		"the training corpus has no entities in its 1 documents":                   {parse("Tiene tos."), nil},
		"the training corpus has no words":                                         {parse("[ ](S)"), nil},
		"the dev corpus has no entities":                                           {good, parse("Tiene tos.")},
		`the training corpus: document "1": text is not valid UTF-8`:               {parse("[tos](S)", "n\xe1usea"), nil},
		"the dev corpus has the labels [SYMPTOM], which":                           {good, parse("[cough](SYMPTOM) [tos](S)")},
		`document "0" is in both`:                                                  {good, good},
		`document "7" is in both the training and the dev corpus, where it is "0"`: {{marked.Parse("7", long)}, parse(long)},
		`is in both the training and the dev corpus, where it is "0"`:              {parse(long).Sentences(), parse(long)},
		"no mention of the training corpus holds a word":                           {parse("tos[ ](S)y"), nil},
		"an entity has no label":                                                   {parse("[tos]()"), nil},
		"the document is nil":                                                      {good, {nil}},
	} {
		_, err := Train(t.Context(), encoder, corpora[0], corpora[1], nil)
		expectError(t, err, want)
	}
	for want, change := range map[string]func(*Recipe){
		"the number of epochs is 0": func(r *Recipe) { r.Epochs = 0 },
		"the batch size is -1":      func(r *Recipe) { r.BatchSize = -1 },
		"the learning rate is NaN":  func(r *Recipe) { r.LearningRate = math.NaN() },
		"the dropout is 1":          func(r *Recipe) { r.Dropout = 1 },
		"the patience is -1":        func(r *Recipe) { r.Patience = -1 },
		"unknown head 7":            func(r *Recipe) { r.Head = 7 },
		"the context -1":            func(r *Recipe) { r.Context = -1 },
		"together below 1":          func(r *Recipe) { r.UnknownNoise, r.RandomNoise = 0.5, 0.5 },
		"to skip is 2":              func(r *Recipe) { r.SkipEmpty = 2 },
		"frozen layers is 9":        func(r *Recipe) { r.Freeze = 9 },
		"is not finite at step":     func(r *Recipe) { r.LearningRate = 1e30 },
	} {
		recipe := DefaultRecipe()
		change(recipe)
		_, err := Train(t.Context(), encoder, good, nil, recipe)
		expectError(t, err, want)
	}
}

// The dev labels are the predictions of the fourth epoch, so later epochs score lower.
func TestTrainKeepsAnEarlierEpochThatScoredBetter(t *testing.T) {
	recipe := quickRecipe(4)
	recipe.Warmup, recipe.ConstantRate = 0, true // a longer run then begins with the same steps
	early := mustTrain(t, "bert", toyCorpus(), recipe)
	dev := medspan.Corpus{}
	for _, doc := range toyCorpus() {
		dev = append(dev, &medspan.Document{Text: doc.Text})
	}
	fixture.Check(t, early.Annotate(t.Context(), dev...))

	recipe.Epochs = 6
	tagger, err := Train(t.Context(), loadEncoder(t, fixture.Dir("bert")), toyCorpus(), dev, recipe)
	fixture.Check(t, err)
	defer tagger.Close()
	if report := tagger.Report(); report.Best != 4 || fingerprint(t, tagger) != fingerprint(t, early) {
		t.Errorf("want the weights of epoch 4, after %+v", report.History)
	}
}
