package augment

import (
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"io"
	"math"
	"strings"
	"sync"

	"github.com/medspan/medspan/internal/files/page"
)

// The plot's area, in the units of plot.tmpl, and the rows of each table below it.
const (
	plotWidth, plotHeight = 880, 340
	listedMentions        = 12
)

//go:embed plot.tmpl
var plotSource string

var plotPage = sync.OnceValue(func() *template.Template { return page.New(plotSource) })

type point struct{ X, Y float64 }

// A tick is a value, and its place on an axis.
type tick struct {
	Value int
	At    float64
}

type plotView struct {
	*Study
	Total, RareTotal     int
	Frequent, Rare       []Frequency
	Curve                string
	First, Last, KneeDot point
	KneeRank, KneeCount  int
	Ranks, Counts        []tick
	TopFrequent, TopRare []Frequency
}

// WriteHTML plots the curve and its knee on one self-contained page.
func (s *Study) WriteHTML(w io.Writer) error {
	if s.Knee < 0 || s.Knee >= len(s.Mentions) {
		return errors.New("the study has no mention at its knee")
	}
	last := len(s.Mentions) - 1
	x := func(rank int) float64 { return round(plotWidth * float64(rank) / float64(last+1)) }
	y := func(count int) float64 { return round(plotHeight * (1 - float64(count)/float64(s.Mentions[0].Count))) }
	at := func(i int) point { return point{x(i + 1), y(s.Mentions[i].Count)} }

	view := plotView{
		Study: s, First: at(0), Last: at(last), KneeDot: at(s.Knee), KneeRank: s.Knee + 1, KneeCount: s.Mentions[s.Knee].Count,
		Ranks: ticks(last+1, x), Counts: ticks(s.Mentions[0].Count, y),
	}
	var curve []string
	for i, f := range s.Mentions {
		view.Total += f.Count
		if f.Count < s.RareBelow {
			view.Rare, view.RareTotal = append(view.Rare, f), view.RareTotal+f.Count
		} else {
			view.Frequent = append(view.Frequent, f)
		}
		// A flat stretch of the curve needs only its two ends.
		if i == 0 || i == last || s.Mentions[i-1].Count != s.Mentions[i+1].Count {
			curve = append(curve, fmt.Sprint(at(i).X, ",", at(i).Y))
		}
	}
	view.Curve = strings.Join(curve, " ")
	view.TopFrequent, view.TopRare = view.Frequent[:min(len(view.Frequent), listedMentions)], view.Rare[:min(len(view.Rare), listedMentions)]
	return plotPage().Execute(w, view)
}

// ticks returns up to ten round values from 0 to top.
func ticks(top int, place func(int) float64) (marks []tick) {
	step := 1
	for i := 0; top/step >= 10; i++ {
		step = step * []int{4, 5, 4}[i%3] / 2 // 1, 2, 5, 10, 20…
	}
	for value := 0; value <= top; value += step {
		marks = append(marks, tick{value, place(value)})
	}
	return marks
}

func round(x float64) float64 { return math.Round(x*10) / 10 }
