package scope

// An item is the words from one comma, "and" or "or" to the next. It is
// described up to its first pause, after which words say little about it.
type item struct {
	words int32
	// clause is set if it has a verb or is the name of a field, and so is no member of a list.
	clause bool
	// affirmed is set if it has a number, a cue, or a word such as "normal".
	affirmed bool
	// negated is set if it has a negation of its own.
	negated bool
	// definite is set if it starts with a word such as "the".
	definite bool
	// closed is set if it and the items after it make a list that ends with "or".
	closed bool
}

// describeItems tells each separator about the item after it.
func (s *sentence) describeItems() {
	// Here closed describes the list after the item, until the item's start is reached.
	var current item
	var outer []item
	for i := len(s.units) - 1; i >= 0; i-- {
		u := &s.units[i]
		switch {
		case u.is(closing):
			outer, current = append(outer, current), item{}
		case u.is(opening):
			outer, current = outer[:len(outer)-1], outer[len(outer)-1]
		case u.is(separator):
			current.closed = u.is(or) || current.closed && current.words > 0 && !current.clause && !current.negated
			current.definite = s.at(i + 1).is(definite)
			u.next, current = current, item{closed: current.closed}
		case u.is(colon):
			current = item{clause: i > 0}
		case u.is(stop | end):
			current = item{}
		case u.is(pause):
			current = item{closed: current.closed, negated: current.negated}
		default:
			current.add(u)
		}
	}
	s.first = current
}

func (it *item) add(u *unit) {
	if u.isContent() {
		it.words++
	}
	it.clause = it.clause || u.is(verb|affirmedSign)
	it.affirmed = it.affirmed || u.is(affirmed|number) || u.flags != 0
	it.negated = it.negated || u.flags.Has(Negated)
}
