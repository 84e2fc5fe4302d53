package layout

import (
	"strings"

	"github.com/medspan/medspan/internal/text/language"
)

// isHeadingLine reports whether line i, taken alone, reads as a heading.
func (p *page) isHeadingLine(i int) bool {
	l := &p.lines[i]
	if l.width-l.indent > longestHeading || l.ending == goesOn || isSentence(p.textOf(i)) {
		return false
	}
	// A full line is a paragraph's, unless it stands apart and the next one starts anew.
	if word, rest := firstWord(p.textOf(i)); len(word) <= 3 && l.ending == open && strings.HasPrefix(rest, " ") && p.lang.Is(language.Article, word) {
		return false
	}
	isCut := l.ending == open && !l.last && i+1 < len(p.lines)
	if isCut && p.margin.fills(l) && (i > 0 && !p.lines[i-1].last || p.startsWithConnective(i+1) || p.isWrappedHeading(i)) {
		return false
	}
	t := titleOf(p.textOf(i))
	_, known := p.headingAlone(t)
	return (known || t.decoration != 0 && !t.stop) && (!isCut || !p.completes(i))
}

func (p *page) isWrappedHeading(i int) bool {
	next := &p.lines[i+1]
	if p.margin.fills(next) || next.End-p.lines[i].Start > longestHeading {
		return false
	}
	_, known := p.headingAlone(titleOf(p.text[p.lines[i].Start:next.End]))
	return known
}

// completes reports whether the next line carries on line i's phrase, as in "History⏎of asthma".
func (p *page) completes(i int) bool {
	next := p.textOf(i + 1)
	word, rest := firstWord(next)
	sameCase := startsLower(next) || !hasLower(head(next, nearby))
	return sameCase && inWord(lastRune(p.textOf(i))) && strings.HasPrefix(rest, " ") && p.lang.Is(language.Linker, word)
}

// headingFollows reports whether the line after i starts with a heading, and
// not with a word of line i's sentence that is spelt like one.
func (p *page) headingFollows(i int) bool {
	l, next := &p.lines[i], p.textOf(i+1)
	standsOut := !inWord(firstRune(next)) || startsUpper(next) && hasLower(tail(p.textOf(i), nearby))
	switch {
	case l.ending == goesOn:
		return standsOut && strings.HasSuffix(p.textOf(i), ",") && p.startsWithHeading(next)
	case p.margin.fills(l) && !standsOut:
		return false
	case !standsOut:
		// The rest of a line that wrapping cut would not stop short in mid-paragraph.
		alone := !p.lines[i+1].last && p.lines[i+1].ending == open && p.lines[i+1].reach < l.width && p.isHeadingLine(i+1)
		return alone || (l.width < narrowestMargin || hasLabel(p.textOf(i))) && p.startsWithHeading(next)
	}
	return p.startsWithHeading(next) || p.lines[i+1].ending != stop && p.isHeadingLine(i+1)
}
