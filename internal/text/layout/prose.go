package layout

import (
	"strings"

	"github.com/medspan/medspan/internal/text/language"
)

// proseScore weighs the signs that a chain of lines is a paragraph against the
// signs that it is a list. The weights are rough log odds.
func (p *page) proseScore(first, last int, afterItem bool) float64 {
	score := p.scoreBreaks(first, last) + p.scoreLines(first, last) + p.scoreCasing(first, last)
	score += weigh(p.lines[last].ending == stop || p.lines[last].ending == colon, 2.5) - 2
	score -= weigh(afterItem, 1) + weigh(p.margin.width > 0, 3)
	if item := p.lines[first].marker; item.size > 0 {
		// A line between two items belongs to the first. One after the last item starts anew.
		between := !p.lines[last].last && last+1 < len(p.lines) && p.lines[last+1].marker.sign == item.sign
		score += weigh(between, 3.5) - 1
	}
	return score
}

func weigh(present bool, weight float64) float64 {
	if present {
		return weight
	}
	return 0
}

// scoreBreaks weighs the words beside each break. Wrapping often falls beside a
// function word, and a list's breaks seldom do.
func (p *page) scoreBreaks(first, last int) float64 {
	var score, bare float64
	for i := first; i < last; i++ {
		s := p.textOf(i)
		switch {
		case p.lines[i].after == wrap:
			score += 2
		case !strings.Contains(s, " "), strings.EqualFold(firstToken(s), firstToken(p.textOf(i+1))), p.startsWithVerb(s) && p.startsWithVerb(p.textOf(i+1)):
			score -= 2
		case p.endsInVerb(i) || p.startsWithConnective(i+1):
			score++
		default:
			bare++
		}
	}
	return score - min(bare, 6)/2
}

// scoreLines weighs the lines' widths, and what they hold of prose.
func (p *page) scoreLines(first, last int) float64 {
	var commas, stops float64
	width := 0
	for i := first; i < last; i++ {
		width = max(width, p.lines[i].width)
		commas += weigh(strings.Contains(p.textOf(i), ", "), 1)
		stops += weigh(strings.Contains(p.textOf(i)[p.lines[i].marker.size:], ". "), 1)
	}
	connectives := p.connectiveShare(first, last)
	score := min(commas, 2)/2 + min(stops, 2)*1.5 + min(6*connectives, 1.5) + weigh(p.hasVerb(first, last), 1.5)
	score += weigh(width >= narrowestMargin, 1) + weigh(width >= 45, 1)

	// A paragraph's last line is a remainder, and a list's is like the others.
	remainder, phrased := p.lines[last].width, commas > 0 || connectives > 0
	introduced := first > 0 && p.lines[first-1].ending == colon
	switch {
	case remainder*2 <= width:
		score += weigh(phrased, 0.5)
	case remainder*5 >= width*4 && width <= widestMargin/2:
		score -= weigh(last-first > 1, 1.75) + weigh(introduced, 0.5) + weigh(last-first == 1 && remainder > width+2, 1)
	}
	return score - weigh(!phrased && last-first > 1, 1)
}

// connectiveShare returns the share of connectives among the first words of a chain.
func (p *page) connectiveShare(first, last int) float64 {
	var words, connectives float64
	for word := range strings.FieldsSeq(p.opening(first, last)) {
		words++
		connectives += weigh(!isOneLetter(word) && p.lang.IsConnective(word) || strings.EqualFold(word, "y"), 1)
	}
	return connectives / words
}

// hasVerb looks at the first words of a chain, but not at its last line, which
// may be a sentence under a list.
func (p *page) hasVerb(first, last int) bool {
	for word := range strings.FieldsSeq(p.opening(first, last-1)) {
		if p.lang.Is(language.Verb, word) {
			return true
		}
	}
	return false
}

// opening returns the start of some lines.
func (p *page) opening(first, last int) string {
	return head(p.text[p.lines[first].Start:p.lines[last].End], widestMargin)
}

func (p *page) endsInVerb(i int) bool { return p.lang.Is(language.Verb, wordBefore(p.textOf(i))) }

func (r *reader) startsWithVerb(s string) bool { return r.lang.Is(language.Verb, firstToken(s)) }

func (p *page) scoreCasing(first, last int) float64 {
	switch p.casingOf(first, last) {
	case oneCapital:
		return 1.5
	case allCapitals:
		word, _ := firstWord(p.textOf(last))
		return -3.5 - weigh(isTitled(word) && p.lang.IsCommon(word) || isOneLetter(word) && p.lang.IsConnective(word), 6) // no name has that capital
	default:
		return 0
	}
}

// A casing is how the lines of a run start. It breaks ties, in text that has both cases.
type casing uint8

const (
	noCasing    casing = iota
	oneCapital         // the first line alone has a capital, as a sentence does
	allCapitals        // every line has one, as a list's items may
)

func (p *page) casingOf(first, last int) casing {
	if !hasLower(p.opening(first, last)) {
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
