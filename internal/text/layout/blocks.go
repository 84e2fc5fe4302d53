package layout

import "strings"

// A verdict says what a line break is.
type verdict uint8

const (
	undecided verdict = iota
	split             // the end of a block
	wrap
)

// A page is the lines that are judged together, and share a margin.
type page struct {
	*reader
	lines  []line
	margin margin
}

// pageSize bounds the memory for lines. Any note fits one page.
const pageSize = 1024

// findBlocks marks the start of each block but for those of inline headings.
func (r *reader) findBlocks() {
	p := page{reader: r, lines: make([]line, 0, min(pageSize, strings.Count(r.text, "\n")+1))}
	for l := range lines(r.text) {
		if len(p.lines) == 0 {
			r.blockStarts.add(l.Start)
		}
		l.marker = markerOf(r.text[l.Start:l.End])
		p.lines = append(p.lines, l)
		if len(p.lines) == pageSize {
			// The last lines are judged again with those that follow them.
			p.judge()
			kept := p.lastBlockStart(pageSize*7/8, pageSize*15/16)
			p.mark(kept)
			p.lines = append(p.lines[:0], p.lines[kept:]...)
		}
	}
	p.judge()
	p.mark(len(p.lines) - 1)
}

// lastBlockStart returns the last line in (from, to] that starts a block, or from.
func (p *page) lastBlockStart(from, to int) int {
	for to > from && p.lines[to-1].after != split {
		to--
	}
	return to
}

// mark records the verdicts on the first n breaks.
func (p *page) mark(n int) {
	for i := range n {
		if p.lines[i].after == split {
			p.blockStarts.add(p.lines[i+1].Start)
		}
	}
}

func (p *page) textOf(i int) string { return p.text[p.lines[i].Start:p.lines[i].End] }

// judge gives a verdict on every break, from the surest evidence to the weakest.
func (p *page) judge() {
	for i := range p.lines {
		l := &p.lines[i]
		if l.last || i == len(p.lines)-1 {
			l.ending, l.after = p.endingOf(l, ""), split
			continue
		}
		l.ending, l.after = p.endingOf(l, p.textOf(i+1)), undecided
		if isBullet(p.lines[i+1].marker.sign) || isRule(p.textOf(i)) || isRule(p.textOf(i+1)) {
			l.after = split
		}
	}
	p.margin = p.findMargin(p.lines)
	first := 0 // the line after the last split
	for i := range p.lines {
		l := &p.lines[i]
		if l.after == undecided {
			l.after = p.judgeBreak(first, i)
		}
		if l.after == split {
			p.judgeRun(first, i)
			first = i + 1
		}
	}
}

// judgeBreak decides the break after line i, if the lines around it suffice.
// Its block starts at line first, or later.
func (p *page) judgeBreak(first, i int) verdict {
	l, next := &p.lines[i], &p.lines[i+1]
	full := p.margin.fills(l)
	switch {
	case p.isItem(i + 1):
		return split
	case p.isHeadingLine(i) && (i == first || !full && p.lines[i-1].ending != goesOn && !startsLower(p.textOf(i)) && l.reach < p.lines[i-1].width):
		return split
	case p.headingFollows(i):
		return split
	case l.ending == goesOn:
		return wrap
	case i > first && next.indent < l.indent && p.lines[first].indent < l.indent: // a hanging indent ends
		return split
	case p.hangs(first, i):
		return wrap
	case l.ending != open:
		return p.judgeClosed(first, i)
	case i == first && p.areAlike(i):
		return split
	case full:
		return wrap
	}
	return undecided
}

// isItem reports whether line i's marker is one, and not text that wrapping put there.
func (p *page) isItem(i int) bool {
	l, above := &p.lines[i], &p.lines[i-1]
	switch {
	case l.marker.size == 0:
		return false
	case l.marker.number > 0:
		if !hasSibling(p.lines, i) {
			return false
		}
		// "E. coli" and "2) y" may follow their like by chance.
		chance := !startsDigit(p.textOf(i)) || l.marker.sign == ')'
		return !chance || above.ending != goesOn || !p.margin.fills(above)
	case above.ending == stop || above.ending == colon && l.marker.sign != '>':
		return true
	case above.ending == goesOn || p.margin.fills(above):
		return !strings.ContainsRune("+>→", l.marker.sign) && hasSibling(p.lines, i)
	}
	return !strings.ContainsRune("+>→", l.marker.sign) || hasSibling(p.lines, i) || above.width < narrowestMargin
}

