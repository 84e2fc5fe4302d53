package rank

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/medspan/medspan/internal/search/index"
	"github.com/medspan/medspan/internal/text/confidence"
)

const (
	// fewestCases are needed to learn anything, and mostCases are enough.
	fewestCases, mostCases = 200, 1000
	// mostScores bounds the cases times the names, so that a large terminology is not slow to build.
	mostScores = 1e8
)

// OwnCases links some of the terminology's names as if it lacked them, to learn how its
// synonyms differ from each other. It returns none if too few concepts have synonyms.
// s gives the settings of the search.
func (r *Ranker) OwnCases(ctx context.Context, s index.Search) (cases []confidence.Case, err error) {
	count := min(mostCases, r.index.Names(), mostScores/r.index.Names())
	if count < fewestCases {
		return nil, nil
	}
	s.Unseen = true
	search := Search{Search: s}
	var senses [][]index.Sense
	withSynonyms := 0
	for _, name := range rand.New(rand.NewPCG(1, 1)).Perm(r.index.Names())[:count] {
		own := r.index.Senses(name, "", depth)
		if own[0].Size > own[0].Count {
			withSynonyms++
		}
		senses = append(senses, own)
		search.Mentions, search.Texts = append(search.Mentions, r.index.Spelling(name)), append(search.Texts, r.index.Name(name))
		if s.DenseWeight > 0 {
			search.Vectors = append(search.Vectors, r.index.Vectors.Vector(name))
		}
	}
	if withSynonyms < max(fewestCases, count/3) {
		return nil, nil
	}
	fields, err := r.Search(ctx, search)
	for i, f := range fields {
		for j, concept := range f.concepts {
			k := slices.IndexFunc(senses[i], func(s index.Sense) bool { return s.Concept == concept })
			if k >= 0 {
				f.Candidates[j].Right = true
				f.Candidates[j].Terms -= senses[i][k].Count
			}
		}
		cases = append(cases, f.Case)
	}
	return cases, err
}
