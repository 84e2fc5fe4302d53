package layout

import (
	"strings"
	"unicode/utf8"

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
	if n := len(s); t.marker.size == 0 && n > 0 && isAlphanumeric(s[0]) && isAlphanumeric(s[n-1]) {
		t.name = s
		return t
	}
	s = strings.TrimRightFunc(strings.TrimLeftFunc(s[t.marker.size:], isDecoration), isDecoration)
	s, t.colon = strings.CutSuffix(s, ":")
	s, t.stop = strings.CutSuffix(s, ".")
	t.name = strings.TrimRightFunc(s, isDecoration)
	return t
}

func isDecoration(r rune) bool {
	if r < utf8.RuneSelf && isAlphanumeric(byte(r)) {
		return false
	}
	return isBlank(r) || strings.ContainsRune(decorations, r)
}

// isSentence reports whether a line has too many words for a heading with a full stop.
func isSentence(line string) bool {
	return strings.HasSuffix(line, ".") && strings.Count(line, " ") > 4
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
