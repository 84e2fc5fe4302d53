package layout

import (
	"strings"
	"unicode"
)

// A style is how a heading on its own line is set. An unknown heading is told
// by having the style of the known one before it.
type style struct {
	decoration, numbering rune
	number                int
	capitals, colon       bool
	underlined            bool
	apart                 bool // under an empty line
}

func (s *sectioner) styleOf(t title, block Span, above gap) style {
	return style{
		decoration: t.decoration, numbering: t.marker.sign, number: t.marker.number,
		capitals: !hasLower(t.name), colon: t.colon,
		underlined: isRule(s.lineAfter(block)) && gapOf(s.blankAfter(block)).breaks == 1,
		apart:      above.breaks > 1,
	}
}

func (s *sectioner) blankAfter(block Span) string {
	return s.text[block.End : len(s.text)-len(trimLeft(s.text[block.End:]))]
}

// lineAfter returns the start of the next line that has something visible.
func (s *sectioner) lineAfter(block Span) string {
	rest := head(trimLeft(s.text[block.End:]), widestMargin)
	length, _ := measure(rest)
	return trimRight(rest[:length])
}

// isUnknownHeading reports whether a block is a heading that no list has.
func (s *sectioner) isUnknownHeading(t title, own style, block Span) bool {
	const mostWords = 7
	known := s.outer.style
	below := s.lineAfter(block)
	switch {
	case own.decoration != known.decoration || own.numbering != known.numbering || own.underlined != known.underlined,
		own.capitals != known.capitals || own.colon != known.colon,
		!unicode.IsLetter(firstRune(t.name)) || strings.Count(t.name, " ") >= mostWords || strings.ContainsAny(t.name, ":;\n\r") || below == "":
		return false
	case own.decoration != 0 || own.underlined:
		return true
	case s.previous.End == s.outer.end: // the section's first line
		s.outer.hasLabels = own.colon
		return false
	case strings.ContainsFunc(t.name, unicode.IsDigit): // a finding
		return false
	case own.number > 0:
		// The items of a numbered list under the heading count from 1 again.
		return own.number > known.number && markerOf(s.text[s.previous.Start:s.previous.End]).number != own.number-1
	case !own.apart && known.apart:
		return false
	case own.colon:
		return (own.apart || !s.outer.hasLabels) && strings.Count(t.name, " ") < 4
	case own.capitals && hasLower(below):
		// In a list, an acronym is in capitals too.
		return len(t.name) > 5 && (own.apart || hasLower(s.text[s.previous.Start:s.previous.End]))
	}
	// A plain heading differs from a list's first item only by what is under it.
	return own.apart && (markerOf(below).size > 0 || hasLabel(below) || isTerminator(lastRune(below)) || len(below) > 2*len(t.name)+narrowestMargin)
}
