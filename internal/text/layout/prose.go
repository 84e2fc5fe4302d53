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
	case closed && goingOn > 0: // broken by hand
		shortest = width * 2 / 5
	}
	start := first
	for i := first; i <= last; i++ {
		l := &p.lines[i]
		if l.after == undecided && l.reach <= shortest && !p.hasStrayBreak(i) {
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

// proseScore weighs the signs that a chain of lines is a paragraph against the
// signs that it is a list. The weights are rough log odds.
func (p *page) proseScore(first, last int, afterItem bool) float64 {
	var score, bare, commas, stops float64
	width := 0
	for i := first; i < last; i++ {
		s := p.textOf(i)
		width = max(width, p.lines[i].width)
		switch {
		case p.lines[i].after == wrap:
			score += 2
		case !strings.Contains(s, " "):
			score -= 2
		case p.startsWithConnective(i+1) && !strings.EqualFold(firstToken(s), firstToken(p.textOf(i+1))):
			score++
		default:
			bare++
		}
		commas += weigh(strings.Contains(s, ", "), 1)
		stops += weigh(strings.Contains(s, ". "), 1)
	}
	score += min(commas, 2)/2 + min(stops, 2)*1.5 - min(bare, 6)/2 + min(6*p.connectiveShare(first, last), 1.5)
	score += weigh(width >= narrowestMargin, 1) + weigh(width >= 45, 1) - 2
	score += weigh(p.lines[last].ending == stop || p.lines[last].ending == colon, 2.5)
	score -= weigh(afterItem, 1) + weigh(p.margin.width > 0, 3)
	if p.lines[first].marker.size > 0 {
		// A line between two items belongs to the first. One after the last item starts anew.
		between := !p.lines[last].last && last+1 < len(p.lines) && p.lines[last+1].marker.sign == p.lines[first].marker.sign
		score += weigh(between, 3.5) - 1
	}
	switch p.casingOf(first, last) {
	case oneCapital:
		score += 1.5
	case allCapitals:
		word, _ := firstWord(p.textOf(last))
		score -= 2.5 + weigh(p.lang.IsCommon(word), 4)
	case noCasing:
	}
	return score
}

func weigh(present bool, weight float64) float64 {
	if present {
		return weight
	}
	return 0
}

// connectiveShare returns the share of connectives among the first words of some lines.
func (p *page) connectiveShare(first, last int) float64 {
	var words, connectives float64
	for word := range strings.FieldsSeq(head(p.text[p.lines[first].Start:p.lines[last].End], widestMargin)) {
		words++
		connectives += weigh(!isOneLetter(word) && p.lang.IsConnective(word) || strings.EqualFold(word, "y"), 1)
	}
	return connectives / words
}

// A casing is how the lines of a run start. It breaks ties, in text that has both cases.
type casing uint8

const (
	noCasing    casing = iota
	oneCapital         // the first line alone has a capital, as a sentence does
	allCapitals        // every line has one, as a list's items may
)

func (p *page) casingOf(first, last int) casing {
	if !hasLower(head(p.text[p.lines[first].Start:p.lines[last].End], widestMargin)) {
		return noCasing
	}
	lower, upper := 0, 0
	for i := first; i < last; i++ {
		if p.lines[i].after == undecided {
			next := p.textOf(i + 1)
			if startsLower(next) {
				lower++
			} else if startsUpper(next) {
				upper++
			}
		}
	}
	switch {
	case startsLower(p.textOf(first)[p.lines[first].marker.size:]):
		return noCasing
	case lower > 0 && upper == 0:
		return oneCapital
	case upper > 0 && lower == 0:
		return allCapitals
	}
	return noCasing
}
