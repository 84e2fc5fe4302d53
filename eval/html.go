package eval

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/page"
	"github.com/medspan/medspan/internal/text/offsets"
)

// openDocuments is how many documents the page shows unfolded.
const openDocuments = 3

//go:embed report.tmpl
var reportSource string

var reportPage = sync.OnceValue(func() *template.Template { return page.New(reportSource) })

var hues = map[Outcome]int{
	Correct: 150, WrongCode: 305, WrongText: 195, WrongSpan: 80, WrongLabel: 345, FalsePositive: 25, FalseNegative: 255,
}

// WriteHTML writes the report as one self-contained page, which shows the gold
// and the predicted spans in the documents' texts. Only the ID and the Text of
// each of the texts are read, and of two with one ID, the later. Where a text is
// missing, or a mention's offsets do not fit it, the page lists the mention.
//
// A report of [Assertion] lists each error in its context instead. Give it the
// predicted documents, whose entities hold the cues.
func (r *Report) WriteHTML(w io.Writer, texts medspan.Corpus) error {
	view := reportView{
		Title: r.title(), Conditions: r.conditions(), Notes: r.Notes,
		Figures: r.figures(), Grids: r.scoreGrids(), Mistakes: r.mistakeGrid(maxMistakes),
		Curve: curveOf(r.History),
	}
	if r.Task == taskAssertion {
		view.Errors = r.errorLists(texts)
	} else {
		r.addDocuments(&view, texts)
	}
	return reportPage().Execute(w, view)
}

func (r *Report) addDocuments(view *reportView, texts medspan.Corpus) {
	textOf := map[string]string{}
	for _, doc := range texts {
		textOf[doc.ID] = doc.Text
	}
	for _, outcome := range r.possibleOutcomes() {
		view.Legend = append(view.Legend, page.Mark{Label: outcome.words(), Hue: hues[outcome], Outlined: outcome == FalsePositive})
	}
	for _, doc := range r.scored {
		view.Documents = append(view.Documents, r.viewOf(doc, textOf[doc.id]))
	}
	slices.SortStableFunc(view.Documents, func(a, b documentView) int { return b.Errors - a.Errors })
	for i := range min(openDocuments, len(view.Documents)) {
		view.Documents[i].Open = true
	}
}

type reportView struct {
	Title, Conditions string
	Notes             []string
	Figures           []figure
	Grids             []grid
	Mistakes          grid
	Curve             *curveView
	Legend            []page.Mark
	Documents         []documentView
	Errors            []errorList
}

type figure struct{ Name, Value, Interval string }

type documentView struct {
	ID, Scores string
	Errors     int
	Open       bool
	Text       template.HTML
	// Unplaced lists the pairs that the text cannot show.
	Unplaced grid
}

func (r *Report) figures() []figure {
	format := r.Rules.format
	figures := []figure{
		{Name: "Precision", Value: format(r.Precision)},
		{Name: "Recall", Value: format(r.Recall)},
		{Name: "F1", Value: format(r.F1)},
	}
	if c := r.Confidence; c != nil {
		for i, interval := range []Interval{c.Precision, c.Recall, c.F1} {
			figures[i].Interval = r.formatInterval(interval)
		}
	}
	if r.linking() {
		figures = slices.Insert(figures, 0, figure{"Accuracy", format(r.Accuracy), figures[1].Interval})
	}
	return figures
}

func (r *Report) viewOf(doc *document, text string) documentView {
	c, format := doc.counts, r.Rules.format
	view := documentView{
		ID:       doc.id,
		Scores:   fmt.Sprintf("precision %s, recall %s, F1 %s", format(c.precision()), format(c.recall()), format(c.f1())),
		Errors:   len(doc.pairs) - c.correct,
		Unplaced: grid{Rows: [][]string{{"Outcome", "Gold", "Predicted"}}, Numeric: func(int) bool { return false }},
	}
	index := offsets.New(text)
	var marks []page.Mark
	for _, p := range doc.pairs {
		if more, ok := r.marksOf(p, index); ok {
			marks = append(marks, more...)
		} else {
			view.Unplaced.Rows = append(view.Unplaced.Rows, []string{p.outcome.words(), r.describe(p.gold), r.describe(p.predicted)})
		}
	}
	view.Text = page.Text(text, marks)
	return view
}

// marksOf fills the gold mention and outlines the prediction. A correct pair
// is one mark.
func (r *Report) marksOf(p pair, index *offsets.Index) (marks []page.Mark, ok bool) {
	title := fmt.Sprintf("%s\ngold: %s\npredicted: %s", p.outcome.words(), r.describe(p.gold), r.describe(p.predicted))
	for _, side := range []struct {
		name     string
		mention  *medspan.Mention
		outlined bool
	}{{"gold", p.gold, false}, {"predicted", p.predicted, true}} {
		if side.mention == nil || p.outcome == Correct && side.outlined {
			continue
		}
		mark := page.Mark{Concepts: []page.Concept{{Code: r.codeOf(side.mention)}}, Title: title, Hue: hues[p.outcome], Outlined: side.outlined}
		// The tag says in words what the colour says.
		switch {
		case p.outcome == Correct:
			mark.Label = "✓"
		case p.gold == nil || p.predicted == nil:
			mark.Label = p.outcome.words()
		default:
			mark.Label = side.name
		}
		if len(r.Labels) > 1 {
			mark.Label += " " + side.mention.Label
		}
		mark.Fragments, ok = place(side.mention, index)
		if !ok {
			return nil, false
		}
		marks = append(marks, mark)
	}
	return marks, true
}

// place converts a mention's offsets to bytes. Like the scores, it does not check them against its text.
func place(m *medspan.Mention, index *offsets.Index) (spans []offsets.Span, ok bool) {
	for _, s := range claimOf(m).Spans {
		start, startOK := index.Bytes(s.Start)
		end, endOK := index.Bytes(s.End)
		if !startOK || !endOK || start >= end {
			return nil, false
		}
		spans = append(spans, offsets.Span{Start: start, End: end})
	}
	return spans, true
}

func (r *Report) describe(m *medspan.Mention) string {
	if m == nil {
		return "-"
	}
	where := cmp.Or(formatFragments(m), fmt.Sprintf("%d-%d", m.Start, m.End))
	return strings.TrimSpace(fmt.Sprintf("%s “%s” %s %s", where, m.Text, m.Label, r.codeOf(m)))
}
