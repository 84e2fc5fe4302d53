package confidence

import (
	"math"
	"strings"

	"github.com/medspan/medspan/internal/text/meaning"
)

// A view is a candidate among its rivals.
type view struct {
	*Candidate
	// score mixes the two cosines. bestScore and bestDense are the highest among the candidates.
	score, bestScore, bestDense float64
	// mostCovered is the most of the mention that any candidate has.
	mostCovered                                           float64
	acronym, hasExactRival, hasCloseRival, classification bool
}

type feature struct {
	name  string
	value func(view) float64
}

func is(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// few grows ever more slowly with a count.
func few(count float64) float64 { return math.Log1p(count) }

// An exact name has features of its own, so what is learned of near names leaves it alone.
var exactFeatures = []feature{
	{"exact", func(view) float64 { return 1 }},
	{"exact: acronym", func(v view) float64 { return is(v.acronym) }},
	{"exact: share of the name", func(v view) float64 { return math.Log(v.Share) }},
}

var nearFeatures = []feature{
	{"near", func(view) float64 { return 1 }},
	{"another name is exact", func(v view) float64 { return is(v.hasExactRival) }},
	{"another name adds nothing", func(v view) float64 { return is(v.hasCloseRival && !v.isClose()) }},
	{"trigrams", func(v view) float64 { return v.Trigrams }},
	{"gap to the best score", func(v view) float64 { return v.bestScore - v.score }},
	{"same words", func(v view) float64 { return is(v.Same()) }},
	{"contradiction", func(v view) float64 { return is(v.Contradiction) }},
	{"unmatched acronym", func(v view) float64 { return is(v.acronym && v.Mention.Covered < 1) }},

	{"mention covered", func(v view) float64 { return v.Mention.Covered }},
	{"name covered", func(v view) float64 { return v.Name.Covered }},
	{"both covered", func(v view) float64 { return v.Mention.Covered * v.Name.Covered }},
	{"name adds nothing", func(v view) float64 { return addsNothing(v.Name) }},
	{"mention adds nothing", func(v view) float64 { return addsNothing(v.Mention) }},
	{"neither adds", func(v view) float64 { return addsNothing(v.Name) * addsNothing(v.Mention) }},
	{"mention's own words", func(v view) float64 { return few(v.Mention.Required) }},
	{"mention's unknown words", func(v view) float64 { return few(v.Mention.Unknown) }},
	{"name's own words", func(v view) float64 { return few(v.Name.Required) }},
	{"mention's minor words", func(v view) float64 { return few(v.Mention.Minor) }},
	{"name's minor words", func(v view) float64 { return few(v.Name.Minor) }},
	{"name's optional words", func(v view) float64 { return few(v.Name.Optional) }},
	{"mention's alternatives", func(v view) float64 { return few(v.Mention.Alternatives) }},
	{"name's alternatives", func(v view) float64 { return few(v.Name.Alternatives) }},
	{"name's own marks", func(v view) float64 { return min(1, v.Name.Marks) }},
	{"mention's first word lacking", func(v view) float64 { return v.Mention.First }},
	{"name's first word lacking", func(v view) float64 { return v.Name.First }},

	{"mention's own sites", func(v view) float64 { return min(1, v.Mention.Sites) }},
	{"name's own sites", func(v view) float64 { return min(1, v.Name.Sites) }},
	{"name's sided words", func(v view) float64 { return min(1, v.Name.Sided) }},
	{"only the mention is normal", func(v view) float64 { return is(v.Reassures) * addsNothing(v.Name) }},
	{"a rival covers more", func(v view) float64 { return max(0, v.mostCovered-v.Mention.Covered) }},

	{"classification: near", func(v view) float64 { return is(v.classification) }},
	{"classification: name adds nothing", func(v view) float64 { return is(v.classification) * addsNothing(v.Name) }},
	{"classification: broader", func(v view) float64 { return is(v.classification && v.Mention.Required > 0) * addsNothing(v.Name) }},
	{"classification: first word lacking", func(v view) float64 { return is(v.classification) * v.Mention.First }},

	{"unspecified", func(v view) float64 { return is(v.Unspecified && !v.Residual) }},
	{"residual", func(v view) float64 { return is(v.Residual) }},
	{"narrower", func(v view) float64 { return is(v.Narrower()) }},
	{"narrower than a rival above it", func(v view) float64 { return is(v.UnderRival) }},
	{"terms", func(v view) float64 { return math.Log(float64(min(v.Terms, 30))) }},
	{"repeated name", func(v view) float64 { return math.Log(float64(min(v.Repeats, 10))) }},
	{"repeated name that adds nothing", func(v view) float64 { return is(v.Repeats > 1) * addsNothing(v.Name) }},
	{"mention covered by any name", func(v view) float64 { return v.BestCovered }},
	{"share of the name", func(v view) float64 { return math.Log(v.Share) }},
	{"support", func(v view) float64 { return v.Support }},

	{"dense", func(v view) float64 { return v.Dense }},
	{"dense, if high", func(v view) float64 { return max(0, 4*v.Dense-3) }},
	{"gap to the best dense", func(v view) float64 { return v.bestDense - v.Dense }},
}

// addsNothing is 1 for a side that has no required word of its own, and nearly so with a typo.
func addsNothing(r meaning.Remainder) float64 { return max(0, 1-2*r.Required) * is(r.Covered > 0) }

// featureNames lists the exact features and then the near ones, as a vector has them.
var featureNames = func() (names []string) {
	for _, group := range [][]feature{exactFeatures, nearFeatures} {
		for _, f := range group {
			names = append(names, f.name)
		}
	}
	return names
}()

func (c Candidate) isExact() bool { return c.Exact && !c.Contradiction }

// isClose reports whether neither side has a required word of its own.
func (c Candidate) isClose() bool {
	return !c.Contradiction && addsNothing(c.Mention)*addsNothing(c.Name) > 0.5
}

// vectors returns the features of each candidate.
func (c Case) vectors() [][]float64 {
	common := view{classification: c.Classification, acronym: meaning.IsSymbol(c.Mention) && c.Mention == strings.ToUpper(c.Mention)}
	score := func(candidate Candidate) float64 {
		return c.DenseWeight*candidate.Dense + (1-c.DenseWeight)*candidate.Trigrams
	}
	for _, candidate := range c.Candidates {
		common.bestScore, common.bestDense = max(common.bestScore, score(candidate)), max(common.bestDense, candidate.Dense)
		common.hasExactRival, common.hasCloseRival = common.hasExactRival || candidate.isExact(), common.hasCloseRival || candidate.isClose()
		common.mostCovered = max(common.mostCovered, candidate.Mention.Covered*is(!candidate.Contradiction))
	}
	vectors := make([][]float64, len(c.Candidates))
	for i := range c.Candidates {
		v := common
		v.Candidate, v.score = &c.Candidates[i], score(c.Candidates[i])
		vectors[i] = make([]float64, len(featureNames))
		features, values := nearFeatures, vectors[i][len(exactFeatures):]
		if v.isExact() {
			features, values = exactFeatures, vectors[i]
		}
		for j, f := range features {
			values[j] = f.value(v)
		}
	}
	return vectors
}
