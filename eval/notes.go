package eval

import (
	"fmt"
	"unicode/utf8"

	"github.com/medspan/medspan"
)

// addNotes points out what was ignored, and what looks more like a mistake in a
// file than like an error of the system.
func (r *Report) addNotes(goldLabels map[string]bool) {
	count := func(what string, n int) {
		if n > 0 {
			r.Notes = append(r.Notes, fmt.Sprintf("%s: %d", what, n))
		}
	}
	list := func(what string, names map[string]bool) {
		if len(names) > 0 {
			r.Notes = append(r.Notes, what+": "+sample(names))
		}
	}
	count("Predictions ignored because the gold has no mention in their document", r.Ignored.OtherDocument)
	count("Predictions ignored because the gold lacks their label", r.Ignored.OtherLabel)
	count("Predictions ignored because they repeat a span", r.Ignored.Repeated)
	count("Predictions ignored because they have no code", r.Ignored.Unlinked)
	count("Gold mentions ignored because they repeat a span", r.Ignored.GoldRepeated)
	count("Gold mentions ignored because they have no code", r.Ignored.GoldUnlinked)

	otherLabels, unlisted, unpredicted := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, label := range r.Labels {
		if !goldLabels[label.Name] {
			otherLabels[label.Name] = true
		}
	}
	for _, doc := range r.scored {
		if !doc.listed && doc.counts.predicted > 0 {
			unlisted[doc.id] = true
		}
		if doc.counts.gold > 0 && doc.counts.predicted == 0 {
			unpredicted[doc.id] = true
		}
	}
	list("Predicted labels that the gold lacks", otherLabels)
	list("Documents that the gold does not list, whose predictions are false positives", unlisted)
	list("Documents with gold mentions but no prediction", unpredicted)

	var misfitGold, misfitPredicted int
	for p := range r.pairs() {
		misfitGold += countIf(p.gold != nil && !fitsText(p.gold))
		misfitPredicted += countIf(p.predicted != nil && !fitsText(p.predicted))
	}
	count("Gold mentions whose text is not as long as their span", misfitGold)
	count("Predictions whose text is not as long as their span (offsets count code points)", misfitPredicted)
}

// fitsText is the one check of offsets that needs no document. It reveals a
// system that counts bytes.
func fitsText(m *medspan.Mention) bool {
	return m.Text == "" || utf8.RuneCountInString(m.Text) == textLength(m)
}
