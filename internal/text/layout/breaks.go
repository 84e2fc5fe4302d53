package layout

import "strings"

// judgeBreak decides the break after line i, if the lines around it suffice.
// Its block starts at line first, or later.
func (p *page) judgeBreak(first, i int) verdict {
	l, next := &p.lines[i], &p.lines[i+1]
	full := p.margin.fills(l)
	switch {
	case p.isItem(i + 1):
		return split
	case (l.ending == stop || l.ending == colon) && !full && (i == first || p.margin.width > 0) && next.indent == 0:
		return split
	case (i == first || !full && p.lines[i-1].ending != goesOn && !startsLower(p.textOf(i)) && l.reach < p.lines[i-1].width) && p.isHeadingLine(i):
		return split
	case (l.ending == open || l.ending == goesOn) && p.headingFollows(i):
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
		if above.marker.number > 0 && above.marker.sign == l.marker.sign && above.ending != goesOn && !p.margin.fills(above) {
			return true // a list may skip or repeat a number
		}
		if !hasSibling(p.lines, i) || above.ending == goesOn && isRepeated(p.lines, i) {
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
	return !strings.ContainsRune("+>→", l.marker.sign) || hasSibling(p.lines, i)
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
	if p.isHeadingLine(i + 1) {
		return split
	}
	return wrap
}

// areAlike reports whether line i and the next have the shape of a list's
// items. Where wrapping would explain the break, a third line must agree.
func (p *page) areAlike(i int) bool {
	own, full := p.textOf(i), p.margin.fills(&p.lines[i])
	if full && (strings.Contains(own, ". ") || strings.Contains(own, "; ")) {
		return false
	}
	s := p.shapeOf(own)
	if s == plain || full && s == amount && strings.Contains(own, ", ") {
		return false
	}
	likeAbove := i > 0 && !p.lines[i-1].last && p.lines[i-1].ending == open && p.shapeOf(p.textOf(i-1)) == s
	likeBelow := p.shapeOf(p.textOf(i+1)) == s
	if !full {
		return likeBelow || likeAbove && s != field // a field's value may be a paragraph
	}
	return likeBelow && (likeAbove || !p.lines[i+1].last && i+2 < len(p.lines) && p.shapeOf(p.textOf(i+2)) == s)
}

func (p *page) startsWithConnective(i int) bool {
	word, _ := firstWord(p.textOf(i))
	return p.lang.IsConnective(word)
}
