package scope

import (
	"slices"
	"strings"

	"github.com/medspan/medspan/internal/text/flags"
	"github.com/medspan/medspan/internal/text/language"
)

// A Flag is one of the things that a cue can say of a mention.
type Flag = int

// The flags, in the order of [flags.Names].
const (
	Negated Flag = iota
	Uncertain
	Hypothetical
	Historical
	Family
	flagCount
)

// denies is true of the flags that put a finding in question. Their scopes end sooner than the others'.
func denies(f Flag) bool { return f == Negated || f == Uncertain }

// A side is where a cue stands, seen from its mentions. The order is that of [language.CueSides].
type side uint8

const (
	before side = iota
	after
	either
	between
	sign
)

// A reach is how far a cue's scope goes. The order is that of [language.CueReaches].
type reach uint8

const (
	itself reach = iota
	oneWord
	phrase
	list
	clause
)

// A role is what words or signs do to the scopes around them.
type role uint64

const (
	// These are in the order of [language.CueRoles].
	falseCue role = 1 << iota
	filler
	verb
	and
	or
	pause
	end
	shield
	change
	exception
	test
	assay
	deficit
	definite
	affirmed
	affirmedSign
	relative
	informant
	companion
	locative
	present
	patient
	pronoun
	male
	female
	pastTense
	presentTense
	flare
	preventable
	afflicted
	serology
	awaited

	// Punctuation has these.
	comma
	colon
	stop
	opening
	closing
	number
	serial // an "and" or "or" after a comma

	separator = comma | and | or
	// boundary is whatever a phrase does not run across.
	boundary = separator | colon | stop | opening | closing | end | affirmedSign
)

// A meaning is all that the lists say of an entry. With flags, it is a cue.
type meaning struct {
	roles role
	flags flags.Set
	side  side
	reach reach
}

func (m meaning) is(r role) bool { return m.roles&r != 0 }

// isContent reports whether words say something that a cue could be about.
func (m meaning) isContent() bool { return !m.is(boundary | filler | verb | pause) }

func (m *meaning) makeRelative() {
	m.roles |= relative
	m.flags, m.side, m.reach = m.flags|1<<Family, before, clause
}

// add gives an entry the meaning of one more group.
func (m *meaning) add(group string) {
	if group == language.LightVerbs {
		m.roles |= filler | verb
		return
	}
	if i := slices.Index(language.CueRoles, group); i >= 0 {
		m.roles |= 1 << i
		switch role(1 << i) {
		case falseCue:
			*m = meaning{roles: falseCue}
		case exception:
			m.roles |= end
			m.flags, m.side, m.reach = 1<<Negated, before, list
		case assay:
			m.roles |= test
		case deficit:
			m.flags, m.side, m.reach = 1<<Negated, before, phrase
		case awaited:
			m.flags, m.side, m.reach = 1<<Uncertain, after, list
		case relative:
			m.makeRelative()
		}
		return
	}
	words := strings.Split(group, "-")
	m.flags |= 1 << slices.Index(flags.Names[:], words[0])
	m.side = side(max(0, slices.Index(language.CueSides, words[1])))
	m.reach = reach(slices.Index(language.CueReaches, words[len(words)-1]))
}
