package scope

import "slices"

// markBackward marks the units in the scopes of later cues. A scope stops at
// the cue before it, so no unit is visited more than a few times.
func (s *sentence) markBackward() {
	for i := range s.units {
		u := &s.units[i]
		for f := 0; u.backward && u.reach != oneWord && f < flagCount; f++ {
			if u.flags.Has(f) {
				s.markBefore(i, f)
			}
		}
	}
}

// markBefore marks the subject of the cue at a unit: one item, or a list of them.
func (s *sentence) markBefore(at int, f Flag) {
	cue := &s.units[at]
	last, reach := s.beside(at, -1), cue.reach
	if s.at(last).is(colon) {
		reach = max(reach, list)
	}
	if s.at(last).is(colon | opening | comma | and | locative) {
		last = s.beside(last, -1)
	}
	pauses := denies(f) || cue.flags.Has(Negated) || cue.side == before && !cue.is(relative)
	// A plural after a colon is about a list, even one with no "and": "HIV, HBV, HCV: negativi".
	listed := cue.side == after && cue.reach == list && s.at(at-1).is(colon) && !s.at(last).is(test)
	listed = listed || f == Negated && cue.side == after && s.endsAssay(last)
	for own := true; ; own = false {
		first, whole := s.itemEndingAt(last, f, pauses, own)
		if !own && !whole {
			return
		}
		for i := first; i <= last; i++ {
			// "Biopsy negative" does not deny the biopsy.
			if !s.units[i].is(test) || cue.side != after || f != Negated {
				s.units[i].byLater[f] = cue.cue
			}
		}
		// "Fever, test negative" is no list. "HIV, HBV and HCV negative" is one.
		border := s.at(first - 1)
		listed = listed || border.is(or) || border.is(and) && reach >= list
		endsSought := cue.is(awaited) && s.at(s.beside(first-1, +1)).is(serology|assay) // "fever and serology for HIV pending"
		if !whole || !border.is(separator) || !listed && reach < clause || endsSought {
			return
		}
		last = first - 2
	}
}

// endsAssay reports whether a unit ends the list of what one test sought. A result in the
// singular is then the test's, and so about all the list: "serología de sífilis y VIH negativa".
func (s *sentence) endsAssay(last int) bool {
	for own := true; ; own = false {
		first, whole := s.itemEndingAt(last, Negated, true, own)
		item, border := s.units[first:max(first, last+1)], s.at(first-1)
		if i := slices.IndexFunc(item, func(u unit) bool { return u.is(test) }); i >= 0 {
			return whole && !own && item[i].is(assay)
		}
		if !whole || !border.is(separator) || own && !border.is(and|or) {
			return false
		}
		last = first - 2
	}
}

// itemEndingAt returns the first unit of an item. whole is false if the item is cut
// short by a sign that it belongs to another statement. own is set for the cue's own item.
func (s *sentence) itemEndingAt(last int, f Flag, pauses, own bool) (first int, whole bool) {
	depth := 0
	for i := last; i >= 0; i-- {
		u := &s.units[i]
		switch {
		case u.flags.Has(f):
			return i + 1, false
		case u.is(closing):
			depth++
		case u.is(opening) && depth > 0:
			depth--
		case depth > 0:
		case u.is(affirmedSign), u.is(verb), u.is(affirmed) && !own:
			return i + 1, false
		case u.is(boundary), u.is(pause) && pauses, u.is(locative) && f == Historical:
			return i + 1, true
		}
	}
	return 0, true
}
