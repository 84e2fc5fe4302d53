package medspan

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"
)

// Split divides the corpus at random, with about the given fraction of its
// source documents in the first part. A document stays with its sentences and
// augmented copies (see [Origin]). For a fraction between 0 and 1 and two
// sources or more, neither part is empty.
//
// The draw depends only on the seed and the documents' IDs, not on their order
// or the version of Go. The parts keep the corpus's order and share its documents.
func (c Corpus) Split(fraction float64, seed uint64) (first, second Corpus) {
	ranks, sources := c.rankSources(seed)
	cut := 0
	switch {
	case fraction >= 1:
		cut = sources
	case fraction > 0:
		cut = max(1, min(sources-1, int(math.Round(fraction*float64(sources)))))
	}
	for i, doc := range c {
		if ranks[i] < cut {
			first = append(first, doc)
		} else {
			second = append(second, doc)
		}
	}
	return first, second
}

// HoldOut sets aside about a share of the source documents as a dev set. It draws as
// [Corpus.Split] does, with two exceptions. A source goes back to train if it has a
// label that train lacks. A text that is also in train is left out of dev. If dev
// then has no mention, train is the whole corpus and dev is nil.
func (c Corpus) HoldOut(share float64, seed uint64) (train, dev Corpus) {
	train, dev = c.Split(1-share, seed)
	labels, needed := train.Labels(), map[string]bool{}
	for _, doc := range dev {
		if slices.ContainsFunc(doc.Entities, func(e Entity) bool { return !slices.Contains(labels, e.Label) }) {
			needed[doc.identity().SourceName()] = true
		}
	}
	for _, doc := range dev {
		if needed[doc.identity().SourceName()] {
			train = append(train, doc)
		}
	}
	known := map[string]bool{}
	for _, doc := range train {
		known[doc.identity().TextKey()] = true
	}
	dev = slices.DeleteFunc(dev, func(doc *Document) bool { return known[doc.identity().TextKey()] })
	if len(dev.Labels()) == 0 {
		return slices.Clone(c), nil
	}
	return train, dev
}

// Folds divides the corpus at random into k parts of nearly equal size, for
// cross-validation. It draws as [Corpus.Split] does.
func (c Corpus) Folds(k int, seed uint64) ([]Corpus, error) {
	ranks, sources := c.rankSources(seed)
	if k < 1 || k > sources {
		return nil, fmt.Errorf("cannot make %d folds of %d source documents", k, sources)
	}
	folds := make([]Corpus, k)
	for i, doc := range c {
		folds[ranks[i]%k] = append(folds[ranks[i]%k], doc)
	}
	return folds, nil
}

// rankSources shuffles the corpus's sources, and returns the rank of each
// document's source. It sorts by a hash, which no release of Go can change.
func (c Corpus) rankSources(seed uint64) (ranks []int, sources int) {
	type hash = [sha256.Size]byte
	hashes, rankOf := make([]hash, len(c)), map[hash]int{}
	// A source without an ID is hashed by its text. Its sentences know only its
	// name, so they look the text up here.
	unnamed := map[string]string{}
	for _, doc := range c {
		if d := doc.identity(); d.SourceID() == "" {
			unnamed[d.Name()] = d.Text
		}
	}
	for i, doc := range c {
		source := cmp.Or(unnamed[doc.Origin.ID], doc.identity().SourceID(), doc.Text)
		hashes[i] = sha256.Sum256(append(binary.BigEndian.AppendUint64(nil, seed), source...))
		rankOf[hashes[i]] = 0
	}
	for rank, h := range slices.SortedFunc(maps.Keys(rankOf), func(a, b hash) int { return bytes.Compare(a[:], b[:]) }) {
		rankOf[h] = rank
	}
	ranks = make([]int, len(c))
	for i, h := range hashes {
		ranks[i] = rankOf[h]
	}
	return ranks, len(rankOf)
}
