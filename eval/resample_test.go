package eval_test

import (
	"math"
	"slices"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/eval"
	"github.com/medspan/medspan/internal/testkit/corpustest"
)

// linked returns documents of one mention each: first the right ones, then the wrong.
func linked(right, wrong int) []medspan.Mention {
	return mentions(slices.Concat(slices.Repeat([]string{"[a](S=1)"}, right), slices.Repeat([]string{"[a](S=2)"}, wrong))...)
}

func wantNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if math.Abs(got-want) > tolerance {
		t.Errorf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}

func TestIntervalIsTheBinomialOne(t *testing.T) {
	cfg := &eval.Config{Resamples: 2000, Seed: 1}
	c := linking(t, linked(400, 0), linked(320, 80), cfg).Confidence
	margin := 1.96 * math.Sqrt(0.8*0.2/400)
	wantNear(t, "the low end", c.F1.Low, 0.8-margin, 0.004)
	wantNear(t, "the high end", c.F1.High, 0.8+margin, 0.004)
	corpustest.Equal(t, linking(t, linked(400, 0), linked(320, 80), cfg).Confidence, c)
}

func TestIntervalDrawsWholeDocuments(t *testing.T) {
	const found = "[a](S) [b](S) [c](S) [d](S) [e](S) [f](S)"
	r := ner(t, mentions(found, found), mentions(found), &eval.Config{Resamples: 500})
	corpustest.Equal(t, r.Confidence.Recall, eval.Interval{Low: 0, High: 1})
}

func TestPairedTestIsTheSignTest(t *testing.T) {
	gold := linked(100, 0)
	cfg := &eval.Config{Resamples: 5000, Baseline: linking(t, gold, linked(50, 50), nil)}

	// The systems differ on four documents, and 2 of the 16 ways to swap them are as one-sided.
	c := linking(t, gold, linked(54, 46), cfg).Comparison
	corpustest.Equal(t, c.Measure, "accuracy")
	wantNear(t, "the difference", c.Difference, 0.04, 1e-12)
	wantNear(t, "p", c.P, 2.0/16, 0.015)
	wantNear(t, "the high end", c.Interval.High, 0.08, 0.011)

	corpustest.Equal(t, linking(t, gold, linked(50, 50), cfg).Comparison, &eval.Comparison{Measure: "accuracy", Baseline: 0.5, P: 1})
	corpustest.Equal(t, linking(t, gold, linked(0, 100), cfg).Comparison.P, 1.0/5001)
}

func TestBaselineKeepsItsOwnFalsePositives(t *testing.T) {
	gold := mentions("[a](S)")
	baseline := ner(t, gold, mentions("[a](S)", "[b](S) [c](S)"), nil)
	c := ner(t, gold, gold, &eval.Config{Resamples: 10, Baseline: baseline}).Comparison
	corpustest.Equal(t, []float64{c.Baseline, c.Difference}, []float64{0.5, 0.5})
}

func TestBadResampling(t *testing.T) {
	gold := linked(2, 0)
	for cause, cfg := range map[string]*eval.Config{
		"negative":        {Resamples: -1},
		"needs resamples": {Baseline: ner(t, gold, gold, nil)},
		"another task":    {Resamples: 1, Baseline: linking(t, gold, gold, nil)},
		"other gold":      {Resamples: 1, Baseline: ner(t, linked(3, 0), gold, nil)},
	} {
		_, err := eval.NER(gold, gold, cfg)
		wantError(t, err, cause)
	}
}
