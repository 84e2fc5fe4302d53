package scope

import (
	"cmp"
	"slices"

	"github.com/medspan/medspan/internal/text/flags"
)

// A Verdict is what the cues say of one mention.
type Verdict struct {
	Flags flags.Set
	// Cues are in order. A section's cue is its heading.
	Cues []Span
}

func (v *Verdict) set(f Flag, cue Span) {
	v.Flags |= 1 << f
	if cue.End > cue.Start && !slices.Contains(v.Cues, cue) {
		v.Cues = append(v.Cues, cue)
	}
}

func (s *sentence) verdictOf(m mention) Verdict {
	var v Verdict
	for f := 0; f < flagCount && m.first < m.end; f++ {
		if first := &s.units[m.first]; f == Uncertain && first.byLater[Negated] != 0 && first.byLater[Uncertain] == 0 {
			continue // "suspected embolism was ruled out"
		}
		if f == Negated && s.precedesFlare(m) {
			continue
		}
		if cue := cmp.Or(s.ownCue(m, f), s.wordCue(m, f), s.scopeCue(m, f)); cue != 0 {
			v.set(f, s.cues[cue-1])
		}
	}
	if f, holds := s.section.flag(); holds && !v.Flags.Has(f) && (f != Historical || !s.at(m.first).current) {
		v.set(f, s.section.heading)
	}
	slices.SortFunc(v.Cues, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	return v
}

// precedesFlare reports whether a mention is the disease of "no gout flares", and does not hold the flare itself.
func (s *sentence) precedesFlare(m mention) bool {
	last := s.at(m.end - 1)
	return s.ownCue(m, Negated) == 0 && (s.at(m.end).is(flare) || last.is(flare) && (m.inView.End < last.End || m.inView.Start > last.Start))
}

// ownCue returns the cue with which a mention starts, as "no fever" does, or that holds it, as "afebrile" does.
func (s *sentence) ownCue(m mention, f Flag) cueNumber {
	u := &s.units[m.first]
	if last := &s.units[m.end-1]; u.is(test) && last.backward && last.flags.Has(f) {
		return last.cue // "cultures negative"
	}
	if !u.flags.Has(f) {
		return 0
	}
	within := m.end == m.first+1
	if within && (u.reach == itself || m.inView.Start > u.Start) || !within && u.forward && u.reach > oneWord && !u.is(deficit) {
		return u.cue
	}
	return 0
}

// wordCue returns a cue such as "non", if its one word is all of the mention:
// "non-tender" is negated, and "non-small cell carcinoma" is not.
func (s *sentence) wordCue(m mention, f Flag) cueNumber {
	isCue := func(u *unit) bool { return u.reach == oneWord && u.flags.Has(f) }
	last := m.end - 1
	if at := s.beside(last, -1); isCue(s.at(at)) && s.at(at).forward && m.first >= at {
		return s.units[at].cue
	}
	if u := s.at(m.end); isCue(u) && u.backward {
		return u.cue
	}
	if f == Hypothetical && s.at(m.first).is(preventable) {
		if u := s.at(s.endOfPreventable(m)); isCue(u) && u.backward {
			return u.cue
		}
	}
	if u := s.at(last); isCue(u) && u.backward && m.first < last {
		return u.cue
	}
	return 0
}

// endOfPreventable returns the unit after a list such as "influenza, tetanus and measles" that goes on from the mention.
func (s *sentence) endOfPreventable(m mention) (end int) {
	const longest = 24 // units
	for i := m.first; i < m.first+longest && s.at(i).is(preventable|separator); i++ {
		if s.at(i).is(preventable) {
			end = i + 1
		}
	}
	return end
}

// scopeCue returns the cue in whose scope a mention starts, or else a later one in whose scope it ends.
func (s *sentence) scopeCue(m mention, f Flag) cueNumber {
	first, last := &s.units[m.first], &s.units[m.end-1]
	return cmp.Or(first.byEarlier[f], first.byLater[f], last.byLater[f])
}
