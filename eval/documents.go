package eval

import (
	"maps"
	"slices"

	"github.com/medspan/medspan"
)

// A sheet is the marking of one document.
type sheet struct {
	id string
	// listed is false for a document that only the predictions name.
	listed          bool
	gold, predicted []*medspan.Mention
	pairs           []pair
	counts          counts
}

// Ignored counts the mentions that the rules or the task leave out of a score.
type Ignored struct {
	// Predictions is the sum of the next four.
	Predictions int `json:"predictions"`
	// OtherDocument and OtherLabel count predictions with a document or a
	// label that the gold lacks.
	OtherDocument int `json:"other_document"`
	OtherLabel    int `json:"other_label"`
	// Repeated counts predictions on the span of an earlier one.
	Repeated int `json:"repeated"`
	// Unlinked counts predictions with no code, in linking.
	Unlinked int `json:"unlinked"`

	// GoldRepeated and GoldUnlinked count the like among gold mentions.
	GoldRepeated int `json:"gold_repeated"`
	GoldUnlinked int `json:"gold_unlinked"`
}

// sheetsOf deals the mentions out to their documents, which it sorts by ID.
func sheetsOf(gold, predicted []medspan.Mention, listed []string) []*sheet {
	byID := map[string]*sheet{}
	sheetOf := func(id string, listed bool) *sheet {
		s := byID[id]
		if s == nil {
			s = &sheet{id: id, listed: listed}
			byID[id] = s
		}
		return s
	}
	for _, id := range listed {
		sheetOf(id, true)
	}
	for i := range gold {
		s := sheetOf(gold[i].Document, true)
		s.gold = append(s.gold, &gold[i])
	}
	for i := range predicted {
		s := sheetOf(predicted[i].Document, false)
		s.predicted = append(s.predicted, &predicted[i])
	}

	sheets := make([]*sheet, 0, len(byID))
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		sheets = append(sheets, byID[id])
	}
	return sheets
}

// A sieve takes out the mentions that do not count, and counts them.
type sieve struct {
	rules      Rules
	linking    bool
	goldLabels map[string]bool
	Ignored
}

// sift reports whether the document counts at all.
func (v *sieve) sift(s *sheet) bool {
	before := len(s.predicted)
	defer func() { v.Predictions += before - len(s.predicted) }()

	if v.rules.official() && len(s.gold) == 0 && (v.rules != CANTEMIST || !s.listed) {
		v.OtherDocument += len(s.predicted)
		s.predicted = nil
		return false
	}
	if v.rules == CANTEMIST {
		v.OtherLabel += drop(&s.predicted, func(m *medspan.Mention) bool { return !v.goldLabels[m.Label] })
		// This scorer never sees a mention with no code, so none hides a later one.
		v.dropUnlinked(s)
		v.GoldRepeated += v.dropRepeats(&s.gold, withCodesOf)
	}
	if v.rules.official() {
		v.Repeated += v.dropRepeats(&s.predicted, func(first, _ *medspan.Mention) *medspan.Mention { return first })
	}
	v.dropUnlinked(s)
	return true
}

func (v *sieve) dropUnlinked(s *sheet) {
	if v.linking {
		unlinked := func(m *medspan.Mention) bool { return m.Code() == "" }
		v.Unlinked += drop(&s.predicted, unlinked)
		v.GoldUnlinked += drop(&s.gold, unlinked)
	}
}

// dropRepeats folds each repeat into the first mention with its span.
func (v *sieve) dropRepeats(mentions *[]*medspan.Mention, fold func(first, repeat *medspan.Mention) *medspan.Mention) int {
	all := *mentions
	slices.SortStableFunc(all, v.rules.byPlace)
	kept := all[:0]
	for _, m := range all {
		if last := len(kept) - 1; last >= 0 && v.rules.byPlace(kept[last], m) == 0 {
			kept[last] = fold(kept[last], m)
		} else {
			kept = append(kept, m)
		}
	}
	*mentions = kept
	return len(all) - len(kept)
}

// withCodesOf lets a gold span that is listed twice match either of its codes.
func withCodesOf(first, repeat *medspan.Mention) *medspan.Mention {
	merged := *first
	merged.Links = slices.Concat(first.Links, repeat.Links)
	return &merged
}

func drop(mentions *[]*medspan.Mention, unwanted func(*medspan.Mention) bool) int {
	before := len(*mentions)
	*mentions = slices.DeleteFunc(*mentions, unwanted)
	return before - len(*mentions)
}
