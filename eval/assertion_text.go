package eval

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// addFlagNotes says which mentions and flags the scores could not take as they stand.
func (r *Report) addFlagNotes() {
	var unfound, unfoundFlagged, unpaired, unassessed int
	predictedOn, setOn := map[string]bool{}, map[string]bool{} // by label
	for p := range r.pairs() {
		gold, predicted := flagsOf(p)
		isPaired := p.outcome == Correct
		unfound += countIf(p.gold != nil && !isPaired)
		unfoundFlagged += countIf(len(gold) > 0 && !isPaired)
		unpaired += countIf(p.predicted != nil && !isPaired)
		unassessed += countIf(isPaired && p.predicted.Assertion == nil)
		if p.gold != nil && p.gold.Assertion != nil {
			setOn[p.gold.Label] = true
		}
		if len(predicted) > 0 {
			predictedOn[p.gold.Label] = true
		}
	}
	var unlabelled []string
	for _, flag := range r.Flags {
		if flag.Score == nil {
			unlabelled = append(unlabelled, flag.Name)
		}
	}
	if unlabelled != nil {
		r.Notes = append(r.Notes, "Flags that the gold never sets, which have no score: "+strings.Join(unlabelled, ", "))
	}
	r.noteCount(fmt.Sprintf("Gold mentions with no prediction of their span and label (%d of them have flags, which count as missed)", unfoundFlagged), unfound)
	r.noteCount("Predictions ignored because the gold lacks their span and label", unpaired+r.Ignored.Predictions)
	r.noteCount("Predictions that were never assessed, which count as having no flag", unassessed)
	maps.DeleteFunc(predictedOn, func(label string, _ bool) bool { return setOn[label] })
	r.noteNames("Labels that the gold never assesses, on which every predicted flag counts as wrong", predictedOn)
}

func (r *Report) flagGrids() []grid {
	scores := r.groupGrid("By flag", "Flag", nil)
	intervals := grid{"95% intervals", [][]string{{"95% interval", "Precision", "Recall", "F1"}}, allButFirst}
	comparisons := grid{"F1 against the baseline", [][]string{comparisonHeadings("F1 of")}, allButFirst}

	overall := FlagScore{Name: "all scored flags", Score: &r.Score, Confidence: r.Confidence, Comparison: r.Comparison}
	for _, flag := range append(slices.Clip(r.Flags), overall) {
		if flag.Score == nil {
			scores.Rows = append(scores.Rows, []string{flag.Name + " (not in the gold)", "-", "-", "-", "-", "0", strconv.Itoa(flag.Predicted)})
			continue
		}
		scores.Rows = append(scores.Rows, r.scoreRow(flag.Name, *flag.Score))
		if c := flag.Confidence; c != nil {
			intervals.Rows = append(intervals.Rows, []string{flag.Name, r.formatInterval(c.Precision), r.formatInterval(c.Recall), r.formatInterval(c.F1)})
		}
		if flag.Comparison != nil {
			comparisons.Rows = append(comparisons.Rows, r.comparisonRow(flag.Name, flag.Comparison))
		}
	}
	grids := []grid{scores}
	for _, g := range []grid{intervals, comparisons} {
		if len(g.Rows) > 1 {
			grids = append(grids, g)
		}
	}
	return grids
}
