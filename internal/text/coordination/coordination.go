// Package coordination splits a mention that joins several concepts, such as
// "cáncer de mama y colon", into a text for each.
//
// A coordination is read as words that all its parts share at the start, the
// conjuncts, and words that all share at the end. Only a terminology can tell
// "breast and ovarian cancer" from "fever and abdominal pain", so [Splits] gives
// the possible readings, and the caller takes the first whose parts it knows.
// It should try the whole mention before any: "head and neck cancer" is one concept.
package coordination

import (
	"cmp"
	"slices"
	"strings"

	"github.com/medspan/medspan/internal/text/language"
	"github.com/medspan/medspan/internal/text/offsets"
)

// A Part is one of the concepts that a mention joins.
type Part struct {
	// Text is the part as it would be written alone: "cáncer de colon".
	Text string
	// Fragments are the spans of the mention that it is made of, in bytes and in order.
	Fragments []offsets.Span
}

// A Split is one reading of a mention. It has two parts or more, in the mention's order.
type Split []Part

// MostSplits is the most readings that a mention gets.
const MostSplits = 8

// A longer mention is a sentence, and is not split.
const mostBytes, mostWords = 600, 60

// Splits returns the readings of a mention, likeliest first, or none if it joins
// nothing. The reading in which the parts share no word is always among them,
// unless that leaves a bare prefix. The language may be an unknown one.
func Splits(mention string, lang *language.Language) []Split {
	if len(mention) > mostBytes {
		return nil
	}
	c := conjunctsOf(mention, lang)
	if len(c) < 2 {
		return nil
	}
	var splits []Split
	for _, s := range c.likeliest() {
		splits = append(splits, c.split(mention, s))
	}
	return splits
}

// A sharing says how many words at the start of the first conjunct, and at the
// end of the last, belong to all the parts.
type sharing struct{ before, after, cost int }

func (c conjuncts) likeliest() []sharing {
	var all []sharing
	for before := range len(c[0]) {
		for after := range len(c[len(c)-1]) {
			s := sharing{before: before, after: after}
			if c.allows(s) {
				s.cost = c.cost(s)
				all = append(all, s)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b sharing) int { return cmp.Compare(a.cost, b.cost) })
	plain := slices.IndexFunc(all, func(s sharing) bool { return s.before+s.after == 0 })
	if plain >= MostSplits {
		all[MostSplits-1] = all[plain]
	}
	return all[:min(len(all), MostSplits)]
}

// cut returns the shared words, and what is left of each conjunct.
func (c conjuncts) cut(s sharing) (before []word, own conjuncts, after []word) {
	own = slices.Clone(c)
	last := len(c) - 1
	end := len(c[last]) - s.after
	before, own[0] = c[0][:s.before], c[0][s.before:]
	own[last], after = c[last][:end], c[last][end:]
	return before, own, after
}

func (c conjuncts) split(mention string, s sharing) (parts Split) {
	before, own, after := c.cut(s)
	for _, words := range own {
		if len(before) == 0 && words[0].article {
			words = words[1:]
		}
		parts = append(parts, partOf(mention, slices.Concat(lead(before, words), words, after)))
	}
	return parts
}

// lead returns the shared words that stand before a conjunct, less the connectives
// that it repeats, as the last one does in "de mama, colon y de recto".
func lead(before, own []word) []word {
	for i := len(before) - 1; i >= 0 && before[i].kind == connective; i-- {
		if before[i].folded == own[0].folded {
			return before[:i]
		}
	}
	return before
}

func partOf(mention string, words []word) (p Part) {
	var text strings.Builder
	for i, w := range words {
		follows := i > 0 && w.place-words[i-1].place <= 1
		if follows {
			p.Fragments[len(p.Fragments)-1].End = w.End
		} else {
			p.Fragments = append(p.Fragments, w.Span)
		}
		if i > 0 && w.kind != stem && !words[i-1].elided {
			text.WriteByte(' ')
		}
		text.WriteString(mention[w.Start:w.End])
	}
	p.Text = text.String()
	return p
}
