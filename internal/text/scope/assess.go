// Package scope finds the cues of a text, and the mentions that lie in their scopes.
//
// It follows ConText (Harkema and others, 2009): a cue has a flag, a direction and a
// scope, some words end a scope, and a longer entry hides a false cue. Beyond that,
// it cuts a sentence into the items of its lists, and asks of each whether it goes
// on with the list or starts a new statement. All words come from the language
// data, whose en/cues.txt explains the groups.
//
// A sentence passes through tokens.go, lexicon.go, orient.go and items.go. Then
// forward.go and backward.go mark the scopes, and verdict.go reads each mention's.
package scope

import (
	"cmp"
	"slices"
	"strings"

	"github.com/medspan/medspan/internal/text/layout"
	"github.com/medspan/medspan/internal/text/offsets"
	"github.com/medspan/medspan/internal/text/reading"
)

// A Span is a range of bytes.
type Span = offsets.Span

// A mention is a span to assess.
type mention struct {
	Span
	inView Span
	// first and end are its units.
	first, end int
}

// An openList is a line such as "Denies:", whose scopes go on into the items under it.
type openList struct {
	layout.List
	scopes scopes
}

// An assessor walks through a text's blocks.
type assessor struct {
	sentence
	spans []Span
	// waiting has the indexes of the spans still to assess, in the order of their starts.
	waiting []int
	found   func(span int, v Verdict)
	// mentions are those of the sentence.
	mentions []mention
	lists    []openList
}

// Assess gives found the verdict on each span that lies in a sentence. known is the number of
// bytes around them that the lists know, which tells whether the lists are of the right language.
func (l *Lexicon) Assess(text *reading.Text, spans []Span, found func(span int, v Verdict)) (known int) {
	a := assessor{sentence: sentence{text: text, lexicon: l}, spans: spans, waiting: make([]int, len(spans)), found: found}
	a.section = section{ahead: text.Sections, headings: map[string]Span{}}
	for i := range spans {
		a.waiting[i] = i
	}
	slices.SortFunc(a.waiting, func(i, j int) int { return cmp.Compare(spans[i].Start, spans[j].Start) })
	for i := 0; i < len(text.Blocks) && len(a.waiting) > 0; i++ {
		a.readBlock(text.Blocks[i])
	}
	return a.known
}

// waitsBefore reports whether a span that starts before an offset is still to assess.
func (a *assessor) waitsBefore(offset int) bool {
	return len(a.waiting) > 0 && a.spans[a.waiting[0]].Start < offset
}

func (a *assessor) readBlock(block Span) {
	inherited, setOff := a.inherit(block)
	start := block.Start + layout.NumberingSize(a.text.Source[block.Start:block.End])
	var pending Span // a sentence waits for the next, which may answer it
	for next := range a.text.Sentences(Span{Start: start, End: block.End}) {
		if pending.End > 0 && a.isAnswer(pending, next) {
			pending.End = next.End
			continue
		}
		if pending.End > 0 && (a.matters(pending) || a.startsWithPronoun(next)) {
			a.readSentence(pending, inherited, setOff)
		} else {
			a.relativesSex = 0
		}
		pending = next
	}
	if pending.End == 0 {
		return
	}
	mayOpenList := a.text.Source[block.End-1] != '.'
	if a.matters(pending) || mayOpenList {
		open := a.readSentence(pending, inherited, setOff)
		if mayOpenList {
			a.openList(block, open, inherited)
		}
	}
}

// matters moves to a sentence's section, and reports whether it has a mention or may end what that section says.
func (a *assessor) matters(within Span) bool {
	a.section.moveTo(within.Start)
	_, flags := a.section.flag()
	return flags || a.waitsBefore(within.End)
}

// isAnswer reports whether two sentences are like "Fever? No."
func (a *assessor) isAnswer(question, next Span) bool {
	const longestAnswer = 16 // bytes, as in "Yes [ ] No [x]"
	return next.End-next.Start <= longestAnswer && strings.HasSuffix(a.text.Source[:question.End], "?")
}

// partSize is the length in bytes after which an endless sentence is cut. A unit takes
// some two hundred bytes, and may stand for one.
const partSize = 32 << 10

// readSentence returns the scopes left open.
func (a *assessor) readSentence(within Span, open scopes, setOff bool) scopes {
	for within.End-within.Start > 2*partSize {
		part := Span{Start: within.Start, End: a.partEnd(within.Start)}
		open, within.Start, setOff = a.readPart(part, open, setOff), part.End, true
		for f := range open {
			open[f].limit = 0 // it counted that part's units
		}
	}
	return a.readPart(within, open, setOff)
}

// partEnd cuts before a comma if it can, since a scope crosses one only for the item after it.
func (a *assessor) partEnd(start int) int {
	ahead := Span{Start: start + partSize, End: start + 2*partSize}
	comma := strings.Index(a.text.Source[ahead.Start:ahead.End], ", ")
	if comma >= 0 {
		return ahead.Start + comma
	}
	return a.text.CutWithin(ahead)
}

// readPart assesses the mentions that start before a part's end.
func (a *assessor) readPart(within Span, inherited scopes, setOff bool) scopes {
	indexes := a.waiting
	a.mentions = a.mentions[:0]
	for ; a.waitsBefore(within.End); a.waiting = a.waiting[1:] {
		a.mentions = append(a.mentions, mention{Span: a.spans[a.waiting[0]]})
	}

	a.read(within, a.mentions)
	for f := range flagCount {
		// "Reports cough" is not one of the things denied.
		if a.first.clause && inherited[f].cue != 0 && (denies(f) || !setOff) {
			inherited[f] = scope{}
			if !setOff && len(a.lists) > 0 {
				a.lists[len(a.lists)-1].scopes[f] = scope{}
			}
		}
	}
	open := a.markForward(inherited)
	a.markBackward()
	for i, m := range a.mentions {
		a.found(indexes[i], a.verdictOf(m))
	}
	return open
}

// inherit closes the lists that a block is no item of, and returns the scopes of the innermost that it is.
func (a *assessor) inherit(block Span) (inherited scopes, setOff bool) {
	a.section.moveTo(block.Start)
	if a.section.kind != "" && a.section.heading.Start == block.Start {
		a.lists = nil
	}
	for ; len(a.lists) > 0; a.lists = a.lists[:len(a.lists)-1] {
		list := &a.lists[len(a.lists)-1]
		taken, setOff := list.Takes(block)
		if taken {
			return list.scopes, setOff
		}
	}
	return scopes{}, false
}

// openList starts a list under a block that ends in a colon, or in a cue that still waits for its object.
func (a *assessor) openList(block Span, open, inherited scopes) {
	last := a.at(len(a.units) - 1)
	if !last.is(colon) && (!last.forward || last.is(relative) && last.backward) {
		return
	}
	own := false
	for f, sc := range open {
		if sc.cue != 0 {
			open[f] = scope{cue: sc.cue, reach: max(sc.reach, list)}
			own = own || sc.cue != inherited[f].cue
		}
	}
	if own {
		a.lists = append(a.lists, openList{a.text.ListUnder(block), open})
	}
}
