package coordination

import "slices"

// What counts against a reading.
const (
	lengthCost   = 4  // for each word by which the first and last conjuncts differ
	shapeCost    = 9  // conjuncts that start or end with different kinds of word
	cutCost      = 3  // sharing words at a place that no connective or classifier marks
	bothEndsCost = 2  // sharing words at both ends
	repeatedCost = 12 // a shared word that a conjunct has too
	headlessCost = 12 // a part that starts with a preposition
)

// allows reports whether a reading leaves every part whole.
func (c conjuncts) allows(s sharing) bool {
	before, own, after := c.cut(s)
	isStem := func(w word) bool { return w.kind == stem }
	if slices.ContainsFunc(c[len(c)-1], isStem) && (len(after) == 0 || !isStem(after[0])) {
		return false
	}
	lacksConnective := func(words []word) bool { return !isConnective(words[0]) }
	// "cáncer | de mama y colon" would give "cáncer colon".
	if len(before) > 0 && isConnective(own[0][0]) && slices.ContainsFunc(own, lacksConnective) {
		return false
	}
	return !slices.ContainsFunc(own, func(words []word) bool { return words[len(words)-1].kind == connective })
}

// cost is lowest for the reading whose conjuncts are most alike.
func (c conjuncts) cost(s sharing) (cost int) {
	before, own, after := c.cut(s)
	first, last := own[0], own[len(own)-1]
	difference := contentWords(first) - contentWords(last)
	cost = lengthCost * max(difference, -difference)
	if first[0].kind != last[0].kind {
		cost += shapeCost
	}
	if first[len(first)-1].kind != last[len(last)-1].kind {
		cost += shapeCost
	}
	if len(before) > 0 && before[len(before)-1].kind != connective && first[0].kind == content {
		cost += cutCost
	}
	if len(after) > 0 && after[0].kind == content {
		cost += cutCost
	}
	if len(before) > 0 && len(after) > 0 {
		cost += bothEndsCost
	}
	// "cáncer de mama y cáncer de colon" shares nothing.
	if repeats(before, last) || repeats(after, first) {
		cost += repeatedCost
	}
	if len(before) == 0 && isConnective(last[0]) && !last[0].article && !isConnective(first[0]) {
		cost += headlessCost
	}
	// In "cáncer de mama y colon" a preposition is likelier shared than in one conjunct alone.
	if slices.ContainsFunc(first, isConnective) != slices.ContainsFunc(last, isConnective) {
		cost++
	}
	return cost
}

func isConnective(w word) bool { return w.kind == connective }

func contentWords(words []word) (count int) {
	for _, w := range words {
		if w.kind != connective {
			count++
		}
	}
	return count
}

func repeats(shared, own []word) bool {
	return slices.ContainsFunc(shared, func(w word) bool {
		return w.kind == content && slices.ContainsFunc(own, func(other word) bool { return other.folded == w.folded })
	})
}
