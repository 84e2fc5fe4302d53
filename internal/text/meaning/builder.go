package meaning

import "slices"

// A builder makes a phrase of a reader's tokens, from left to right.
type builder struct {
	*Reader
	Phrase
	// These hold for the next word.
	denyNext, joinNext, afterUnspecified bool
	// These hold to the end of the clause.
	clause      int
	clauseStart int // in Words
	// afterWith is the place of the word after "with", which is never optional as an aspect.
	afterWith                int
	without, whether, vaguer bool
	// inAlternative holds from "and" to the next word such as "with".
	inAlternative bool
	// caused holds to the end of the text.
	caused bool
}

// read takes in the word or the listed phrase at a token, and returns its number of tokens.
// r is its rule, or nil.
func (b *builder) read(at int, r *rule) int {
	t := b.tokens[at]
	if t.clause != b.clause {
		b.clause, b.clauseStart = t.clause, len(b.Words)
		b.without, b.whether, b.vaguer, b.denyNext, b.afterUnspecified, b.inAlternative = false, false, false, false, false, false
	}
	if r == nil || len(r.words) == 1 {
		kind, stem, length := b.markAt(at, r != nil)
		if length > 0 {
			b.add(t, Word{Stem: stem, Kind: kind}, 0)
			return length
		}
	}
	switch {
	case r == nil:
		e := b.entries[at]
		b.add(t, Word{Stem: e.meant, sides: e.sides}, e.traits)
		return 1
	case len(r.means) > 0:
		for _, stem := range r.means {
			w := Word{Stem: stem, sides: b.sidesOf(stem)}
			if scriptOf(rune(stem[0])) == digits {
				w.Kind = Number
			}
			b.add(t, w, b.traits[stem])
		}
	default:
		b.apply(r.group)
	}
	return len(r.words)
}

// apply notes what a function word says of those around it.
func (b *builder) apply(group string) {
	b.inAlternative = b.inAlternative && group == "connectives"
	switch group {
	case "unspecified":
		b.Unspecified, b.afterUnspecified, b.joinNext = true, true, false
		b.vaguer = b.clause > 0 && len(b.Words) == b.clauseStart
		for i := len(b.Words) - 1; i >= max(1, b.clauseStart) && i != b.afterWith && b.traits[b.Words[i].Stem]&aspect != 0; i-- {
			b.Words[i].Role = Optional
		}
	case "other":
		b.Residual = true
	case "not":
		b.denyNext = true
	case "without":
		b.without = true
	case "with":
		b.without, b.vaguer, b.afterUnspecified, b.afterWith = false, false, false, len(b.Words)
	case "whether":
		b.whether = true
	case "and":
		b.joinNext = true
	case "causes":
		b.caused, b.vaguer = len(b.Words) > 0, false
	}
}

func (b *builder) add(t token, w Word, traits trait) {
	w.Text, w.Weight, w.traits = t.text, 1, traits
	w.goesOn, b.inAlternative = b.inAlternative, b.inAlternative || b.joinNext
	w.Negated, w.joined, w.caused = b.denyNext || b.without, b.joinNext, b.caused
	isAspect := traits&aspect != 0 && len(b.Words) > 0 && len(b.Words) != b.afterWith
	switch {
	case isAspect && (b.afterUnspecified || b.without):
		w.Role, b.Unspecified = Optional, true
	case t.bracketed || b.whether:
		w.Role = Optional
	case b.without && len(b.Words) > 0 && !b.Words[0].Negated, b.vaguer, w.Kind == Measurement, traits&minor != 0 && !w.Negated:
		w.Role = Minor
	}
	b.Words = append(b.Words, w)
	b.denyNext, b.joinNext, b.afterUnspecified = false, false, b.afterUnspecified && isAspect
}

// finish makes sure that some word is required: all of "(fever)" is, and of "disease".
func (b *builder) finish() Phrase {
	b.excuseImplied()
	b.requireHead()
	for _, role := range []Role{Minor, Optional} {
		if slices.ContainsFunc(b.Words, func(w Word) bool { return w.Role == Required }) {
			break
		}
		for i := range b.Words {
			if b.Words[i].Role == role {
				b.Words[i].Role = Required
			}
		}
	}
	return b.Phrase
}

// excuseImplied makes optional what goes without saying, as "abnormal" does in "abnormal weight loss".
func (b *builder) excuseImplied() {
	for i, w := range b.Words {
		by := b.impliedBy[w.Stem]
		implies := func(other Word) bool {
			return !other.Negated && !other.joined && other.Role != Optional && slices.Contains(by, other.Stem)
		}
		if len(by) > 0 && !w.joined && slices.ContainsFunc(b.Words, implies) {
			b.Words[i].Role = Optional
		}
	}
}

// requireHead keeps "liver disease" apart from "liver", while "Crohn's disease" is "Crohn's".
func (b *builder) requireHead() {
	if !b.IsSite() {
		return
	}
	for i, w := range b.Words {
		if w.Role == Minor && w.traits&related != 0 && !w.Negated {
			b.Words[i].Role = Required
		}
	}
}
