package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/segment"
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

// A Reading is what one side made of a mention, wherever it stood. The text is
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
		return Reading{Text: folded(m), Label: m.Label, Code: r.codeOf(m)}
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
	return m.Code()
}

func folded(m *medspan.Mention) string { return strings.ToLower(oneLine(m.Text)) }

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
	seen := distinct(training, folded)
	byNovelty := r.countBy(func(m *medspan.Mention) string {
		if seen[folded(m)] {
			return "seen"
		}
		return "unseen"
	})
	r.Novelty = r.groups(byNovelty, []string{"seen", "unseen"})
}

func (r *Report) addNotes() {
	note := func(count int, what string) {
		if count > 0 {
			r.Notes = append(r.Notes, fmt.Sprintf("%s: %d", what, count))
		}
	}
	note(r.Ignored.OtherDocument, "Predictions ignored because the gold has no mention in their document")
	note(r.Ignored.OtherLabel, "Predictions ignored because the gold lacks their label")
	note(r.Ignored.Repeated, "Predictions ignored because they repeat a span")
	note(r.Ignored.Unlinked, "Predictions ignored because they have no code")
	note(r.Ignored.GoldRepeated, "Gold mentions ignored because they repeat a span")
	note(r.Ignored.GoldUnlinked, "Gold mentions ignored because they have no code")

	var unlisted, unanswered, misfitGold, misfitPredicted int
	for _, s := range r.sheets {
		unlisted += one(!s.listed) * s.counts.predicted
		unanswered += one(s.counts.gold > 0 && s.counts.predicted == 0)
	}
	for p := range r.pairs() {
		misfitGold += one(p.gold != nil && !fitsText(p.gold))
		misfitPredicted += one(p.predicted != nil && !fitsText(p.predicted))
	}
	note(unlisted, "False positives in documents that the gold does not list")
	note(unanswered, "Documents with gold mentions but no prediction")
	note(misfitGold, "Gold mentions whose text is not as long as their span")
	note(misfitPredicted, "Predictions whose text is not as long as their span (offsets must count code points)")
}

// fitsText is the one check of offsets that needs no document. It shows up a
// system that counts bytes.
func fitsText(m *medspan.Mention) bool {
	return m.Text == "" || len(m.Fragments) > 0 || utf8.RuneCountInString(m.Text) == m.End-m.Start
}
