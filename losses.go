package medspan

import (
	"fmt"
	"strings"
)

// Losses counts the mentions that one tag for each word cannot express, as in
// a CoNLL file or a tagger's training data. No mention is counted twice.
//
// A mention takes every word that it touches. Where mentions want the same
// word, the winner is the one that the words express exactly, then the longer,
// then the earlier.
type Losses struct {
	// Mentions counts them all, lost or not.
	Mentions int

	// Duplicate mentions repeat another's span and label. They are dropped.
	Duplicate int
	// Nested mentions lie inside or around the winner. They are dropped.
	Nested int
	// Crossing mentions overlap the winner in part. They are dropped.
	Crossing int
	// Blank mentions hold no word. They are dropped.
	Blank int

	// Discontinuous mentions are kept, with their gaps filled.
	Discontinuous int
	// Misaligned mentions start or end inside a word or in blank space. They
	// are kept, fitted to whole words.
	Misaligned int
	// Split mentions run over a break between sentences, in a tagger that reads
	// those one by one. Each part is kept as a mention.
	Split int
}

// Total returns the number of mentions that were dropped or changed.
func (l Losses) Total() int {
	return l.Duplicate + l.Nested + l.Crossing + l.Blank + l.Discontinuous + l.Misaligned + l.Split
}

// Add adds the counts of other to l.
func (l *Losses) Add(other Losses) {
	l.Mentions += other.Mentions
	l.Duplicate += other.Duplicate
	l.Nested += other.Nested
	l.Crossing += other.Crossing
	l.Blank += other.Blank
	l.Discontinuous += other.Discontinuous
	l.Misaligned += other.Misaligned
	l.Split += other.Split
}

// String returns a line such as "3 of 90 mentions do not fit: 2 nested
// (dropped), 1 discontinuous (gaps filled)".
func (l Losses) String() string {
	var parts []string
	for _, kind := range []struct {
		count int
		name  string
	}{
		{l.Duplicate, "duplicate (dropped)"},
		{l.Nested, "nested (dropped)"},
		{l.Crossing, "crossing (dropped)"},
		{l.Blank, "blank (dropped)"},
		{l.Discontinuous, "discontinuous (gaps filled)"},
		{l.Misaligned, "misaligned (fitted to whole words)"},
		{l.Split, "across sentences (kept in parts)"},
	} {
		if kind.count > 0 {
			parts = append(parts, fmt.Sprint(kind.count, " ", kind.name))
		}
	}
	if parts == nil {
		return fmt.Sprintf("%d of %[1]d mentions fit", l.Mentions)
	}
	return fmt.Sprintf("%d of %d mentions do not fit: %s", l.Total(), l.Mentions, strings.Join(parts, ", "))
}
