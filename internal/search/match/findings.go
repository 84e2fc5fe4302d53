package match

import (
	"slices"

	"github.com/medspan/medspan"
)

// findings are the mentions of a note so far.
type findings struct {
	entities []medspan.Entity
	// doubtful has the code of each entity that counts only if the note names that concept in another way too.
	doubtful map[int]string
	named    map[string]bool
}

func (f *Finder) add(found *findings, c candidate) {
	e := medspan.Entity{
		Span: f.source(f.span(c.whole)), Label: c.label, Score: c.chance(),
		Links: slices.Clone(c.Links), Candidates: slices.Clone(c.Candidates),
	}
	e.Section = medspan.SectionKind(f.text.SectionAt(e.Start))
	if len(c.runs) > 1 {
		e.Fragments = []medspan.Span{f.source(f.span(c.runs[0])), f.source(f.span(c.runs[1]))}
	}
	rest := f.tokens[c.whole.end-1].short.rest
	if c.spelled && rest.End > 0 {
		e.Fragments = []medspan.Span{e.Span, f.source(rest)}
		e.End = e.Fragments[1].End
	}
	if found.named == nil {
		found.doubtful, found.named = map[int]string{}, map[string]bool{}
	}
	if f.isDoubtful(c) {
		found.doubtful[len(found.entities)] = c.Ranked[0].Code
	} else {
		found.named[c.Ranked[0].Code] = true
	}
	found.entities = append(found.entities, e)
}

// isDoubtful is true of an acronym that has two letters or several senses, such as MS, where
// it is only one of a concept's names. A concept with no other name was listed to be found so.
func (f *Finder) isDoubtful(c candidate) bool {
	if !c.acronym || c.spelled || len(f.textOf(c.whole)) > 2 && !f.tokens[c.whole.first].short.ambiguous {
		return false
	}
	sense := f.Index.Senses(c.names[0], "", 1)[0]
	return sense.Size > sense.Count
}

func (found findings) confirmed() []medspan.Entity {
	kept := found.entities[:0]
	for i, e := range found.entities {
		code, isDoubtful := found.doubtful[i]
		if !isDoubtful || found.named[code] {
			kept = append(kept, e)
		}
	}
	return kept
}
