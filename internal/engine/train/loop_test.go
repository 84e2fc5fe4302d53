package train

import (
	"context"
	"slices"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/engine/model"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

// A recording is a run of PyTorch in which every epoch is one step.
type recording struct {
	Settings Settings
	Examples []model.Example
}

// start returns a trainee with the checkpoint's own head.
func start(t *testing.T, name string) (*model.Trainee, recording) { return startWith(t, name, 0) }

func startWith(t *testing.T, name string, dropout float32) (*model.Trainee, recording) {
	var file struct{ Training recording }
	fixture.ReadJSON(t, fixture.Dir(name)+".json", &file)
	r := file.Training
	r.Settings.BatchSize = len(r.Examples)

	m := source(t, name)
	own := m.Head().(*model.Classifier)
	head := model.NewClassifier(m.Config(), own.Tags)
	for i, p := range head.Params() {
		fixture.Check(t, p.CopyFrom(m.Device(), own.Params()[i]))
	}
	trainee, err := m.NewTrainee(head, r.Examples, dropout, 1)
	fixture.Check(t, err)
	t.Cleanup(func() { fixture.Check(t, trainee.Close()) })
	return trainee, r
}

func source(t *testing.T, name string) *model.Model {
	checkpoint, err := model.Open(t.Context(), fixture.Dir(name), model.Options{})
	fixture.Check(t, err)
	head, err := checkpoint.Config.Classifier()
	fixture.Check(t, err)
	m, err := checkpoint.Load(t.Context(), head)
	fixture.Check(t, err)
	t.Cleanup(func() { fixture.Check(t, m.Close()) })
	return m
}

func logits(t *testing.T, m *model.Model, ids []int32) (all []float32) {
	fixture.Check(t, m.Run(t.Context(), [][]int32{ids}, func(_, _ int, output []float32) { all = slices.Clone(output) }))
	return all
}

func TestTheBestEpochIsKept(t *testing.T) {
	trainee, r := start(t, "bert")
	scores, ids := []float64{0.2, 0.7, 0.7, 0.5, 0.1}, r.Examples[0].IDs
	var outputs [][]float32
	task := Classification(trainee, r.Examples, nil)
	task.Score = func(context.Context) (float64, error) {
		outputs = append(outputs, logits(t, trainee.Model, ids))
		return scores[len(outputs)-1], nil
	}
	var reports []medspan.Progress
	r.Settings.Epochs, r.Settings.BatchSize = len(scores), 2
	r.Settings.Progress = func(p medspan.Progress) { reports = append(reports, p) }

	trained, history, err := Run(t.Context(), trainee, task, r.Settings)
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
	if rate := (Settings{LearningRate: 1, Warmup: 0.1}).rate(0, 1); rate != 1 {
		t.Errorf("the only step has the rate %v", rate)
	}
}
