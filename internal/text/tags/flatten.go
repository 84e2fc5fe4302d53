package tags

import (
	"cmp"
	"slices"
	"sort"

	"github.com/medspan/medspan/internal/text/offsets"
)

// A Mention is a labelled range of bytes.
type Mention struct {
	Start, End    int
	Label         string
	Discontinuous bool
}

// Misfits counts what tags cannot express. It converts to the root package's
// Misfits, which explains the fields.
type Misfits struct {
	Mentions                           int
	Duplicate, Nested, Crossing, Blank int
	Discontinuous, Misaligned, Split   int
}

// A candidate is a mention and the words that it touches.
type candidate struct {
	Mention
	chunk   Chunk
	aligned bool
}

// rank puts first the mentions that tags express exactly.
func (c candidate) rank() int {
	if c.aligned && !c.Discontinuous {
		return 0
	}
	return 1
}

// Flatten fits a text's mentions to its words, which are byte ranges in order.
// The chunks are in order and do not overlap.
//
// A mention takes every word that it touches, the gaps of a discontinuous one
// included. Where mentions want the same word, the winner is the one that the
// words express exactly, then the longer, then the earlier, then the first given.
func Flatten(words []offsets.Span, mentions []Mention) ([]Chunk, Misfits) {
	misfits := Misfits{Mentions: len(mentions)}
	var candidates []candidate
	seen := make(map[Mention]bool, len(mentions))
	for _, m := range mentions {
		start := sort.Search(len(words), func(i int) bool { return words[i].End > m.Start })
		end := sort.Search(len(words), func(i int) bool { return words[i].Start >= m.End })
		switch {
		case seen[m]:
			misfits.Duplicate++
		case start >= end:
			misfits.Blank++
		default:
			aligned := words[start].Start == m.Start && words[end-1].End == m.End
			candidates = append(candidates, candidate{m, Chunk{start, end, m.Label}, aligned})
		}
		seen[m] = true
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(a.rank()-b.rank(), (b.chunk.End-b.chunk.Start)-(a.chunk.End-a.chunk.Start), a.Start-b.Start)
	})

	var chunks []Chunk
	owners := make([]*Chunk, len(words))
	for i := range candidates {
		c := &candidates[i]
		wanted := owners[c.chunk.Start:c.chunk.End]
		if taken := slices.IndexFunc(wanted, func(owner *Chunk) bool { return owner != nil }); taken >= 0 {
			misfits.countDropped(c.chunk, *wanted[taken])
			continue
		}
		for w := range wanted {
			wanted[w] = &c.chunk
		}
		chunks = append(chunks, c.chunk)
		misfits.countKept(*c)
	}
	slices.SortFunc(chunks, func(a, b Chunk) int { return a.Start - b.Start })
	return chunks, misfits
}

func (m *Misfits) countDropped(loser, winner Chunk) {
	if winner.holds(loser) || loser.holds(winner) {
		m.Nested++
	} else {
		m.Crossing++
	}
}

func (m *Misfits) countKept(c candidate) {
	switch {
	case c.Discontinuous:
		m.Discontinuous++
	case !c.aligned:
		m.Misaligned++
	}
}

func (c Chunk) holds(other Chunk) bool { return c.Start <= other.Start && other.End <= c.End }
