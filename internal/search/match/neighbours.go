package match

import (
	"github.com/medspan/medspan/internal/text/language"
	"github.com/medspan/medspan/internal/text/meaning"
)

// This file refuses a candidate for the words beside it. An English noun follows its
// modifiers, and in the other languages it comes before them.

func (f *Finder) isEnglish() bool { return f.text.Language.Code == "en" }

// wordBefore returns the word that comes before a run, past any function words of a kind, or -1.
func (f *Finder) wordBefore(r run, past language.Matching) int {
	for at := r.first - 1; at >= 0 && f.gapAt(at+1) <= space; at-- {
		if !f.text.Language.Has(past, f.tokens[at].Text) {
			return f.ifContent(at)
		}
	}
	return -1
}

// wordAfter is the mirror of wordBefore.
func (f *Finder) wordAfter(r run, past language.Matching) int {
	for at := r.end; f.gapAt(at) <= space; at++ {
		if !f.text.Language.Has(past, f.tokens[at].Text) {
			return f.ifContent(at)
		}
	}
	return -1
}

func (s *sentence) ifContent(at int) int {
	if !s.isContent(at) {
		return -1
	}
	return at
}

// withLetter adds to a run the letter of its type, as in "hepatitis C".
func (f *Finder) withLetter(r run) run {
	if f.gapAt(r.end) > space || !f.isEdge(r.end+1) || !f.isContent(r.end) || !f.text.Language.Is(language.Classifier, f.tokens[r.end-1].Text) {
		return r
	}
	if f.isKind(r.end, meaning.Letter) {
		r.end++
	}
	return r
}

// nounOf returns the word that a run would modify, or -1.
func (f *Finder) nounOf(r run, past language.Matching) int {
	if f.isEnglish() {
		return f.wordAfter(r, past)
	}
	return f.wordBefore(r, past)
}

// modifierOf returns the word that would modify a run, or -1.
func (f *Finder) modifierOf(r run) int {
	if f.isEnglish() {
		return f.wordBefore(r, 0)
	}
	return f.wordAfter(r, 0)
}

// cutsPhrase reports whether a candidate has at its edge an adjective whose noun lies outside
// it, as "hyperplasia of the mandibular" has before "processes".
func (f *Finder) cutsPhrase(c *candidate) bool {
	lang, edge := f.text.Language, c.whole.first
	if f.isEnglish() {
		edge = c.whole.end - 1
	}
	if c.whole.length() == 1 || c.spelled || c.literal && (!f.isEnglish() || f.gapAt(edge) != comma) {
		return false
	}
	noun := f.nounOf(c.whole, 0)
	return noun >= 0 && !lang.IsCommon(f.tokens[noun].Text) && meaning.IsModifier(f.tokens[edge].Text, lang.Code)
}

// describesOther reports whether a candidate is an adjective of some thing, as in "hypotonic saline".
// That of a patient is a finding: "a hypotonic infant", "she is anemic".
func (f *Finder) describesOther(c *candidate) bool {
	noun := f.nounOf(c.whole, 0)
	if noun < 0 || !f.isLoneAdjective(*c) {
		return false
	}
	return !f.tokens[noun].Minor && !f.text.Language.IsCommon(f.tokens[noun].Text) && !f.all.Has(language.Person, f.tokens[noun].Text)
}

func (s *sentence) isLoneAdjective(c candidate) bool {
	return !c.literal && !c.spelled && c.whole.length() == 1 && meaning.IsAdjective(s.tokens[c.whole.first].Text)
}

// namesOther reports whether a candidate is part of the name of something else, such as a stroke unit or an ST depression.
func (f *Finder) namesOther(c *candidate) bool {
	lang, noun := f.text.Language, f.nounOf(f.withLetter(c.whole), language.Of)
	isTied := f.isEnglish() || noun+1 < c.whole.first
	if noun >= 0 && isTied && lang.Has(language.Frame, f.tokens[noun].Text) {
		return true
	}
	before, after := f.wordBefore(c.whole, language.Glue), f.wordAfter(c.whole, language.Glue)
	if after >= 0 && f.tokens[after].Minor { // depresión leve del ST
		after = f.wordAfter(run{after, after + 1}, language.Glue)
	}
	isDecoy := func(word, beside int) bool {
		return beside >= 0 && lang.IsDecoy(f.tokens[word].Text, f.tokens[beside].Text)
	}
	for at := c.whole.first; at < c.whole.end; at++ {
		if isDecoy(at, before) || isDecoy(at, after) {
			return true
		}
	}
	return false
}
