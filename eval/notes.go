package eval

import (
	"fmt"
	"unicode/utf8"

	"github.com/medspan/medspan"
)

// addNotes points out what was ignored, and what looks more like a mistake in a
// file than like an error of the system.
func (r *Report) addNotes(goldLabels map[string]bool) {
	r.noteCount("Predictions ignored because the gold has no mention in their document", r.Ignored.OtherDocument)
	r.noteCount("Predictions ignored because the gold lacks their label", r.Ignored.OtherLabel)
	r.noteCount("Predictions ignored because they repeat a span", r.Ignored.Repeated)
	r.noteCount("Predictions that have no code, which cost recall but not precision", r.Ignored.Unlinked)
	r.noteCount("Gold mentions ignored because they repeat a span", r.Ignored.GoldRepeated)
	r.noteCount("Gold mentions ignored because they have no code", r.Ignored.GoldUnlinked)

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
	r.noteNames("Predicted labels that the gold lacks", otherLabels)
	r.noteNames("Documents that the gold does not list, whose predictions are false positives", unlisted)
	r.noteNames("Documents with gold mentions but no prediction", unpredicted)

	var misfitGold, misfitPredicted int
	for p := range r.pairs() {
		misfitGold += countIf(p.gold != nil && !fitsText(p.gold))
		misfitPredicted += countIf(p.predicted != nil && !fitsText(p.predicted))
	}
	r.noteCount("Gold mentions whose text is not as long as their span", misfitGold)
	r.noteCount("Predictions whose text is not as long as their span (offsets count code points)", misfitPredicted)
}

func (r *Report) noteCount(what string, n int) {
	if n > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("%s: %d", what, n))
	}
}

func (r *Report) noteNames(what string, names map[string]bool) {
	if len(names) > 0 {
		r.Notes = append(r.Notes, what+": "+sample(names))
	}
}

// fitsText is the one check of offsets that needs no document. It reveals a
// system that counts bytes.
func fitsText(m *medspan.Mention) bool {
	return m.Text == "" || utf8.RuneCountInString(m.Text) == textLength(m)
}
