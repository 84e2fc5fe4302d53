package eval

import (
	"maps"
	"slices"

	"github.com/medspan/medspan"
)

// A document holds one document's mentions, and then their pairs and counts.
type document struct {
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

	// GoldRepeated and GoldUnlinked count the same among gold mentions.
	GoldRepeated int `json:"gold_repeated"`
	GoldUnlinked int `json:"gold_unlinked"`
}

// groupByDocument groups the mentions by document, and sorts the documents by ID.
func groupByDocument(gold, predicted []medspan.Mention, listed []string) []*document {
	byID := map[string]*document{}
	find := func(id string, listed bool) *document {
		doc := byID[id]
		if doc == nil {
			doc = &document{id: id, listed: listed}
			byID[id] = doc
		}
		return doc
	}
	for _, id := range listed {
		find(id, true)
	}
	for i := range gold {
		doc := find(gold[i].Document, true)
		doc.gold = append(doc.gold, &gold[i])
	}
	for i := range predicted {
		doc := find(predicted[i].Document, false)
		doc.predicted = append(doc.predicted, &predicted[i])
	}

	documents := make([]*document, 0, len(byID))
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		documents = append(documents, byID[id])
	}
	return documents
}

// A filter removes the mentions that do not count, and counts them.
type filter struct {
	rules      Rules
	linking    bool
	goldLabels map[string]bool
	Ignored
}

// apply filters a document's mentions, and reports whether the document counts at all.
func (f *filter) apply(doc *document) bool {
	before := len(doc.predicted)
	defer func() { f.Predictions += before - len(doc.predicted) }()

	if f.rules.official() && len(doc.gold) == 0 && (f.rules != CANTEMIST || !doc.listed) {
		f.OtherDocument += len(doc.predicted)
		doc.predicted = nil
		return false
	}
	if f.rules == CANTEMIST {
		f.OtherLabel += drop(&doc.predicted, func(m *medspan.Mention) bool { return !f.goldLabels[m.Label] })
		// This scorer never sees a mention with no code, so a later mention on its span is no repeat.
		f.dropUnlinked(doc)
		f.GoldRepeated += f.dropRepeats(&doc.gold, withCodesOf)
	}
	if f.rules.official() {
		f.Repeated += f.dropRepeats(&doc.predicted, func(first, _ *medspan.Mention) *medspan.Mention { return first })
	}
	f.dropUnlinked(doc)
	return true
}

func (f *filter) dropUnlinked(doc *document) {
	if f.linking {
		unlinked := func(m *medspan.Mention) bool { return m.Code() == "" }
		f.Unlinked += drop(&doc.predicted, unlinked)
		f.GoldUnlinked += drop(&doc.gold, unlinked)
	}
}

// dropRepeats folds each repeat into the first mention with its span.
func (f *filter) dropRepeats(mentions *[]*medspan.Mention, fold func(first, repeat *medspan.Mention) *medspan.Mention) int {
	all := *mentions
	slices.SortStableFunc(all, f.rules.byPlace)
	kept := all[:0]
	for _, m := range all {
		if last := len(kept) - 1; last >= 0 && f.rules.byPlace(kept[last], m) == 0 {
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
