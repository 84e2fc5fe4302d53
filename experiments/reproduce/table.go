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

// A table is the results of one experiment, all on one exam.
type table struct {
	exam
	files *corpusio.Files
	title string
	// reports is the folder for each row's page of errors.
	reports string
	rows    []row
	// differs says what is unlike the published runs in every row.
	differs []string
	// errors adds the error analysis.
	errors bool
}

// A row is one system's result.
type row struct {
	name, model, data, dictionary string
	// published is the paper's score, or 0, and by is the model that it was reached with.
	published float64
	by        string
	differs   []string
	// against is the number of the row to compare with, or 0.
	against int
	// dir is the folder of the training run, if there was one.
	dir    string
	report *eval.Report
}

func (t *table) add(r row, predicted []medspan.Mention) (err error) {
	var baseline *eval.Report
	if r.against > 0 {
		baseline = t.rows[r.against-1].report
	}
	if r.report, err = t.mark(predicted, baseline); errors.Is(err, eval.ErrDisjoint) {
		r.report, err = t.mark(nil, baseline) // a tagger that has learnt next to nothing
	}
	if err != nil {
		return err
	}
	if r.dir != "" {
		if r.report.History, err = histories.load(filepath.Join(r.dir, "history")); err != nil {
			return err
		}
	}
	if r.published > 0 && r.by != "" && r.by != r.model {
		r.differs = slices.Concat([]string{"The published figure is that of " + r.by + "."}, r.differs)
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
