package match

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/confidence"
	"github.com/medspan/medspan/internal/text/fold"
)

// A verdict is the linker's, on a text that is a mention.
type verdict struct {
	Verdict
	label string
	// acronym is true if the text is one, and only equals a name.
	acronym bool
	// lineage has the codes above the best concept, once they were needed.
	lineage []string
}

// A question is all that decides a verdict.
type question struct {
	text, language string
	capitals       bool
	names          hash
}

// judge gives candidates their verdicts, and drops those that are no mention.
func (f *Finder) judge(ctx context.Context, candidates []candidate) ([]candidate, error) {
	for i := range candidates {
		c := &candidates[i]
		if f.isEveryday(c) || f.meansOther(c) || f.cutsPhrase(c) || f.describesOther(c) || f.namesOther(c) || f.startsWithItemLabel(c) {
			continue
		}
		q := f.questionOf(c)
		v, known := f.verdicts[q]
		if !known {
			var err error
			q.text = strings.Clone(q.text)
			if v, err = f.answer(ctx, q, c.names); err != nil {
				return nil, err
			}
			remember(f.verdicts, q, v)
		}
		c.verdict = v
	}
	return slices.DeleteFunc(candidates, func(c candidate) bool { return c.verdict == nil }), nil
}

func (f *Finder) questionOf(c *candidate) question {
	q := question{language: f.text.Language.Code}
	for i, r := range c.runs {
		text := f.textOf(r)
		if c.spelled {
			text = f.spelledText(r)
		} else if !c.literal && strings.Contains(text, "(") { // which only a definition can be
			text = f.note.Mention(text, f.source(f.span(r)).Start).Text
		}
		if i > 0 {
			text = q.text + " " + text
		}
		q.text = text
	}
	q.capitals = f.note.InCapitals(f.source(f.span(c.whole)))
	for _, name := range c.names {
		q.names = hash((q.names + hash(name) + 1).key())
	}
	return q
}

// answer returns nil for a text that means none of the names.
func (f *Finder) answer(ctx context.Context, q question, names []int) (*verdict, error) {
	text := fold.Text(q.text, 0)
	names = f.admitted(text, q.capitals, names)
	if len(names) == 0 {
		return nil, nil
	}
	v := &verdict{label: f.Index.Term(f.Index.Senses(names[0], "", 1)[0].Concept).Label, acronym: isAcronym(text) && !strings.Contains(text, " ")}
	var err error
	if v.Verdict, err = f.rank(ctx, text, v.label, names); err != nil {
		return nil, err
	}
	if v.chance() < confidence.Enough && v.isOneOfAlternatives() {
		score := v.Ranked[0].Score
		if v.Verdict, err = f.rank(ctx, f.Index.Spelling(names[0]), v.label, names); err != nil {
			return nil, err
		}
		v.discount(alternativeChance, score)
	}
	if v.chance() < confidence.Enough {
		return nil, nil
	}
	return v, nil
}

// chance is that of the text meaning any of the concepts.
func (v Verdict) chance() (sum float64) {
	for _, r := range v.Ranked {
		if r.System == v.Ranked[0].System && !r.Contradiction {
			sum += r.Confidence
		}
	}
	return min(1, math.Round(1e4*sum)/1e4)
}

// alternativeChance is about how often, in CodiEsp's training set, a concept is right for a text
// that is one of its name's alternatives and fits no other, as "vomiting" is of "Nausea and vomiting".
const alternativeChance = 0.8

// isOneOfAlternatives reports such a text: the name has its key and all its words, and more.
// The linker doubts it, not knowing that no name fits better.
func (v Verdict) isOneOfAlternatives() bool {
	if len(v.Ranked) != 1 {
		return false
	}
	r := v.Ranked[0].Comparison
	return !r.Contradiction && r.Mention.Complete() && r.Name.Alternatives+r.Name.Required > 0
}

func (v Verdict) discount(share, score float64) {
	for i := range v.Ranked {
		v.Ranked[i].Confidence *= share
	}
	for _, links := range [][]medspan.Link{v.Links, v.Candidates} {
		for i := range links {
			links[i].Score, links[i].Confidence = score, math.Round(1e4*share*links[i].Confidence)/1e4
		}
	}
}
