package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/medspan/medspan"
)

// An Outcome says how a prediction compares with the gold.
type Outcome string

// The outcomes, in the order in which mentions are paired. Each mention has
// one partner at most: where a gold mention is predicted in two pieces, the
// first has the wrong span and the second is a false positive.
const (
	Correct       Outcome = "correct"
	WrongCode     Outcome = "wrong_code"     // in linking: right but for the code
	WrongText     Outcome = "wrong_text"     // under rules that compare it: right offsets and label, other text
	WrongSpan     Outcome = "wrong_span"     // right label, overlapping span
	WrongLabel    Outcome = "wrong_label"    // other label, same or overlapping span
	FalsePositive Outcome = "false_positive" // a prediction with no partner
	FalseNegative Outcome = "false_negative" // a gold mention with no partner
)

var outcomes = []Outcome{Correct, WrongCode, WrongText, WrongSpan, WrongLabel, FalsePositive, FalseNegative}

// A pair is a gold mention and its prediction. One of them may be nil.
type pair struct {
	gold, predicted *medspan.Mention
	outcome         Outcome
	// rank is the place of the first right code among the predicted ones, from
	// 1, or 0 if there is none.
	rank int
}

// first returns the gold mention, or else the prediction.
func (p pair) first() *medspan.Mention { return cmp.Or(p.gold, p.predicted) }

// overlapping reports whether the pair is right when boundaries are forgiven.
func (p pair) overlapping(linking bool) bool {
	if p.outcome == WrongSpan || p.outcome == WrongText {
		return !linking || p.rank == 1
	}
	return p.outcome == Correct
}

// match pairs a document's mentions, and returns the pairs in the text's order.
// It reorders and overwrites the two lists.
func match(gold, predicted []*medspan.Mention, rules Rules, linking bool) []pair {
	m := matching{gold: gold, predicted: predicted, pairs: make([]pair, 0, max(len(gold), len(predicted)))}
	exact := rules.byPlace
	if rules.comparesText() {
		exact = then(exact, byText)
	}
	if linking {
		m.pairEqual(Correct, then(exact, byCode))
		m.pairEqual(WrongCode, exact)
	} else {
		m.pairEqual(Correct, exact)
	}
	m.pairEqual(WrongText, rules.byPlace)
	m.pair(WrongSpan, then(rules.byLabel, bySpan), then(rules.byLabel, byOverlap))
	m.pairEqual(WrongLabel, bySpan)
	m.pair(WrongLabel, bySpan, byOverlap)
	for i, p := range m.pairs {
		if !linking {
			break
		}
		m.pairs[i].rank = rules.rank(p)
		if p.outcome == WrongCode && m.pairs[i].rank == 1 {
			m.pairs[i].outcome = Correct // the gold has several codes or ids
		}
	}

	for _, g := range m.gold {
		m.pairs = append(m.pairs, pair{gold: g, outcome: FalseNegative})
	}
	for _, p := range m.predicted {
		m.pairs = append(m.pairs, pair{predicted: p, outcome: FalsePositive})
	}
	slices.SortFunc(m.pairs, func(a, b pair) int { return bySpan(a.first(), b.first()) })
	return m.pairs
}

// A matching holds the pairs so far and the mentions that have no partner yet.
type matching struct {
	gold, predicted []*medspan.Mention
	pairs           []pair
}

type order func(a, b *medspan.Mention) int

func (m *matching) pairEqual(outcome Outcome, by order) { m.pair(outcome, by, by) }

// pair sorts both sides and walks them in step, as a merge does. Two mentions
// become a pair when neither comes before the other.
func (m *matching) pair(outcome Outcome, sorted, before order) {
	gold, predicted := m.gold, m.predicted
	if len(gold) == 0 || len(predicted) == 0 {
		return
	}
	sorted = then(sorted, byContent)
	slices.SortFunc(gold, sorted)
	slices.SortFunc(predicted, sorted)
	m.gold, m.predicted = gold[:0], predicted[:0]
	for len(gold) > 0 && len(predicted) > 0 {
		switch c := before(gold[0], predicted[0]); {
		case c < 0:
			m.gold, gold = append(m.gold, gold[0]), gold[1:]
		case c > 0:
			m.predicted, predicted = append(m.predicted, predicted[0]), predicted[1:]
		default:
			m.pairs = append(m.pairs, pair{gold: gold[0], predicted: predicted[0], outcome: outcome})
			gold, predicted = gold[1:], predicted[1:]
		}
	}
	m.gold, m.predicted = append(m.gold, gold...), append(m.predicted, predicted...)
}

func then(first, second order) order {
	return func(a, b *medspan.Mention) int {
		if c := first(a, b); c != 0 {
			return c
		}
		return second(a, b)
	}
}

// byPlace is 0 for mentions that the rules take for the same span.
func (r Rules) byPlace(a, b *medspan.Mention) int {
	if c := bySpan(a, b); c != 0 {
		return c
	}
	return r.byLabel(a, b)
}

func (r Rules) byLabel(a, b *medspan.Mention) int {
	if !r.comparesLabel() {
		return 0
	}
	return strings.Compare(a.Label, b.Label)
}

func bySpan(a, b *medspan.Mention) int {
	if c := cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End)); c != 0 {
		return c
	}
	return slices.CompareFunc(a.Fragments, b.Fragments, func(x, y [2]int) int { return slices.Compare(x[:], y[:]) })
}

// byText compares texts as a TSV would hold them.
func byText(a, b *medspan.Mention) int { return strings.Compare(oneLine(a.Text), oneLine(b.Text)) }

func byCode(a, b *medspan.Mention) int { return strings.Compare(wholeCode(a), wholeCode(b)) }

func byFlags(a, b *medspan.Mention) int {
	return slices.Compare(a.Assertion.Flags(), b.Assertion.Flags())
}

// byContent breaks ties, so that the order of a file's rows decides nothing.
func byContent(a, b *medspan.Mention) int {
	return cmp.Or(strings.Compare(a.Label, b.Label), byText(a, b), byCode(a, b), byFlags(a, b))
}

// byOverlap is 0 for mentions that share a character. Otherwise the one that comes
// first is the one that cannot overlap any later mention of the other side either.
func byOverlap(a, b *medspan.Mention) int {
	switch {
	case a.End <= max(a.Start, b.Start):
		return -1
	case b.End <= max(a.Start, b.Start):
		return 1
	}
	return 0
}
