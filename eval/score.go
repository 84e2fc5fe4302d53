package eval

import (
	"iter"
	"maps"
	"slices"

	"github.com/medspan/medspan"
)

type counts struct{ correct, gold, predicted int }

func (c *counts) add(other counts) {
	c.correct += other.correct
	c.gold += other.gold
	c.predicted += other.predicted
}

func (c counts) precision() float64 { return ratio(c.correct, c.predicted) }
func (c counts) recall() float64    { return ratio(c.correct, c.gold) }
func (c counts) f1() float64        { return harmonicMean(c.precision(), c.recall()) }

func (c counts) score(rules Rules) Score {
	return Score{
		Precision: rules.round(c.precision()), Recall: rules.round(c.recall()), F1: rules.round(c.f1()),
		Correct: c.correct, Gold: c.gold, Predicted: c.predicted,
	}
}

func ratio(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

// harmonicMean keeps the official scorers' order of operations, so that the
// last bit, and with it a rounded tie, comes out as theirs does.
func harmonicMean(a, b float64) float64 {
	if a+b == 0 {
		return 0
	}
	return 2 * a * b / (a + b)
}

func (r *Report) pairs() iter.Seq[pair] {
	return func(yield func(pair) bool) {
		for _, doc := range r.scored {
			for _, p := range doc.pairs {
				if !yield(p) {
					return
				}
			}
		}
	}
}

// scoreDocuments scores each document, and their sum.
func (r *Report) scoreDocuments() {
	overlapping := 0
	r.Outcomes = map[Outcome]int{}
	for _, outcome := range r.possibleOutcomes() {
		r.Outcomes[outcome] = 0
	}
	for _, doc := range r.scored {
		for _, p := range doc.pairs {
			r.Outcomes[p.outcome]++
			doc.counts.add(counts{countIf(p.outcome == Correct), countIf(p.gold != nil), countIf(p.predicted != nil)})
			overlapping += countIf(p.overlapping(r.linking()))
		}
	}
	r.sumDocuments()
	r.Overlap = counts{overlapping, r.Gold, r.Predicted}.score(r.Rules)
}

func (r *Report) sumDocuments() {
	var total counts
	for _, doc := range r.scored {
		total.add(doc.counts)
		r.Documents = append(r.Documents, Group{doc.id, doc.counts.score(r.Rules)})
	}
	r.Score = total.score(r.Rules)
}

func countIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (r *Report) possibleOutcomes() []Outcome {
	return slices.DeleteFunc(slices.Clone(outcomes), func(o Outcome) bool {
		return o == WrongCode && !r.linking() ||
			o == WrongText && !r.Rules.comparesText() ||
			o == WrongLabel && !r.Rules.comparesLabel()
	})
}

func (r *Report) scoreLabels() {
	byLabel := r.countBy(labelOf)
	labels := slices.Sorted(maps.Keys(byLabel))
	r.Labels = r.groups(byLabel, labels)

	mean := func(measure func(counts) float64) float64 {
		sum := 0.0
		for _, label := range labels {
			sum += measure(*byLabel[label])
		}
		return sum / float64(max(len(labels), 1))
	}
	precision, recall := mean(counts.precision), mean(counts.recall)
	round := r.Rules.round
	r.Macro = Macro{round(precision), round(recall), round(mean(counts.f1)), round(harmonicMean(precision, recall))}
}

func (r *Report) scoreRanks() {
	hitsAt := []int{0}
	for p := range r.pairs() {
		for p.predicted != nil && len(hitsAt) < max(p.rank, 1+len(p.predicted.Links)-len(bestLinks(p.predicted))) {
			hitsAt = append(hitsAt, 0)
		}
		if (p.outcome == Correct || p.outcome == WrongCode) && p.rank > 0 {
			hitsAt[p.rank-1]++
		}
	}
	hits := 0
	for _, more := range hitsAt {
		hits += more
		r.AccuracyAt = append(r.AccuracyAt, r.Rules.round(ratio(hits, r.Gold)))
	}
	r.Accuracy = r.AccuracyAt[0]
}

// countBy counts each mention in its own group, except that a correct
// prediction follows its gold mention. So no group's precision can pass 1.
func (r *Report) countBy(groupOf func(*medspan.Mention) string) map[string]*counts {
	byName := map[string]*counts{}
	count := func(m *medspan.Mention, c counts) {
		if m == nil {
			return
		}
		name := groupOf(m)
		if byName[name] == nil {
			byName[name] = &counts{}
		}
		byName[name].add(c)
	}
	for p := range r.pairs() {
		if p.outcome == Correct {
			count(p.gold, counts{correct: 1, gold: 1, predicted: 1})
		} else {
			count(p.gold, counts{gold: 1})
			count(p.predicted, counts{predicted: 1})
		}
	}
	return byName
}

// groups returns the scores of the named groups that have mentions.
func (r *Report) groups(byName map[string]*counts, names []string) []Group {
	groups := []Group{}
	for _, name := range names {
		if c := byName[name]; c != nil {
			groups = append(groups, Group{name, c.score(r.Rules)})
		}
	}
	return groups
}
