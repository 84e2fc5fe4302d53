package eval

import (
	"fmt"
	"html/template"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/page"
)

// A curveView shows a training history.
type curveView struct {
	Plots  []template.HTML
	Epochs grid
}

// curveOf returns nil for a history with no epoch.
func curveOf(h medspan.History) *curveView {
	if len(h.Epochs) == 0 {
		return nil
	}
	view := &curveView{Epochs: grid{Rows: [][]string{{"Epoch", "Loss", "Dev score", "Tokens/s"}}, Numeric: allButFirst}}
	var losses, scores []page.Point
	for _, e := range h.Epochs {
		score := "-"
		losses = append(losses, page.Point{X: e.Number, Y: e.Loss, Ringed: e.Number == h.Best})
		if e.Scored {
			score, scores = fmt.Sprintf("%.4f", e.DevScore), append(scores, page.Point{X: e.Number, Y: e.DevScore, Ringed: e.Number == h.Best})
		}
		view.Epochs.Rows = append(view.Epochs.Rows, []string{fmt.Sprint(e.Number), fmt.Sprintf("%.4f", e.Loss), score, fmt.Sprintf("%.0f", e.TokensPerSecond())})
	}
	view.Plots = []template.HTML{
		page.Plot("Training loss by epoch", hues[FalseNegative], losses),
		page.Plot("Dev score by epoch", hues[Correct], scores),
	}
	return view
}
