package scope

import (
	"strings"
	"unicode"
)

// sexes has the roles that tell whom a pronoun can stand for.
const sexes = male | female

const tenses = pastTense | presentTense

// differInSex reports whether two words cannot be about one person.
func differInSex(a, b role) bool { return a&sexes != 0 && b&sexes != 0 && a&b&sexes == 0 }

// meansPatient reports whether the pronoun at a unit, within a relative's scope, is the patient.
func (s *sentence) meansPatient(sc *scope, i int) bool {
	switch word := s.at(i).roles; {
	case differInSex(sc.sex, word):
		return true // "her father had a stroke and she has asthma"
	case differInSex(sc.patientsSex, word):
		return false // "her father had a stroke and he has asthma"
	}
	// It could be either. But it is the patient who reports, and of whom a note goes on in the present.
	for j, last := i+1, s.beside(i, +1); j <= last; j++ {
		if next := s.at(j); next.is(informant | tenses) {
			return next.is(informant) || next.is(presentTense) && sc.tense == pastTense // "his father had a stroke and he has asthma"
		}
	}
	return false
}

// startsWithPronoun reports whether a sentence may go on about the subject of the one before it.
func (s *sentence) startsWithPronoun(within Span) bool {
	const enough = 8 // bytes, for a pronoun and the space after it
	start := s.text.Source[within.Start:min(within.End, within.Start+enough)]
	tokens := s.cut(start[:max(0, strings.IndexFunc(start, unicode.IsSpace))])
	if len(tokens) == 0 {
		return false
	}
	m, _ := s.lexicon.longest(tokens, 0, true)
	return m.is(pronoun)
}

// resolvePronoun makes a relative of the "She" in "His mother is 80. She has diabetes."
func (s *sentence) resolvePronoun() {
	if len(s.units) > 0 && s.units[0].is(pronoun) && s.units[0].is(s.relativesSex) {
		s.units[0].makeRelative()
	}
}

// sexOfRelativeSubject returns the sex of the relative whom the sentence is about, if that
// is not the patient's. Otherwise a later pronoun could be either, and it returns 0.
func (s *sentence) sexOfRelativeSubject() role {
	first, second := s.at(0), s.at(1)
	switch {
	case first.is(pronoun) && first.flags.Has(Family):
		return first.roles & sexes
	case second.is(relative) && second.flags.Has(Family) && differInSex(first.roles, second.roles):
		return second.roles & sexes
	}
	return 0
}

// isAfflicted reports whether what follows a relative gives them a condition: "his wife, who has dementia".
func (s *sentence) isAfflicted(i int) bool {
	if i++; s.at(i).is(comma) {
		i++
	}
	if s.at(i).is(pause) && !s.at(i).is(afflicted) {
		i++
	} else if s.at(i).is(verb) {
		return false // "the man with his wife has a cough"
	}
	return s.at(i).is(afflicted) && !s.at(s.beside(i, +1)).is(informant) && !s.at(i+1).is(informant)
}

// isBystander reports whether a relative only reports, or only comes along.
func (s *sentence) isBystander(i int) bool {
	if s.isAfflicted(i) {
		return false
	}
	for _, step := range [...]int{-1, +1} {
		wanted := companion
		if step > 0 {
			wanted = informant
		}
		// An informant's verb may be a filler too, and one word may intervene: "mother never noticed".
		for j, last := i+step, s.beside(i, step); j != last+step; j += step {
			if s.at(j).is(wanted) {
				return true
			}
		}
	}
	return false
}
