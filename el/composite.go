package el

import (
	"context"
	"slices"

	"github.com/medspan/medspan/internal/text/confidence"
	"github.com/medspan/medspan/internal/text/coordination"
)

// rankParts returns, for each question, the ranking of its whole mention, or else
// one for each of the concepts that it joins.
func (b *batch) rankParts(ctx context.Context, questions []question) ([][]ranking, error) {
	wholes, err := b.rankReadings(ctx, questions)
	if err != nil {
		return nil, err
	}
	var parts []question
	counts := make([]int, len(questions))
	for i, q := range questions {
		if !wholes[i].isOneConcept() && b.index.Serves(q.label) {
			split := b.split(q)
			parts, counts[i] = append(parts, split...), len(split)
		}
	}
	ranked, err := b.rankReadings(ctx, parts)
	if err != nil {
		return nil, err
	}
	results := make([][]ranking, len(questions))
	for i, count := range counts {
		results[i] = wholes[i : i+1]
		if areSeveralConcepts(ranked[:count], wholes[i]) {
			results[i] = ranked[:count]
		}
		ranked = ranked[count:]
	}
	return results, nil
}

// isOneConcept reports whether one name says all that the text does, as with "head and neck cancer".
func (r ranking) isOneConcept() bool {
	return r.isName() || r.confident() && r[0].Mention.Required+r[0].Mention.Alternatives == 0
}

// split returns the parts of the reading that the terminology's words support best, or none.
func (b *batch) split(q question) (best []question) {
	const discount = 0.8 // for each reading that grammar makes likelier
	model, prior, bestMerit := confidence.Shipped().Lexical, 1.0, 0.0
	for _, split := range coordination.Splits(q.mention.Text, b.languages.set.Of("", q.language)) {
		var parts []question
		merit := prior
		for _, part := range split {
			q := q
			q.mention.Text = part.Text
			parts = append(parts, q)
			merit *= b.meritOf(q, model)
		}
		if merit > bestMerit {
			best, bestMerit = parts, merit
		}
		prior *= discount
	}
	return best
}

// meritOf says how well a part stands alone. A bare site does not, even where it has
// a code: "breast and colon cancer" is about two cancers.
func (b *batch) meritOf(part question, model confidence.Model) float64 {
	const least = 0.1
	text := part.query(part.mention.Text).text
	if b.ranker.IsSite(text) {
		return least
	}
	return least + ranking(b.ranker.ByWords(text, part.label).Rank(model)).confidence()
}

// areSeveralConcepts reports whether the parts say more than the whole: two of them are different
// concepts, or one is a name and the whole is in doubt.
func areSeveralConcepts(parts []ranking, whole ranking) bool {
	sure := slices.DeleteFunc(slices.Clone(parts), func(r ranking) bool { return !r.confident() })
	differs := func(r ranking) bool { return r[0].Code != sure[0][0].Code }
	return slices.ContainsFunc(sure, differs) || !whole.confident() && slices.ContainsFunc(sure, ranking.isName)
}
