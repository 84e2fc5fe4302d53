package layout

import (
	"strings"

	"github.com/medspan/medspan/internal/text/language"
)

// longestHeading is in columns, or in bytes before a colon.
const longestHeading = 80

const decorations = "#*_=-~[]<>【】─═"

// A title is text that may be a heading, taken apart.
type title struct {
	name string
	// decoration is the first character of "**x**", "# x", "[x]" or "=== x ===".
	decoration  rune
	marker      marker
	colon, stop bool
}

func titleOf(s string) title {
	var t title
	if first := firstRune(s); !inWord(first) && strings.ContainsRune(decorations, first) {
		last := lastRune(strings.TrimRight(s, ": "))
		if first == '#' && strings.HasPrefix(strings.TrimLeft(s, "#"), " ") || last == first && first != '-' || strings.HasPrefix(s, "--") || first == '[' && last == ']' {
			t.decoration = first
		}
		if t.decoration != 0 || markerOf(s).size == 0 {
			s = strings.TrimLeftFunc(s, isDecoration)
		}
	}
	t.marker = markerOf(s)
	s = strings.TrimRightFunc(strings.TrimLeftFunc(s[t.marker.size:], isDecoration), isDecoration)
	s, t.colon = strings.CutSuffix(s, ":")
	s, t.stop = strings.CutSuffix(s, ".")
	t.name = strings.TrimRightFunc(s, isDecoration)
	return t
}

func isDecoration(r rune) bool {
	return isBlank(r) || !inWord(r) && strings.ContainsRune(decorations, r)
}

// headingAlone looks up a title that has its line to itself.
func (r *reader) headingAlone(t title) (language.Heading, bool) {
	isItem := t.marker.size > 0 && t.marker.number == 0 && t.decoration == 0
	if isItem && !t.colon || strings.Contains(t.name, ":") {
		return language.Heading{}, false
	}
	h, ok := r.lang.Heading(t.name)
	return h, ok && (t.colon || t.decoration != 0 || !h.NeedsColon)
}

// startsWithHeading reports whether s starts with a heading and its colon.
func (r *reader) startsWithHeading(s string) bool {
	label, _, found := strings.Cut(head(s, longestHeading), ":")
	if !found {
		return false
	}
	_, ok := r.lang.Heading(titleOf(label).name)
	return ok
}

// An inline is a heading with a colon that other text may share a line with.
type inline struct {
	Span
	language.Heading
	// midSentence is set if no sentence started with it.
	midSentence bool
}

// inlineAt finds the heading that ends at a colon. Its sentence starts at
// start, and afterLabel says whether that has had a heading already.
func (r *reader) inlineAt(start, colon int, afterLabel bool) (inline, bool) {
	before := r.text[start:colon]
	if !afterLabel && len(before) <= longestHeading {
		name := titleOf(before).name
		if h, ok := r.lang.Heading(name); ok {
			return inline{Span: Span{Start: start, End: colon + 1}, Heading: h}, true
		}
	}
	// Try the last words, and keep the longest that make a heading.
	const mostWords = 5
	var found inline
	named := strings.TrimRightFunc(tail(before, longestHeading), isDecoration)
	rest := named
	for range mostWords {
		var word string
		rest, word = lastWord(trimRight(rest))
		if word == "" || startsDigit(word) {
			break
		}
		name := trimLeft(named[len(rest):])
		if startsUpper(word) || afterLabel && isShortForm(name) {
			lead := before[:len(before)-len(tail(before, longestHeading))+len(named)-len(name)]
			if h, ok := r.lang.Heading(name); ok && r.setsOff(lead, name, afterLabel) {
				found = inline{Span: Span{Start: start + len(strings.TrimRight(lead, "*_")), End: colon + 1}, Heading: h, midSentence: true}
			}
		}
	}
	return found, found.End > 0
}

// setsOff reports whether a name in mid-sentence is a heading, given the text
// that leads to it: "PMH: HTN FH:" has one, and "se inicia tratamiento:" has not.
func (r *reader) setsOff(lead, name string, afterLabel bool) bool {
	visible := trimRight(strings.TrimRight(lead, "*_"))
	space, last := lead[len(visible):], lastRune(visible)
	recent := tail(visible, longestHeading)
	switch {
	case strings.LastIndexByte(recent, '(') > strings.LastIndexByte(recent, ')'):
		return false
	case visible == "":
		return afterLabel
	case last == '.' || last == ';' || last == '|':
		return true
	case space == "" || r.endsInConnective(visible):
		return false
	case strings.Contains(space, "\t") || strings.Contains(space, "  ") && gapOf(space).breaks == 0:
		return true
	case isShortForm(name):
		return afterLabel || len(name) > 2
	case hasLower(recent) && startsUpper(name):
		return true
	}
	// Without case to go by, only a few words may lie between two headings.
	return afterLabel && strings.Count(recent, " ") < 5 && !r.lang.IsCommon(wordBefore(visible))
}

// isShortForm reports whether a heading is an abbreviation such as "AP" or "PMHx".
func isShortForm(name string) bool {
	return len(name)-strings.Count(name, ".") <= 3 || len(name) == 4 && (name[3]|0x20 == 'x' || name[3]|0x20 == 'h')
}
