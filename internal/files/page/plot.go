package page

import (
	"fmt"
	"html/template"
	"math"
	"slices"
	"strings"
)

// A Point is a value at a whole number, such as an epoch.
type Point struct {
	X      int
	Y      float64
	Ringed bool
}

// The size of a plot, and the edges of the area that holds its points.
const (
	plotWidth, plotHeight = 400, 230
	left, right           = 50.0, 385.0
	top, bottom           = 36.0, 202.0
)

// Plot draws a line through points that are in order, as inline SVG. It leaves
// out values that are not finite, and is empty if that is all of them.
func Plot(title string, hue int, points []Point) template.HTML {
	points = slices.DeleteFunc(slices.Clone(points), func(p Point) bool { return !(math.Abs(p.Y) < math.MaxFloat32) })
	if len(points) == 0 {
		return ""
	}
	low, high := points[0].Y, points[0].Y
	for _, p := range points {
		low, high = min(low, p.Y), max(high, p.Y)
	}
	levels := ticks(low, high)
	first, last := float64(points[0].X)-0.5, float64(points[len(points)-1].X)+0.5
	x := func(p Point) float64 { return left + (right-left)*(float64(p.X)-first)/(last-first) }
	y := func(v float64) float64 { return bottom + (top-bottom)*(v-levels[0])/(levels[len(levels)-1]-levels[0]) }

	var svg, line strings.Builder
	fmt.Fprintf(&svg, `<svg class="plot" style="--hue:%d" viewBox="0 0 %d %d" role="img" aria-label="%s"><text class="title" y="16">%[4]s</text>`,
		hue, plotWidth, plotHeight, template.HTMLEscapeString(title))
	for _, level := range levels {
		fmt.Fprintf(&svg, `<line x1="%g" x2="%g" y1="%.1f" y2="%.1[3]f"/><text x="%g" y="%.1[3]f" dy="4" text-anchor="end">%.4[5]g</text>`,
			left, right, y(level), left-8, level)
	}
	for i, p := range points {
		fmt.Fprintf(&line, "%.1f,%.1f ", x(p), y(p.Y))
		fmt.Fprintf(&svg, `<circle cx="%.1f" cy="%.1f" r="3"><title>%d: %.4f</title></circle>`, x(p), y(p.Y), p.X, p.Y)
		if p.Ringed {
			fmt.Fprintf(&svg, `<circle class="ring" cx="%.1f" cy="%.1f" r="7"/>`, x(p), y(p.Y))
		}
		if every := 1 + (len(points)-1)/10; i%every == 0 {
			fmt.Fprintf(&svg, `<text x="%.1f" y="%g" text-anchor="middle">%d</text>`, x(p), bottom+20, p.X)
		}
	}
	fmt.Fprintf(&svg, `<polyline points="%s"/></svg>`, strings.TrimSpace(line.String()))
	return template.HTML(svg.String())
}

// ticks returns from two to seven round values, at even steps, that cover a range.
func ticks(low, high float64) (values []float64) {
	rough := max(high-low, math.Abs(high)/100, 1e-3) / 5
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range []float64{2, 2.5, 2} { // to 2, 5 and 10
		if step < rough {
			step *= factor
		}
	}
	for i := math.Floor(low / step); len(values) < 2 || values[len(values)-1] < high; i++ {
		values = append(values, i*step)
	}
	return values
}
