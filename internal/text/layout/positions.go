package layout

import (
	"iter"
	"math/bits"
)

// positions is a set of offsets. At one bit each, it takes an eighth of the
// text's size however short the sentences are.
type positions []uint64

func newPositions(size int) positions { return make(positions, size/64+1) }

func (p positions) add(offset int) { p[offset/64] |= 1 << (offset % 64) }

func (p positions) count() int {
	n := 0
	for _, word := range p {
		n += bits.OnesCount64(word)
	}
	return n
}

// next returns the first member in [from, limit), or limit.
func (p positions) next(from, limit int) int {
	for from < limit {
		word := p[from/64] >> (from % 64)
		if word != 0 {
			return min(from+bits.TrailingZeros64(word), limit)
		}
		from += 64 - from%64
	}
	return limit
}

// pieces cuts a part of the text at the members, and yields the visible part of each piece.
func (p positions) pieces(text string, within Span) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for start := within.Start; start < within.End; {
			end := p.next(start+1, within.End)
			piece := trim(text, Span{Start: start, End: end})
			if piece.Start < piece.End && !yield(piece) {
				return
			}
			start = end
		}
	}
}
