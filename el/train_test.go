package el

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/transformer"
)

// Synonyms that share no letters, so that only training can link them.
const synonyms = "A||disnea|ahogo|falta de aire\nB||fiebre|calentura|pirexia\nC||cefalea|dolor de cabeza|jaqueca\nD||mareo|vahído\n"

func quickRecipe(epochs int) *Recipe {
	r := DefaultRecipe()
	r.Epochs, r.BatchSize, r.LearningRate, r.Dropout = epochs, 5, 3e-3, 0.05
	return r
}

func vectorsOf(t *testing.T, encoder *transformer.Encoder) [][]float32 {
	t.Helper()
	vectors, err := encoder.Embed(t.Context(), probes...)
	fixture.Check(t, err)
	return vectors
}

func TestTrainingBringsSynonymsTogether(t *testing.T) {
	for _, pooling := range []transformer.Pooling{transformer.CLSPooling, transformer.MeanPooling} {
		encoder, terms := loadEncoder(t, fixture.Dir("xlm-roberta"), &transformer.Config{Pooling: pooling}), termsOf(t, synonyms, nil)
		before := vectorsOf(t, encoder)
		trained, report, err := Train(t.Context(), encoder, Data{Terms: terms, Pairs: []Pair{{A: "Tos", B: "cough"}}}, quickRecipe(40))
		fixture.Check(t, err)
		dir := t.TempDir()
		fixture.Check(t, errors.Join(trained.Save(dir), trained.Close()))

		accuracy := func(e *transformer.Encoder) float64 {
			_, accuracy, err := linkerOf(t, e, terms, nil).Tune(t.Context(), terms)
			fixture.Check(t, err)
			return accuracy
		}
		if from, to := accuracy(encoder), accuracy(loadEncoder(t, dir, nil)); from > 0.75 || to < 0.9 || report.Pairs != 11 || report.Best != 40 {
			t.Errorf("pooling %d: the accuracy goes from %v to %v, with %d pairs", pooling, from, to, report.Pairs)
		}
		if !reflect.DeepEqual(vectorsOf(t, encoder), before) {
			t.Error("the first encoder has changed")
		}
	}
}

func TestSynonymsJoinALabelsTerminology(t *testing.T) {
	c, err := Data{Terms: termsOf(t, "A||a\nB||b|c", &TermsConfig{Label: "S"}), Synonyms: termsOf(t, "A||d", nil)}.dataset(DefaultRecipe())
	if err != nil || fmt.Sprint(c.Pairs) != "[{A a d} {B b c}]" {
		t.Errorf("got %v, %v", c.Pairs, err)
	}
}

func encoderAndData(t *testing.T) (*transformer.Encoder, Data) {
	return loadEncoder(t, fixture.Dir("roberta"), nil), Data{Terms: termsOf(t, synonyms, nil), Dev: termsOf(t, "A||sin aire\nB||calenturas\nC||migraña\n", nil)}
}

func TestAResumedRunKeepsTheSameBestEpoch(t *testing.T) {
	encoder, data := encoderAndData(t)
	recipe := quickRecipe(4)
	whole, want, err := Train(t.Context(), encoder, data, recipe)
	fixture.Check(t, err)
	defer whole.Close()
	weight, accuracy, err := linkerOf(t, whole, data.Terms, nil).Tune(t.Context(), data.Dev)
	best := slices.MaxFunc(want.Epochs, func(a, b medspan.Epoch) int { return int(1000 * (a.DevScore - b.DevScore)) })
	if err != nil || accuracy != best.DevScore || weight != want.DenseWeight {
		t.Errorf("the encoder scores %v at weight %v (%v), and its report is %+v", accuracy, weight, err, want)
	}

	ctx, stop := context.WithCancel(t.Context())
	recipe.Checkpoint = filepath.Join(t.TempDir(), "checkpoint")
	recipe.Progress = func(p medspan.Progress) {
		if p.Done == 5 {
			stop()
		}
	}
	soFar, _, err := Train(ctx, encoder, data, recipe)
	if !errors.Is(err, context.Canceled) || soFar == nil {
		t.Fatalf("got %v, %v", soFar, err)
	}
	fixture.Check(t, soFar.Close())
	for range 2 { // the second finds the run finished
		resumed, got, err := Train(t.Context(), encoder, data, recipe)
		fixture.Check(t, err)
		if !reflect.DeepEqual(vectorsOf(t, resumed), vectorsOf(t, whole)) || got.DenseWeight != want.DenseWeight {
			t.Errorf("another encoder, or another report: %+v, want %+v", got, want)
		}
		fixture.Check(t, resumed.Close())
	}
}

func TestSearchAndRefitOnAllTheData(t *testing.T) {
	encoder, data := encoderAndData(t)
	grid := &transformer.Grid{BatchSizes: []int{4, 10}, LearningRates: []float64{1e-3, 1e-2}, Log: filepath.Join(t.TempDir(), "log.json")}
	for _, wantTasks := range []int{5, 1} { // the second time, the log has every trial
		recipe, tasks := quickRecipe(3), map[string]bool{}
		recipe.Progress = func(p medspan.Progress) { tasks[p.Task] = true }
		trials, err := Search(t.Context(), encoder, data, recipe, grid)
		fixture.Check(t, err)
		trained, report, err := Refit(t.Context(), encoder, data, recipe, trials[0])
		fixture.Check(t, err)
		fixture.Check(t, trained.Close())
		if best := trials[0].History; len(tasks) != wantTasks || len(trials) != 4 || report.Pairs != 19 ||
			len(report.Epochs) != best.Best || report.DenseWeight != best.DenseWeight {
			t.Errorf("ran %v, and reports %+v", tasks, report)
		}
	}
}

func TestTrainingErrors(t *testing.T) {
	encoder, _ := encoderAndData(t)
	for want, change := range map[string]func(*Data, *Recipe){
		"no code has two":  func(d *Data, _ *Recipe) { d.Terms = termsOf(t, "A||tos\nB||mareo", nil) },
		"only the code A":  func(d *Data, _ *Recipe) { d.Terms = d.Terms[:4] },
		"pair 0 needs two": func(d *Data, _ *Recipe) { d.Pairs = []Pair{{A: "tos"}} },
		"and beta 0":       func(_ *Data, r *Recipe) { r.Beta = 0 },
		"batch size is 0":  func(_ *Data, r *Recipe) { r.BatchSize = 0 },
		"not finite":       func(_ *Data, r *Recipe) { r.LearningRate = 1e30 },
	} {
		data, recipe := Data{Terms: termsOf(t, synonyms, nil)}, quickRecipe(2)
		change(&data, recipe)
		if trained, _, err := Train(t.Context(), encoder, data, recipe); trained != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
