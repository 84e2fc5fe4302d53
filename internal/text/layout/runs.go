package layout

import "strings"

// judgeRun decides the breaks that are left between lines first and last, where
// neither the text's margin nor the lines' ends settle them. It cuts the run
// after each line that is short for it, and weighs each chain of the others.
func (p *page) judgeRun(first, last int) {
	width, goingOn, pending := 0, 0, false
	for i := first; i <= last; i++ {
		l := &p.lines[i]
		width, pending = max(width, l.width), pending || l.after == undecided
		if l.ending == goesOn && !p.margin.fills(l) {
			goingOn++
		}
	}
	if !pending {
		return
	}
	shortest := width * 3 / 4 // the least reach of a line that wrapping cut
	switch closed := p.lines[last].ending == stop; {
	case p.margin.exact && width > p.margin.width*3/4:
		shortest = max(width, p.margin.width)
	case p.margin.exact:
	case closed && p.casingOf(first, last) == oneCapital:
		shortest = 0
	case closed && (goingOn > 0 || p.margin.width == 0 && p.hasVerb(first, last)): // broken by hand
		shortest = width * 2 / 5
	}
	start := first
	for i := first; i <= last; i++ {
		l := &p.lines[i]
		if l.after == undecided && l.reach <= shortest && !p.hasStrayBreak(i) && (p.margin.exact || !p.endsInVerb(i)) {
			l.after = split
		}
		if l.after == split {
			p.judgeChain(start, i, start > first)
			start = i + 1
		}
	}
}

// hasStrayBreak reports whether line i is a paragraph of an unwrapped text that stops in mid-sentence.
func (p *page) hasStrayBreak(i int) bool {
	return p.margin.width == 0 && (p.lines[i].width > widestMargin/2 || p.lines[i].width > narrowestMargin && strings.Contains(p.textOf(i), ". "))
}

// judgeChain takes the undecided breaks of a chain all for wrapping, or all for a list's.
func (p *page) judgeChain(first, last int, afterItem bool) {
	v := undecided
	for i := first; i < last; i++ {
		if p.lines[i].after != undecided {
			continue
		}
		if v == undecided {
			v = split
			if p.proseScore(first, last, afterItem) >= 0 {
				v = wrap
			}
		}
		p.lines[i].after = v
	}
}
