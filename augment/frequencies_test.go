package augment

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func TestKnee(t *testing.T) {
	for _, c := range []struct {
		counts          []int
		knee, rareBelow int
	}{
		{[]int{60, 30, 20, 15, 12, 10, 9, 8, 7, 6}, 2, 21}, // the line is 48 and 42 at the counts 20 and 15
		{[]int{9, 8, 2, 2, 1, 1, 1}, 2, 3},
		{[]int{5, 1, 1, 1}, 1, 2},
		{[]int{4, 3, 2, 1}, 3, 2},
		{[]int{9, 9, 8, 1}, 3, 2},
		{[]int{1, 1, 1}, 0, 2},
		{[]int{7}, 0, 8},
	} {
		var text strings.Builder
		for i, count := range c.counts {
			text.WriteString(strings.Repeat(fmt.Sprint("[m", i, "](S) "), count))
		}
		study, err := Frequencies(corpusOf(text.String()))
		fixture.Check(t, err)
		if study.Knee != c.knee || study.RareBelow != c.rareBelow {
			t.Errorf("%v: the knee is at %d, and rare is below %d", c.counts, study.Knee, study.RareBelow)
		}
	}
}

func TestStudyIsPlotted(t *testing.T) {
	study, err := Frequencies(corpusOf(strings.Repeat("[Tos seca](S) [tos\nseca](D) ", 2), "[<b>](S) [c](S) [d](S) [e](S)"))
	fixture.Check(t, err)
	corpustest.Equal(t, study.Mentions[:2], []Frequency{{"tos seca", 4}, {"<b>", 1}})
	var page strings.Builder
	fixture.Check(t, study.WriteHTML(&page))
	for _, want := range []string{`points="176,0 352,255 880,255"`, `<circle cx="352" cy="255"`, "8 mentions with 5 different texts", "<td>&lt;b&gt;</td>"} {
		if !strings.Contains(page.String(), want) {
			t.Errorf("want %s in\n%s", want, &page)
		}
	}
	wantError(t, new(Study).WriteHTML(io.Discard), "no mention")
}

func TestTicksAreRound(t *testing.T) {
	for top, step := range map[int]int{1: 1, 9: 1, 10: 2, 49: 5, 180: 20, 5600: 1000} {
		corpustest.Equal(t, ticks(top, func(int) float64 { return 0 })[1].Value, step)
	}
}

func TestTablesHoldNoFormula(t *testing.T) {
	var out strings.Builder
	fixture.Check(t, (&Study{Mentions: []Frequency{{"=1+1", 2}}}).WriteTSV(&out))
	fixture.Check(t, (&Report{Replacements: []Replacement{{"@1", "+S", "-itis", "\ta", " =b", -0.5}}}).WriteTSV(&out))
	for _, row := range []string{"\tfalse\t\"'=1+1\"\n", "\n\"'@1\"\t\"'+S\"\t\"'-itis\"\t\"'\ta\"\t\"' =b\"\t-0.5000\n"} {
		if !strings.Contains(out.String(), row) {
			t.Errorf("%q lacks %q", out.String(), row)
		}
	}
}