// isHeadingLine reports whether line i, taken alone, reads as a heading.
func (p *page) isHeadingLine(i int) bool {
	l := &p.lines[i]
	if l.width-l.indent > longestHeading || l.ending == goesOn || l.ending == open && p.margin.fills(l) && p.startsWithConnective(i+1) {
		return false
	}
	t := titleOf(p.textOf(i))
	_, known := p.headingAlone(t)
	return known || t.decoration != 0 && !t.stop
}

// headingFollows reports whether the line after i starts with a heading, and
// not with a word of line i's sentence that is spelt like one.
func (p *page) headingFollows(i int) bool {
	l, next := &p.lines[i], p.textOf(i+1)
	standsOut := !inWord(firstRune(next)) || startsUpper(next) && hasLower(p.textOf(i))
	switch {
	case l.ending == goesOn:
		return standsOut && p.startsWithHeading(next)
	case l.ending == open && p.margin.fills(l) && !standsOut:
		return false
	case l.ending == open && !standsOut:
		// The rest of a line that wrapping cut would not stop short in mid-paragraph.
		alone := !p.lines[i+1].last && p.lines[i+1].ending == open && p.lines[i+1].reach < l.width && p.isHeadingLine(i+1)
		return alone || (l.width < narrowestMargin || hasLabel(p.textOf(i))) && p.startsWithHeading(next)
	}
	return p.startsWithHeading(next) || (l.ending != open || p.lines[i+1].ending != stop) && p.isHeadingLine(i+1)
}

// hangs reports whether the line after i is indented to the text of the item at line first.
func (p *page) hangs(first, i int) bool {
	item, l, next := &p.lines[first], &p.lines[i], &p.lines[i+1]
	if item.marker.size == 0 || next.indent <= item.indent || l.ending == colon || p.margin.exact && !p.margin.fills(l) {
		return false
	}
	return next.indent == item.indent+widthOf(p.textOf(first)[:item.marker.size]) && !hasLabel(p.textOf(i+1))
}

// judgeClosed decides a break after a full stop or a colon.
func (p *page) judgeClosed(first, i int) verdict {
	l, next := &p.lines[i], &p.lines[i+1]
	m := p.margin
	if m.width == 0 && i > first && narrowestMargin <= p.lines[i-1].width && p.lines[i-1].width <= widestMargin/2 {
		m.width = p.lines[i-1].width // a lone paragraph
	}
	startsList := l.ending == colon && !startsDigit(p.textOf(i+1)) && (next.ending == open && !m.fills(next) || hasLabel(p.textOf(i+1)))
	if !m.fills(l) || startsList || next.indent > l.indent && i > first || hasLabel(p.textOf(i+1)) && hasLabel(p.textOf(first)) {
		return split
	}
	return wrap
}

// areAlike reports whether line i and the next have the shape of a list's
// items. Where wrapping would explain the break, a third line must agree.
func (p *page) areAlike(i int) bool {
	s := p.shapeOf(p.textOf(i + 1))
	if s == plain || s != p.shapeOf(p.textOf(i)) {
		return false
	}
	if !p.margin.fills(&p.lines[i]) {
		return true
	}
	if own := p.textOf(i); strings.Contains(own, ". ") || strings.Contains(own, "; ") || strings.Contains(own, ", ") && s == amount {
		return false
	}
	return i > 0 && !p.lines[i-1].last && p.lines[i-1].ending == open && p.shapeOf(p.textOf(i-1)) == s ||
		!p.lines[i+1].last && i+2 < len(p.lines) && p.shapeOf(p.textOf(i+2)) == s
}

func (p *page) startsWithConnective(i int) bool {
	if i == len(p.lines) {
		return false
	}
	word, _ := firstWord(p.textOf(i))
	return p.lang.IsConnective(word)
}
