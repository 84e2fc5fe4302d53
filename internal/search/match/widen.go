package match

import (
	"context"
	"slices"

	"github.com/medspan/medspan/internal/search/rank"
	"github.com/medspan/medspan/internal/text/confidence"
	"github.com/medspan/medspan/internal/text/fold"
)

// widen checks each short match of ICD-10 against the word that modifies it. An edition may have
// no rubric that reads "pulmonary hypertension", but that is still not the I10 of "hypertension".
// If the linker knows the longer phrase, that becomes the match. If only other categories have
// all its words, there is none.
func (f *Finder) widen(ctx context.Context, matches []candidate) (widened []candidate, err error) {
	for _, c := range matches {
		wider, ok := f.withModifier(c)
		if !ok || slices.ContainsFunc(matches, func(other candidate) bool { return other.whole.overlaps(wider) && !c.whole.holds(other.whole) }) {
			widened = append(widened, c)
			continue
		}
		v, err := f.search(ctx, f.spelledText(wider), c.label)
		if err != nil {
			return nil, err
		}
		own := categoryOf(c.Ranked[0].Code)
		covers := func(r rank.Ranked) bool { return r.Mention.Required == 0 && !r.Contradiction }
		switch {
		case !slices.ContainsFunc(v.Ranked, covers):
			widened = append(widened, c)
		case covers(v.Ranked[0]) && v.Ranked[0].Confidence >= confidence.Enough:
			widened = append(widened, candidate{runs: []run{wider}, whole: wider, verdict: v})
		case slices.ContainsFunc(v.Ranked, func(r rank.Ranked) bool { return covers(r) && categoryOf(r.Code) == own }):
			widened = append(widened, c)
		}
	}
	return widened, nil
}

// withModifier adds the word before a match in English, and else the word after it.
func (f *Finder) withModifier(c candidate) (wider run, ok bool) {
	const longest = 2 // tokens
	if len(c.runs) > 1 || c.whole.end-c.whole.first > longest || categoryOf(c.Ranked[0].Code) == "" || f.isLoneAdjective(c) {
		return wider, false
	}
	wider, at, between := run{c.whole.first, c.whole.end + 1}, c.whole.end, c.whole.end
	if f.text.Language.Code == "en" {
		wider, at, between = run{c.whole.first - 1, c.whole.end}, c.whole.first-1, c.whole.first
	}
	if !f.isContent(at) || f.gapAt(between) != space || !f.isEdge(wider.first) || !f.isEdge(wider.end) {
		return wider, false
	}
	t := &f.tokens[at]
	return wider, t.alone.length > 0 && !t.Minor && !f.text.Language.IsCommon(t.Text)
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
