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
