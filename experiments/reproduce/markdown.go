package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/medspan/medspan/eval"
)

// write prints the table as Markdown, with what differs from the published runs as notes.
func (t *table) write(w io.Writer) error {
	if len(t.rows) == 0 {
		return nil
	}
	var notes []string
	scores := [][]string{{"", "Run", "Model", "Trained on", "Dictionary", "Epoch kept", "Training", "Score", "95% interval", "Published", "Against", "Notes"}}
	mistakes := [][]string{{"", "Run", "Precision", "Recall", "Correct", "False positive", "False negative", "Right label, overlapping span"}}
	for i, r := range t.rows {
		var references []string
		for _, note := range r.deviations {
			if !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
			references = append(references, fmt.Sprint("n", slices.Index(notes, note)+1))
		}
		start := []string{fmt.Sprint(i + 1), r.name}
		scores = append(scores, slices.Concat(start, []string{r.model, r.data, r.dictionary}, r.training(), r.scores(), []string{strings.Join(references, " ")}))
		mistakes = append(mistakes, slices.Concat(start, r.mistakes()))
	}

	var page strings.Builder
	fmt.Fprintf(&page, "## %s\n\n%s\nThe test set has %d mentions in %d documents, over which the intervals are drawn.\n\n", t.title, t.description, len(t.gold), len(t.texts))
	writeGrid(&page, scores)
	if len(t.deviations)+len(notes) > 0 {
		page.WriteString("What differs from the published runs:\n\n")
		for _, note := range t.deviations {
			fmt.Fprintf(&page, "- %s\n", note)
		}
		for i, note := range notes {
			fmt.Fprintf(&page, "- n%d: %s\n", i+1, note)
		}
		page.WriteString("\n")
	}
	if t.showErrors {
		writeGrid(&page, mistakes)
	}
	_, err := io.WriteString(w, page.String())
	return err
}

// writeGrid takes the header first, and leaves out the columns that are empty.
func writeGrid(page *strings.Builder, lines [][]string) {
	var columns []int
	for i := range lines[0] {
		if slices.ContainsFunc(lines[1:], func(line []string) bool { return line[i] != "" }) {
			columns = append(columns, i)
		}
	}
	for i, line := range lines {
		for _, column := range columns {
			fmt.Fprintf(page, "| %s ", line[column])
		}
		page.WriteString("|\n")
		if i == 0 {
			page.WriteString(strings.Repeat("|---", len(columns)) + "|\n")
		}
	}
	page.WriteString("\n")
}

func (r row) training() []string {
	history := r.report.History
	if len(history.Epochs) == 0 {
		return []string{"", ""}
	}
	var (
		tokens int
		took   time.Duration
	)
	for _, epoch := range history.Epochs {
		tokens, took = tokens+epoch.Tokens, took+epoch.Duration
	}
	return []string{fmt.Sprintf("%d of %d", history.Best, len(history.Epochs)), fmt.Sprintf("%d tokens, %v", tokens, took.Round(time.Second))}
}

func (r row) scores() []string {
	value, interval := r.score()
	var published, baseline string
	if r.published > 0 {
		published = fmt.Sprintf("%.4f", r.published)
	}
	if c := r.report.Comparison; c != nil {
		baseline = fmt.Sprintf("Row %d: %+.3f (%+.3f to %+.3f)", r.baseline, c.Difference, c.Interval.Low, c.Interval.High)
	}
	return []string{fmt.Sprintf("%.4f", value), fmt.Sprintf("%.3f to %.3f", interval.Low, interval.High), published, baseline}
}

func (r row) mistakes() []string {
	cells := []string{fmt.Sprintf("%.4f", r.report.Precision), fmt.Sprintf("%.4f", r.report.Recall)}
	for _, outcome := range []eval.Outcome{eval.Correct, eval.FalsePositive, eval.FalseNegative, eval.WrongSpan} {
		cells = append(cells, fmt.Sprint(r.report.Outcomes[outcome]))
	}
	return cells
}
