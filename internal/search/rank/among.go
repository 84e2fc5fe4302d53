package rank

import (
	"slices"

	"github.com/medspan/medspan/internal/search/index"
	"github.com/medspan/medspan/internal/text/meaning"
)

// ForMatcher is [New] for a ranker that reads words as a matcher does.
func ForMatcher(x *index.Index, v *meaning.Vocabulary) *Ranker {
	r := New(x, v)
	r.reader = v.MatchingReader(x.Language)
	return r
}

// Among returns a mention's field among some names, with no search. nearest is what
// [index.Index.Measure] gave for the mention. A name that equals it counts only if it is among them.
func (r *Ranker) Among(names []int, mention string, nearest index.Nearest, s index.Search) Field {
	nearest.Names, s.Candidates = names, depth
	if !slices.Contains(names, nearest.Exact) {
		nearest.Exact = -1
	}
	return r.field(&Search{Search: s, onlyNearest: true}, mention, nearest)
}
