package train

import (
	"context"
	"slices"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/engine/head"
	"github.com/medspan/medspan/internal/engine/model"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/transformer"
)

// A recording is a run of PyTorch in which every epoch is one step.
type recording struct {
	Settings transformer.Training
	Examples []struct {
		Number       int
		IDs, Targets []int32
	}
}

func (r recording) examples() []model.Example {
	examples := make([]model.Example, len(r.Examples))
	for i, e := range r.Examples {
		examples[i] = model.Example{Number: e.Number, IDs: e.IDs, Inputs: []head.Input{{Targets: e.Targets}}}
	}
	return examples
}

// start returns a model to train, with the checkpoint's own head.
func start(t *testing.T, name string) (*model.Trainable, recording) { return startWith(t, name, 0) }

func startWith(t *testing.T, name string, dropout float32) (*model.Trainable, recording) {
	var file struct{ Training recording }
	fixture.ReadJSON(t, fixture.Dir(name)+".json", &file)
	r := file.Training
	r.Settings.BatchSize = len(r.Examples)

	m, own := source(t, name)
	classifier := head.NewClassifier(m.Config().Hidden, own.Tags)
	for i, p := range classifier.Params() {
		fixture.Check(t, p.CopyFrom(m.Device(), own.Params()[i]))
	}
	trainable, err := m.NewTrainable([]head.Head{classifier}, r.examples(), dropout, 1)
	fixture.Check(t, err)
	t.Cleanup(func() { fixture.Check(t, trainable.Close()) })
	return trainable, r
}

func source(t *testing.T, name string) (*model.Model, *head.Classifier) {
	checkpoint, err := model.Open(t.Context(), fixture.Dir(name), model.Options{})
	fixture.Check(t, err)
	classifier, err := checkpoint.Classifier()
	fixture.Check(t, err)
	m, err := checkpoint.Load(t.Context(), classifier)
	fixture.Check(t, err)
	t.Cleanup(func() { fixture.Check(t, m.Close()) })
	return m, classifier
}

func logits(t *testing.T, m *model.Model, ids []int32) (all []float32) {
	fixture.Check(t, m.Run(t.Context(), [][]int32{ids}, func(_, _ int, output []float32) { all = slices.Clone(output) }))
	return all
}

func TestTheBestEpochIsKept(t *testing.T) {
	trainable, r := start(t, "bert")
	scores, ids := []float64{0.2, 0.7, 0.7, 0.5, 0.1}, r.Examples[0].IDs
	var outputs [][]float32
	task := Supervised(trainable, r.examples(), nil)
	task.Score = func(context.Context) (float64, error) {
		outputs = append(outputs, logits(t, trainable.Model, ids))
		return scores[len(outputs)-1], nil
	}
	var reports []medspan.Progress
	r.Settings.Epochs, r.Settings.BatchSize = len(scores), 2
	r.Settings.Progress = func(p medspan.Progress) { reports = append(reports, p) }

	trained, history, err := Run(t.Context(), trainable, task, r.Settings)
	fixture.Check(t, err)
	defer trained.Close()
	if got := logits(t, trained, ids); history.Best != 3 || !slices.Equal(got, outputs[2]) || slices.Equal(got, outputs[4]) {
		t.Errorf("epoch %d is reported, and the weights are not those of epoch 3 alone", history.Best)
	}
	if last := reports[len(reports)-1]; len(reports) != 15 || last.Done != 10 || last.Total != 10 || last.Epoch.DevScore != 0.1 {
		t.Errorf("%d reports, the last %+v; want one for each of 10 steps and 5 epochs", len(reports), last)
	}
}

func TestASingleStepIsNotLostToTheWarmup(t *testing.T) {
	if got := rate(transformer.Training{LearningRate: 1, Warmup: 0.1}, 0, 1); got != 1 {
		t.Errorf("the only step has the rate %v", got)
	}
}
