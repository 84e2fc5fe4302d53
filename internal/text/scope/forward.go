package scope

// A scope is the stretch after a cue, while it is open. The zero scope is closed.
type scope struct {
	cue   cueNumber
	reach reach
	// words counts those that it has taken in the present item.
	words int
	// limit is the unit at which it must end, or 0.
	limit int
	// pausedBy has the roles of a word such as "after", from there to the end of the item.
	pausedBy role
	// aside is set in the item between a cue and its object: "denies, for now, fever".
	aside bool
	// leads is set if the cue heads its statement, and does not just qualify a noun.
	leads bool
	// definite is set if its object starts with a word such as "the".
	definite bool
	// isRelative is set for a cue such as "mother", which can be a verb's subject.
	isRelative bool
	// sex is the relative's, and patientsSex that of the "his" or "her" before the cue.
	sex, patientsSex role
	// tense is that of the first verb in the scope that shows one.
	tense role
	// isResult is set for a cue such as "negative", which does not deny a test.
	isResult bool
}

// scopes has one for each flag.
type scopes [flagCount]scope

// markForward marks the units in the scopes of earlier cues, and returns the scopes left open.
func (s *sentence) markForward(open scopes) scopes {
	var outer []scopes // a cue in brackets ends with them
	current := false
	for i := range s.units {
		u := &s.units[i]
		if u.is(opening) {
			outer = append(outer, open)
		}
		if u.is(closing) {
			open, outer = outer[len(outer)-1], outer[:len(outer)-1]
		}
		current = current || u.is(present)
		u.current = current
		for f := range flagCount {
			if open[f].cue != 0 {
				s.advance(&open[f], f, i)
			}
		}
		if u.forward {
			s.openScopes(&open, i)
		}
	}
	return open
}

// advance takes a unit into a scope, or closes the scope.
func (s *sentence) advance(sc *scope, f Flag, i int) {
	u := &s.units[i]
	if s.endsBefore(sc, f, i) {
		*sc = scope{}
		return
	}
	if u.is(separator) {
		sc.startItem(u)
	}
	if sc.tense == 0 {
		sc.tense = u.roles & tenses
	}
	if sc.pausedBy == 0 && !sc.aside && (!sc.isResult || !u.is(test)) {
		u.byEarlier[f] = sc.cue
	}
	sc.pausedBy |= sc.pauseAfter(u, f)
	switch {
	case u.is(definite) && sc.words == 0:
		sc.definite = true
	case f == Negated && sc.reach == phrase && s.startsObject(i):
		sc.pausedBy |= change
	case u.is(shield) && (denies(f) || u.byEarlier[Negated] != 0):
		*sc = scope{}
	case u.is(colon):
		sc.words, sc.reach = 0, max(sc.reach, list)
	case u.isContent() && !u.is(locative):
		sc.words++
	}
}

// startsObject reports whether a unit starts what a verb acts on. "Does not check his diabetes" negates the verb alone.
func (s *sentence) startsObject(i int) bool {
	return s.at(i).is(definite) && s.at(i-1).isContent() && !s.at(i+1).is(filler|patient)
}

func (sc *scope) startItem(separator *unit) {
	sc.aside = sc.words == 0 && separator.is(comma) && separator.next.words == 0 && !sc.isRelative
	sc.words = 0
	// In "no pain after food or drink", the "or" is the pause's own.
	isPausesOwn := separator.is(or) && !separator.is(serial) && separator.flags == 0 && sc.pausedBy&change == 0 && sc.reach < list
	if !isPausesOwn {
		sc.pausedBy = 0
	}
}

// pauseAfter returns the roles by which a unit suspends a scope, if it does.
func (sc *scope) pauseAfter(u *unit, f Flag) role {
	const farthest = 4 // words between a cue and the start of its mention
	switch {
	case sc.reach == clause || f == Historical || f == Family || sc.pausedBy&pause != 0:
		return 0
	case sc.words > 0 && u.is(pause):
		return pause
	case denies(f) && (u.is(change) || sc.reach == phrase && sc.words >= farthest):
		return change
	case sc.words > 0:
		return u.roles & locative
	}
	return 0
}

func (s *sentence) endsBefore(sc *scope, f Flag, i int) bool {
	u := &s.units[i]
	switch {
	case u.is(stop), i == sc.limit && i > 0, f == Historical && u.is(present), f == Family && u.is(patient):
		return true
	case f == Family && u.is(pronoun) && s.meansPatient(sc, i):
		return true
	case f == Family && sc.reach == clause:
		// In "family history of gout, who developed a rash", the verb is the patient's.
		return !sc.isRelative && sc.words > 0 && u.is(verb) && !u.is(filler)
	case sc.reach == clause:
		return u.is(end)
	case u.is(end | affirmedSign):
		return true
	case u.is(separator):
		return !sc.crosses(f, u)
	case u.is(colon):
		opensList := sc.reach == list && i == len(s.units)-1
		return sc.words > 0 && denies(f) && !opensList
	}
	return u.is(verb) && sc.words > 0
}

// crosses reports whether a scope goes on into the item after a separator.
func (sc *scope) crosses(f Flag, separator *unit) bool {
	const longestBareItem = 3 // words
	next := separator.next
	switch {
	case next.closed, !next.clause && separator.is(comma) && (sc.aside || sc.words == 0 && !next.affirmed && sc.leads):
		return true
	case next.clause || next.words == 0 || denies(f) && next.affirmed:
		return false
	case sc.reach == list:
		return sc.pausedBy&pause == 0 || f == Negated
	case next.definite && !sc.definite:
		return false // "no fever and the cough improves"
	}
	// "No fever, cough" is a list, and "diabetes without complications, asthma" is not.
	return f == Negated && sc.leads && sc.pausedBy&pause == 0 && max(sc.words, int(next.words)) <= longestBareItem
}

// openScopes starts the scopes of the cue at a unit.
func (s *sentence) openScopes(open *scopes, i int) {
	u := &s.units[i]
	if u.reach == oneWord {
		return // the mention must end with that word, which is for wordCue to see
	}
	for f := range flagCount {
		if !u.flags.Has(f) || u.is(or) && open[f].cue != 0 {
			continue
		}
		if f == Uncertain && u.byEarlier[Negated] != 0 && !u.flags.Has(Negated) {
			u.flags &^= 1 << Uncertain // "no signs suggestive of" leaves no doubt
			continue
		}
		open[f] = scope{
			cue: u.cue, reach: u.reach, leads: s.leads(i), isResult: f == Negated && u.side == after,
			isRelative: u.is(relative), sex: u.roles & sexes, patientsSex: s.at(i-1).roles & sexes,
		}
		if !s.at(u.mentionEnd).is(or) {
			open[f].limit = u.mentionEnd // "migraine without aura" says nothing of what follows
		}
	}
}

// leads reports whether a cue starts its statement, as a sign does, or goes with a verb.
func (s *sentence) leads(i int) bool {
	return s.units[i].side == sign || s.at(s.beside(i, -1)).is(stop|colon|opening|verb) || s.at(i-1).is(verb) || s.at(i+1).is(verb) || s.at(i+2).is(verb) && s.at(i+1).is(filler)
}
