package tags

import (
	"math"
	"slices"
)

// Barriers returns the matrix for [NewChain] that keeps paths valid in the
// scheme that the classes make up. With B and I that is IOB2, where an I tag only
// continues a mention. With E and S as well it is IOBES, where a mention must
// also be ended. Where a label lacks a tag, another stands in for it, so that no
// mention is ruled out.
func Barriers(classes []Tag) (matrix []float32) {
	classes = append(slices.Clone(classes), Tag{Prefix: 'O'})
	begins := make([]bool, len(classes))
	for i, tag := range classes {
		begins[i] = tag.mayBegin(classes)
	}
	for _, from := range classes {
		ends := from.mayEnd(classes)
		for i, to := range classes {
			barrier := float32(math.Inf(-1))
			if to.continues(from) || ends && begins[i] {
				barrier = 0
			}
			matrix = append(matrix, barrier)
		}
	}
	return matrix
}

// mayBegin reports whether t may come where no mention is open.
func (t Tag) mayBegin(classes []Tag) bool {
	switch t.Prefix {
	case 'I':
		return t.Sibling('B', classes) < 0
	case 'E':
		return t.Sibling('S', classes) < 0
	}
	return true
}

// mayEnd reports whether t may come before a tag that does not continue it.
func (t Tag) mayEnd(classes []Tag) bool {
	lacks := func(prefix byte) bool { return t.Sibling(prefix, classes) < 0 }
	switch t.Prefix {
	case 'B':
		return lacks('S') || lacks('I') && lacks('E')
	case 'I':
		return lacks('E') || lacks('B') // I and E alone may be IOE1, which seldom uses E
	}
	return true
}

// Sibling returns the index of the class with t's label and the prefix, or -1.
func (t Tag) Sibling(prefix byte, classes []Tag) int {
	return slices.Index(classes, Tag{prefix, t.Label})
}
