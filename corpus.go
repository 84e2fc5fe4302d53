package medspan

import (
	"iter"
	"maps"
	"slices"
)

// A Corpus is a list of documents. Its methods alter neither the list nor the
// documents.
type Corpus []*Document

// Collect gathers the documents that a scanner such as [ScanJSONL] yields. It
// stops at the first error.
func Collect(docs iter.Seq2[*Document, error]) (Corpus, error) {
	var corpus Corpus
	for doc, err := range docs {
		if err != nil {
			return nil, err
		}
		corpus = append(corpus, doc)
	}
	return corpus, nil
}

// Unannotated returns copies of the documents without their entities and
// records, so that predictions never mix with gold.
func (c Corpus) Unannotated() Corpus {
	bare := make(Corpus, len(c))
	for i, doc := range c {
		bare[i] = &Document{ID: doc.ID, Text: doc.Text, Meta: maps.Clone(doc.Meta), Origin: doc.Origin}
	}
	return bare
}

// Labels returns the labels in use, sorted.
func (c Corpus) Labels() []string {
	labels := map[string]bool{}
	for _, doc := range c {
		for _, e := range doc.Entities {
			labels[e.Label] = true
		}
	}
	return slices.Sorted(maps.Keys(labels))
}
