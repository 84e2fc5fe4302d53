package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/fold"
	"github.com/medspan/medspan/internal/text/segment"
)

// maxMistakes is how many of the most frequent errors a report keeps.
const maxMistakes = 25

// A Mistake is an error and the number of times that it was made.
type Mistake struct {
	Count   int     `json:"count"`
	Outcome Outcome `json:"outcome"`
	// Gold is empty for a false positive, and Predicted for a false negative.
	Gold      Reading `json:"gold,omitzero"`
	Predicted Reading `json:"predicted,omitzero"`
}

// A Reading is a gold or predicted mention without its position. The text is
// in lower case, and the code is set in linking only.
type Reading struct {
	Text  string `json:"text"`
	Label string `json:"label"`
	Code  string `json:"code,omitempty"`
}

func (r *Report) rankMistakes() {
	read := func(m *medspan.Mention) Reading {
		if m == nil {
			return Reading{}
		}
		return Reading{Text: fold.Text(m.Text, fold.Case), Label: m.Label, Code: r.codeOf(m)}
	}
	times := map[Mistake]int{}
	for p := range r.pairs() {
		if p.outcome != Correct {
			times[Mistake{Outcome: p.outcome, Gold: read(p.gold), Predicted: read(p.predicted)}]++
		}
	}
	for mistake, count := range times {
		mistake.Count = count
		if i, _ := slices.BinarySearchFunc(r.Mistakes, mistake, commonestFirst); i < maxMistakes {
			r.Mistakes = slices.Insert(r.Mistakes[:min(len(r.Mistakes), maxMistakes-1)], i, mistake)
		}
	}
}

func commonestFirst(a, b Mistake) int {
	if a.Count != b.Count {
		return b.Count - a.Count
	}
	return cmp.Or(a.Gold.compare(b.Gold), a.Predicted.compare(b.Predicted), cmp.Compare(a.Outcome, b.Outcome))
}

func (a Reading) compare(b Reading) int {
	return cmp.Or(strings.Compare(a.Text, b.Text), strings.Compare(a.Label, b.Label), strings.Compare(a.Code, b.Code))
}

// codeOf returns a mention's code where codes are scored.
func (r *Report) codeOf(m *medspan.Mention) string {
	if !r.linking() {
		return ""
	}
	return wholeCode(m)
}

// lengthGroups names the group of a mention by its number of words.
var lengthGroups = []string{"no text", "1", "2", "3", "4", "5-7", "5-7", "5-7", "8+"}

func (r *Report) scoreLengths() {
	byLength := r.countBy(func(m *medspan.Mention) string {
		return lengthGroups[min(len(segment.Words(m.Text)), len(lengthGroups)-1)]
	})
	r.Lengths = r.groups(byLength, slices.Compact(slices.Clone(lengthGroups)))
}

func (r *Report) scoreNovelty(training []medspan.Mention) {
	if len(training) == 0 {
		return
	}
	name := func(m *medspan.Mention) string { return fold.Text(m.Text, fold.Case) }
	seen := distinct(training, name)
	byNovelty := r.countBy(func(m *medspan.Mention) string {
		if seen[name(m)] {
			return "seen"
		}
		return "unseen"
	})
	r.Novelty = r.groups(byNovelty, []string{"seen", "unseen"})
}
