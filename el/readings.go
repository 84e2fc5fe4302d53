package el

import (
	"cmp"
	"context"
	"slices"

	"github.com/medspan/medspan/internal/search/rank"
	"github.com/medspan/medspan/internal/text/confidence"
	"github.com/medspan/medspan/internal/text/fold"
	"github.com/medspan/medspan/internal/text/shortform"
)

// A question is all that decides a mention's links.
type question struct {
	// mention has its document's own abbreviations spelled out.
	mention         shortform.Mention
	label, language string
}

func (q question) query(text string) query { return query{fold.Text(text, 0), q.label} }

// A ranking has a text's concepts, best first.
type ranking []rank.Ranked

func (r ranking) confidence() float64 {
	if len(r) == 0 {
		return 0
	}
	return r[0].Confidence
}

func (r ranking) confident() bool { return r.confidence() >= confidence.Enough }

// isName reports whether the text is one of the terminology's names, in whatever words.
func (r ranking) isName() bool {
	return slices.ContainsFunc(r, func(c rank.Ranked) bool { return !c.Contradiction && (c.Exact || c.Same()) })
}

// rankReadings ranks each mention as it is written and, unless that is a name, with
// its common abbreviations spelled out.
func (b *batch) rankReadings(ctx context.Context, questions []question) ([]ranking, error) {
	var written, spelled []query
	for _, q := range questions {
		written = append(written, q.query(q.mention.Text))
	}
	if err := b.rank(ctx, written); err != nil {
		return nil, err
	}
	rankings, expansions := make([]ranking, len(questions)), make([][]shortform.Expansion, len(questions))
	for i, q := range questions {
		rankings[i] = b.ranked[q.query(q.mention.Text)]
		if !rankings[i].isName() {
			expansions[i] = b.expansionsOf(q.mention)
		}
		for _, e := range expansions[i] {
			spelled = append(spelled, q.query(e.Text))
		}
	}
	if err := b.rank(ctx, spelled); err != nil {
		return nil, err
	}
	for i, q := range questions {
		expanded := b.mergeExpansions(q, expansions[i])
		if expanded.confidence() > rankings[i].confidence() {
			rankings[i] = expanded
		}
	}
	return rankings, nil
}

// expansionsOf takes a mention whose language is unknown to be in the terminology's, if that lists it.
func (b *batch) expansionsOf(m shortform.Mention) []shortform.Expansion {
	all := m.Expansions()
	isForeign := func(e shortform.Expansion) bool { return e.Language != b.index.Language }
	own := slices.DeleteFunc(slices.Clone(all), isForeign)
	if len(own) > 0 {
		return own
	}
	return all
}

// voters returns the readings that have a say. Among several languages, one whose only reading
// finds nothing has none. But if an ambiguous reading finds a concept, no other language settles the doubt.
func voters(all []shortform.Expansion, finds func(shortform.Expansion) bool) []shortform.Expansion {
	ambiguous := slices.DeleteFunc(slices.Clone(all), func(e shortform.Expansion) bool { return !e.Ambiguous })
	switch {
	case slices.ContainsFunc(ambiguous, finds):
		return ambiguous
	case slices.ContainsFunc(all, finds):
		return slices.DeleteFunc(slices.Clone(all), func(e shortform.Expansion) bool { return !finds(e) })
	}
	return all
}

// mergeExpansions gives each reading an equal share of the confidence, so a concept is
// likely only if most of them mean it.
func (b *batch) mergeExpansions(q question, expansions []shortform.Expansion) (merged ranking) {
	rankingOf := func(e shortform.Expansion) ranking { return b.ranked[q.query(e.Text)] }
	expansions = voters(expansions, func(e shortform.Expansion) bool { return rankingOf(e).confident() })
	var all ranking
	for _, e := range expansions {
		all = append(all, rankingOf(e)...)
	}
	byConfidence := func(a, b rank.Ranked) int { return cmp.Compare(b.Confidence, a.Confidence) }
	slices.SortStableFunc(all, byConfidence)
	for _, r := range all {
		isLikely := r.Confidence >= confidence.Enough
		r.Confidence /= float64(len(expansions))
		i := slices.IndexFunc(merged, func(other rank.Ranked) bool { return other.Code == r.Code && other.System == r.System })
		if i < 0 {
			merged = append(merged, r)
		} else if isLikely { // another reading's poor guess must not tip a half over the line
			merged[i].Confidence += r.Confidence
		}
	}
	slices.SortStableFunc(merged, byConfidence)
	return merged
}
