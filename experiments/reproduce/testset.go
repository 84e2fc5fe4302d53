package main

import (
	"fmt"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/eval"
)

// An exam is a test set, and the way that its shared task scores it.
type exam struct {
	texts medspan.Corpus
	gold  []medspan.Mention
	rules eval.Rules
	score func(gold, predicted []medspan.Mention, cfg *eval.Config) (*eval.Report, error)
	// about says what the table's scores are.
	about string
}

// sit makes the exam the table's, cut to -test-share.
func (l *lab) sit(t *table, e exam) {
	all := len(e.texts)
	e.texts, _ = e.texts.Unannotated().Split(l.testShare, 1)
	if len(e.texts) < all {
		ids := idsOf(e.texts)
		e.gold = slices.DeleteFunc(slices.Clone(e.gold), func(m medspan.Mention) bool { return !slices.Contains(ids, m.Document) })
		t.differs = append(t.differs, fmt.Sprintf("Only %d of the %d test documents are scored.", len(e.texts), all))
	}
	t.exam = e
}

func (e exam) mark(predicted []medspan.Mention, baseline *eval.Report) (*eval.Report, error) {
	const resamples = 1000
	cfg := &eval.Config{Rules: e.rules, Documents: idsOf(e.texts), Resamples: resamples, Baseline: baseline}
	return e.score(e.gold, predicted, cfg)
}

func idsOf(corpus medspan.Corpus) (ids []string) {
	for _, doc := range corpus {
		ids = append(ids, doc.ID)
	}
	return ids
}

// unseenBy returns the documents that other lacks, by ID and by text.
func unseenBy(corpus, other medspan.Corpus) medspan.Corpus {
	shared := map[*medspan.Document]bool{}
	for _, match := range corpus.Shared(other) {
		shared[match.Document] = true
	}
	return slices.DeleteFunc(slices.Clone(corpus), func(doc *medspan.Document) bool { return shared[doc] })
}
