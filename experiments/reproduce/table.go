package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/eval"
	"github.com/medspan/medspan/internal/files/console"
)

// A table is the results of one experiment, all on one test set.
type table struct {
	testSet
	files *corpusio.Files
	title string
	// reports is the folder for each row's page of errors.
	reports string
	rows    []row
	// deviations say how every row differs from the published runs.
	deviations []string
	// showErrors adds the error analysis.
	showErrors bool
}

// A row is one system's result.
type row struct {
	name, model, data, dictionary string
	// published is the paper's score, or 0, and publishedModel is the model that reached it.
	published      float64
	publishedModel string
	deviations     []string
	// baseline is the number of the row to compare with, or 0.
	baseline int
	// dir is the folder of the training run, if there was one.
	dir    string
	report *eval.Report
}

func (t *table) add(r row, predicted []medspan.Mention) (err error) {
	var baseline *eval.Report
	if r.baseline > 0 {
		baseline = t.rows[r.baseline-1].report
	}
	r.report, err = t.evaluate(predicted, baseline)
	if errors.Is(err, eval.ErrDisjoint) {
		r.report, err = t.evaluate(nil, baseline) // a tagger that has learnt next to nothing
	}
	if err != nil {
		return err
	}
	if r.dir != "" {
		if r.report.History, err = histories.load(filepath.Join(r.dir, "history")); err != nil {
			return err
		}
	}
	if r.published > 0 && r.publishedModel != "" && r.publishedModel != r.model {
		r.deviations = slices.Concat([]string{"The published figure is that of " + r.publishedModel + "."}, r.deviations)
	}
	t.rows = append(t.rows, r)

	page := filepath.Join(t.reports, fmt.Sprint(len(t.rows), ".html"))
	value, _ := r.score()
	console.Notef("%s: %.4f, with its errors in %s", r.name, value, page)
	return t.files.WriteFile(page, func(w io.Writer) error { return r.report.WriteHTML(w, t.texts) })
}

// score returns the F1, or in linking the accuracy.
func (r row) score() (float64, eval.Interval) {
	if r.report.Task == "link" {
		return r.report.Accuracy, r.report.Confidence.Recall
	}
	return r.report.F1, r.report.Confidence.F1
}
