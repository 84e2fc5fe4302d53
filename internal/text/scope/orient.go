package scope

import "slices"

// orientCues decides which way each cue looks, and drops those that are none here.
func (s *sentence) orientCues() {
	signsLead := s.signsLead()
	allWell := false // an exception to "normal" or "no findings" is a finding
	for i := range s.units {
		u := &s.units[i]
		allWell = allWell || u.is(affirmed) || u.flags.Has(Negated) && !u.is(exception)
		if u.flags == 0 {
			continue
		}
		source := s.view.Source(u.Span)
		if source.Start < s.section.lastHeading.End {
			u.flags &^= 1 << Historical // the section's kind says whether this "history" is the past
		}
		if u.is(relative) && s.isBystander(i) || u.is(exception) && (allWell || !s.followsMention(i)) || u.is(awaited) && !s.followsSerology(i) {
			u.flags = 0
		}
		if u.flags == 0 {
			continue
		}
		if u.flags.Has(Hypothetical) && u.reach == clause && s.followsDose(i) {
			u.reach = phrase
		}
		s.cues = append(s.cues, source)
		u.cue = cueNumber(len(s.cues))
		switch {
		case u.reach == itself:
		case u.side == sign:
			u.forward, u.backward = signsLead, !signsLead
		default:
			u.forward, u.backward = s.direction(i)
		}
		if u.backward && s.at(i-1).is(colon) {
			u.reach = max(u.reach, phrase) // the value of a field is about all its name
		}
	}
}

// signsLead tells "(-) fever (+) cough" from "fever (-) cough (+)", by the first sign.
func (s *sentence) signsLead() bool {
	for i := range s.units {
		if u := &s.units[i]; u.side == sign || u.is(affirmedSign) {
			return s.at(s.beside(i, -1)).is(boundary|verb) && !s.at(s.beside(i, +1)).is(boundary)
		}
	}
	return false
}

// followsMention reports whether a mention ends shortly before a unit, as in "any cancer in the last year, except".
func (s *sentence) followsMention(i int) bool {
	const farthest = 12 // units
	return slices.ContainsFunc(s.units[max(0, i-farthest):i], func(u unit) bool { return u.endsMention })
}

// followsDose reports whether a cue is in one entry of a list of drugs: "1 g if pain, aspirin 100 mg".
func (s *sentence) followsDose(i int) bool {
	return slices.ContainsFunc(s.units[max(0, i-3):i], func(u unit) bool { return u.is(number) })
}

// followsSerology reports whether a word such as "pending" is about a test for the diseases before it.
func (s *sentence) followsSerology(i int) bool {
	const farthest = 24 // units
	if s.at(i - 1).is(separator) {
		return false
	}
	for j := i - 1; j >= i-farthest; j-- {
		switch u := s.at(j); {
		case u.is(serology | assay):
			return true
		case u.is(stop|end) || u.is(verb) && !u.is(filler):
			return false
		}
	}
	return false
}

// direction turns a cue round if it has nothing on its usual side, as in "fever: none".
func (s *sentence) direction(i int) (forward, backward bool) {
	u, previous, nextAt := &s.units[i], s.at(s.beside(i, -1)), s.beside(i, +1)
	next := s.at(nextAt)
	// "Pneumonia, resolved." Without its accent, the Italian "è" reads as "and".
	isPredicate := next.is(stop) && (previous.is(comma) || previous.is(and) && u.side == either)
	switch {
	case u.side == between:
		return true, true
	case u.is(awaited):
		return false, true
	case u.side == after:
		turned := previous.is(separator|stop|end|pause|verb) && next.isContent() && u.reach != oneWord
		return turned, !turned
	case u.is(relative) && previous.is(locative):
		opensSentence := s.at(s.beside(s.beside(i, -1), -1)).is(stop) // "In her mother, diabetes was found"
		return !next.is(boundary) || opensSentence && next.is(comma|colon), true
	case u.is(relative) && s.isAfflicted(i):
		return true, false
	case u.side == either && next.is(stop) && (isPredicate || previous.isContent()):
		return false, true // it has its subject, and so heads no list on the lines below
	case previous.is(colon) && u.flags.Has(Negated) && s.endsValue(nextAt):
		return false, true
	case previous.is(separator|stop|end) && !isPredicate:
		return true, false
	case next.is(boundary&^(colon|opening|and|or)) || next.is(and|or) && !u.is(relative):
		// It may yet have an object, after an aside or on the lines below.
		waits := !previous.is(colon) && (nextAt == len(s.units) && i == nextAt-1 || next.is(comma) && s.at(i+1).is(verb))
		return waits, true
	case u.side == either && (previous.isContent() || next.is(pause)) && s.startsAdjunct(nextAt):
		return false, true
	}
	return true, false
}

// endsValue reports whether a unit ends a table's cell, or begins the next of a line's fields: "Fever: no Cough: yes".
func (s *sentence) endsValue(i int) bool {
	const longestName = 3
	if u := s.at(i); u.is(colon) {
		return s.view.Text[u.Start] == '|'
	}
	for j := i + 1; j <= i+longestName && !s.at(j-1).is(boundary); j++ {
		if s.at(j).is(colon) {
			return j == i+1 || s.at(j+1).is(affirmed|affirmedSign) && s.at(j+2).is(boundary|filler)
		}
	}
	return false
}

// startsAdjunct reports whether what follows a cue is not its object: "ruled out by CT".
func (s *sentence) startsAdjunct(i int) bool {
	u := s.at(i)
	return u.is(pause|verb|opening|locative) || !u.is(boundary) && s.text.Language.IsConnective(s.view.Text[u.Start:u.End])
}
