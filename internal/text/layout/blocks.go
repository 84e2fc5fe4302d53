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
