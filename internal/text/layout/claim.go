package layout

import "github.com/medspan/medspan/internal/text/language"

// A claim follows the blocks after a heading, to see how many are surely its
// own. Assertion takes all of a family history for a relative's, so a heading
// in passing must not claim the rest of a note.
type claim struct {
	// alone is set for a heading that has its line to itself, and is not nested.
	alone bool
	// opensList is set for a nested heading that has its line to itself.
	opensList  bool
	headingEnd int
	// marker and indent are those of the heading's block.
	marker marker
	indent int

	// Each of these is the start of the first block that is not the heading's,
	// by a looser test than the one before, or 0 until there is one.
	itemsEnd      int // not marked or indented under it
	listEnd       int // nor a short line in a list without full stops
	shortLinesEnd int // nor any short line
	runEnd        int // after an empty line
}

// extend takes the next block.
func (c *claim) extend(text string, previous, block Span, above gap) {
	const longestItem = 100 // bytes
	if c.runEnd > 0 || previous.End <= c.headingEnd || isRule(text[previous.Start:previous.End]) && above.breaks > 1 && c.alone {
		return // a heading has at least the block after it
	}
	s := text[block.Start:block.End]
	m := markerOf(s)
	deeper := above.indent > c.indent
	sibling := m.size > 0 && m.sign == c.marker.sign && !deeper
	apart := above.breaks > 1 && (m.size == 0 || sibling)
	under := !apart && (deeper || m.size > 0 && !sibling)
	short := !apart && !sibling && len(s) <= longestItem
	before := lastRune(text[:previous.End])
	// Only a list that has begun may end with a full stop.
	listed := short && !isTerminator(before) && (!isTerminator(lastRune(s)) || previous.Start > c.headingEnd && len(s) <= longestItem/3)
	for _, test := range [...]struct {
		end    *int
		passed bool
	}{{&c.itemsEnd, under}, {&c.listEnd, under || listed}, {&c.shortLinesEnd, under || short}, {&c.runEnd, !apart}} {
		if *test.end == 0 && !test.passed {
			*test.end = block.Start
		}
	}
}

// end returns where the section ends, or 0 if it runs to the next heading.
// structured says whether the text has other headings, and nested whether one
// that has a line to itself came before.
func (c *claim) end(kind string, structured, nested bool) int {
	switch {
	case c.alone && !structured && kind == language.FamilyHistory:
		return c.runEnd
	case c.alone:
		return 0
	case nested && c.opensList:
		return c.shortLinesEnd
	case nested:
		return c.itemsEnd
	case !structured:
		return c.listEnd
	case kind == language.FamilyHistory || kind == language.History || kind == language.Allergies || kind == language.Medication:
		return c.shortLinesEnd
	}
	return 0
}
