package eval

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/medspan/medspan/internal/files/page"
)

// A grid is one table of a report, ready to be set as text or as HTML.
type grid struct {
	Title string
	// Rows starts with the headings.
	Rows [][]string
	// Numeric says which columns hold numbers.
	Numeric func(column int) bool
}

func allButFirst(column int) bool { return column > 0 }

func (r *Report) title() string {
	switch {
	case r.linking():
		return "Linking"
	case r.Task == taskAssertion:
		return "Assertion"
	case r.Task == taskTags:
		return "Tag sequences"
	}
	return "Entity recognition"
}

// conditions says how the scores came about.
func (r *Report) conditions() string {
	conditions := r.Rules.String() + " rules"
	if r.Mode != "" {
		conditions += ", tags decoded in " + r.Mode + " mode"
	}
	return conditions + ", " + page.Count(len(r.Documents), "document")
}

// scoreGrids returns every table but that of the mistakes.
func (r *Report) scoreGrids() []grid {
	if r.Task == taskAssertion {
		return r.flagGrids()
	}
	grids := []grid{r.overallGrid()}
	if r.linking() {
		grids = append(grids, r.accuracyGrid())
	}
	if r.Calibration != nil {
		grids = append(grids, r.calibrationGrid())
	}
	if r.Comparison != nil {
		grids = append(grids, r.comparisonGrid())
	}
	grids = append(grids, r.outcomeGrid())
	add := func(title, heading string, groups []Group) {
		if len(groups) > 0 {
			grids = append(grids, r.groupGrid(title, heading, groups))
		}
	}
	add("By label", "Label", r.Labels)
	add("By length", "Words", r.Lengths)
	add("Seen in training or not", "Text", r.Novelty)
	return grids
}

func (r *Report) overallGrid() grid {
	strict := "strict"
	if r.linking() {
		strict = "end to end"
	}
	g, format := r.groupGrid("Overall", "Match", []Group{{strict, r.Score}, {"overlap", r.Overlap}}), r.Rules.format
	if len(r.Labels) > 1 {
		g.Rows = append(g.Rows, []string{"macro", format(r.Macro.Precision), format(r.Macro.Recall), format(r.Macro.F1), "", "", ""})
	}
	return g
}

func (r *Report) groupGrid(title, heading string, groups []Group) grid {
	rows := [][]string{{heading, "Precision", "Recall", "F1", "Correct", "Gold", "Predicted"}}
	for _, g := range groups {
		rows = append(rows, r.scoreRow(g.Name, g.Score))
	}
	return grid{title, rows, allButFirst}
}

func (r *Report) scoreRow(name string, s Score) []string {
	format := r.Rules.format
	return []string{name, format(s.Precision), format(s.Recall), format(s.F1), strconv.Itoa(s.Correct), strconv.Itoa(s.Gold), strconv.Itoa(s.Predicted)}
}

func (r *Report) accuracyGrid() grid {
	rows, lists := [][]string{{"Codes tried", "Accuracy"}}, [][]float64{r.AccuracyAt}
	if r.WithCandidatesAt != nil {
		rows[0], lists = append(rows[0], "With candidates"), append(lists, r.WithCandidatesAt)
	}
	last := max(len(r.AccuracyAt), len(r.WithCandidatesAt))
	for n := 1; n <= last; n++ {
		if n > 5 && n != 10 && n != last {
			continue
		}
		row := []string{fmt.Sprint("@", n)}
		for _, list := range lists {
			row = append(row, r.Rules.format(list[min(n, len(list))-1]))
		}
		rows = append(rows, row)
	}
	return grid{"Accuracy", rows, allButFirst}
}

func (r *Report) comparisonGrid() grid {
	return grid{"Against the baseline", [][]string{comparisonHeadings("Measure"), r.comparisonRow(r.Comparison.Measure, r.Comparison)}, allButFirst}
}

func comparisonHeadings(first string) []string {
	return []string{first, "Baseline", "Difference", "95% interval", "p"}
}

func (r *Report) comparisonRow(name string, c *Comparison) []string {
	format := r.Rules.format
	return []string{name, format(c.Baseline), format(c.Difference), r.formatInterval(c.Interval), strconv.FormatFloat(c.P, 'g', 2, 64)}
}

func (r *Report) formatInterval(i Interval) string {
	return r.Rules.format(i.Low) + " to " + r.Rules.format(i.High)
}

func (r *Report) outcomeGrid() grid {
	rows := [][]string{{"Outcome", "Count"}}
	for _, outcome := range r.possibleOutcomes() {
		rows = append(rows, []string{outcome.words(), strconv.Itoa(r.Outcomes[outcome])})
	}
	return grid{"Outcomes", rows, allButFirst}
}

func (o Outcome) words() string { return strings.ReplaceAll(string(o), "_", " ") }

func (r *Report) mistakeGrid(limit int) grid {
	show := func(reading Reading) string {
		if reading == (Reading{}) {
			return "-"
		}
		shown := "“" + reading.Text + "”"
		if len(r.Labels) > 1 {
			shown += " " + reading.Label
		}
		return strings.TrimSpace(shown + " " + reading.Code)
	}
	rows := [][]string{{"Count", "Outcome", "Gold", "Predicted"}}
	for _, m := range r.Mistakes[:min(limit, len(r.Mistakes))] {
		rows = append(rows, []string{strconv.Itoa(m.Count), m.Outcome.words(), show(m.Gold), show(m.Predicted)})
	}
	return grid{"Most frequent errors", rows, func(column int) bool { return column == 0 }}
}
