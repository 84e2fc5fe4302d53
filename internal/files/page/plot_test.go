package page

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

func TestTicksAreRoundAndCoverTheRange(t *testing.T) {
	for bounds, want := range map[[2]float64]string{
		{0.41, 0.63}: "[0.4 0.45 0.5 0.55 0.6 0.65]",
		{0.03, 1.7}:  "[0 0.5 1 1.5 2]",
		{0, 0}:       "[0 0.0002]",
		{1, 1}:       "[1 1.002]",
	} {
		if got := fmt.Sprintf("%.4g", ticks(bounds[0], bounds[1])); got != want {
			t.Errorf("%v: got %s, want %s", bounds, got, want)
		}
	}
}

func TestPlot(t *testing.T) {
	svg := string(Plot("a<b", 0, []Point{{1, 0, false}, {2, math.NaN(), false}, {3, 1, true}}))
	for _, want := range []string{`points="105.8,202.0 329.2,36.0"`, `class="ring" cx="329.2" cy="36.0"`, "a&lt;b", `text-anchor="end">0.2<`} {
		if !strings.Contains(svg, want) || strings.Contains(svg, "NaN") || strings.Contains(svg, "%!") {
			t.Errorf("want %s, and only numbers, in\n%s", want, svg)
		}
	}
	if got := Plot("none", 0, nil); got != "" {
		t.Errorf("no points give %s", got)
	}
}
