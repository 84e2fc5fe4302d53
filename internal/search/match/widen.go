package match

import (
	"context"
	"slices"

	"github.com/medspan/medspan/internal/search/rank"
	"github.com/medspan/medspan/internal/text/confidence"
	"github.com/medspan/medspan/internal/text/fold"
	"github.com/medspan/medspan/internal/text/language"
	"github.com/medspan/medspan/internal/text/meaning"
)

// widen checks each short match of ICD-10 against the word that modifies it. An edition may have
// no rubric that reads "pulmonary hypertension", but that is still not the I10 of "hypertension".
// If the linker knows the longer phrase, that becomes the match. If only other categories have
// all its words, or it contradicts the match's name, there is none.
func (f *Finder) widen(ctx context.Context, matches []candidate) (widened []candidate, err error) {
	for _, c := range matches {
		wider, isSited := f.widerThan(c)
		isTaken := slices.ContainsFunc(matches, func(other candidate) bool { return other.whole.overlaps(wider) && !c.whole.holds(other.whole) })
		if wider == c.whole || isTaken {
			widened = append(widened, c)
			continue
		}
		v, err := f.search(ctx, f.spelledText(wider), c.label)
		if err != nil {
			return nil, err
		}
		coversInOwn := func(r rank.Ranked) bool { return covers(r) && categoryOf(r.Code) == c.category() }
		deniesOwn := func(r rank.Ranked) bool { return r.Contradiction && r.Code == c.Ranked[0].Code }
		switch {
		case len(v.Ranked) > 0 && covers(v.Ranked[0]) && v.Ranked[0].Confidence >= confidence.Enough && !v.sameConcept(c.verdict):
			widened = append(widened, candidate{runs: []run{wider}, whole: wider, verdict: v})
		case slices.ContainsFunc(v.Ranked, deniesOwn):
		case slices.ContainsFunc(v.Ranked, coversInOwn), !isSited && !slices.ContainsFunc(v.Ranked, covers):
			widened = append(widened, c)
		}
	}
	return widened, nil
}

// covers reports whether a concept's name has all that a text says.
func covers(r rank.Ranked) bool { return r.Mention.Required == 0 && !r.Contradiction }

func (v *verdict) category() category { return categoryOf(v.Ranked[0].Code) }

// widerThan adds to a match its letter or its modifier, or the site or the allergen that its code leaves unknown.
func (f *Finder) widerThan(c candidate) (wider run, isSited bool) {
	const longest = 2 // tokens
	if len(c.runs) > 1 || c.whole.length() > longest || c.category() == "" {
		return c.whole, false
	}
	if typed := f.withLetter(c.whole); typed != c.whole {
		return typed, false
	}
	if cause := f.complementOf(c.whole); lacksAllergen(c.Ranked[0].Code) && f.mayBeSite(cause, true) {
		return c.whole.with(cause), false
	}
	if f.isLoneAdjective(c) {
		return c.whole, false
	}
	at := f.modifierOf(c.whole)
	if c.category().isUnsited() {
		for _, site := range []int{at, f.complementOf(c.whole)} {
			if f.mayBeSite(site, site != at) {
				return c.whole.with(site), true
			}
		}
	}
	if at < 0 || !f.isEdge(at) || !f.isEdge(at+1) {
		return c.whole, false
	}
	t := &f.tokens[at]
	if t.alone.length == 0 || t.Minor || f.text.Language.IsCommon(t.Text) || at < c.whole.first && f.isAside(at) {
		return c.whole, false
	}
	return c.whole.with(at), false
}

// complementOf returns the "knee" of "pain in the left knee", or -1.
func (f *Finder) complementOf(r run) int {
	at := f.wordAfter(r, language.Glue)
	for at > r.end && f.tokens[at].Sided {
		at = f.wordAfter(run{at, at + 1}, 0)
	}
	if at == r.end {
		return -1
	}
	return at
}

// mayBeSite reports whether a word may be a part of the body. The list of those is short, so any rare noun or adjective may.
func (f *Finder) mayBeSite(at int, isNoun bool) bool {
	if at < 0 || !f.isEdge(at) || !f.isEdge(at+1) {
		return false
	}
	t, lang := &f.tokens[at], f.text.Language
	isRare := t.Alone.Words[0].Kind == meaning.Plain && !t.Minor && !t.Sided && !t.Descriptive && !lang.IsEveryday(t.Text)
	return t.Site || isRare && (isNoun || meaning.IsModifier(t.Text, lang.Code))
}

// search asks the linker about a text, among all the names that share its words.
func (f *Finder) search(ctx context.Context, text, label string) (v *verdict, err error) {
	q := question{text: fold.Text(text, 0) + "\x00" + label}
	v = f.verdicts[q]
	if v == nil {
		v = &verdict{label: label}
		if v.Verdict, err = f.rank(ctx, fold.Text(text, 0), label, nil); err != nil {
			return nil, err
		}
		remember(f.verdicts, q, v)
	}
	return v, nil
}
