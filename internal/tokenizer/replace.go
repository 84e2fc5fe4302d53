package tokenizer

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// A patternSpec sets one of its fields.
type patternSpec struct{ String, Regex string }

// newReplace returns a normalizer that puts content in the place of each match.
func newReplace(spec patternSpec, content string) (normalizer, error) {
	pattern, err := spec.compile()
	if err != nil {
		return nil, fmt.Errorf("the Replace pattern `%s` is %w: %w", spec.String+spec.Regex, errUnsupported, err)
	}
	return func(text []char) []char {
		spelling := spell(text)
		matches := pattern.FindAllStringIndex(spelling, -1)
		if matches == nil {
			return text
		}
		out := make([]char, 0, len(text))
		done := 0
		for _, match := range matches {
			start := utf8.RuneCountInString(spelling[done:match[0]])
			end := start + utf8.RuneCountInString(spelling[match[0]:match[1]])
			out = append(out, text[:start]...)
			if start < end {
				out = appendRewritten(out, text[end-1:end], content)
			}
			text, done = text[end:], match[1]
		}
		return append(out, text...)
	}, nil
}

// compile translates from the reference's dialect, in which ^ and $ match at
// every line and classes such as \s cover all of Unicode. A class that would
// mean less in Go is refused.
func (s patternSpec) compile() (*regexp.Regexp, error) {
	const spaces = `\t-\r\x{85}\p{Z}`
	if s.Regex == "" {
		return regexp.Compile(regexp.QuoteMeta(s.String))
	}
	var translated strings.Builder
	inBrackets := false
	for _, atom := range regexAtom.FindAllString(s.Regex, -1) {
		switch atom {
		case "[", "]":
			inBrackets = atom == "["
		case `\d`:
			atom = `\p{Nd}`
		case `\s`:
			if atom = spaces; !inBrackets {
				atom = "[" + spaces + "]"
			}
		case `\S`, `\D`, `\w`, `\W`, `\b`, `\B`:
			return nil, fmt.Errorf("it holds %s", atom)
		}
		translated.WriteString(atom)
	}
	return regexp.Compile("(?m)" + translated.String())
}

// regexAtom matches one character, with the backslash that escapes it.
var regexAtom = regexp.MustCompile(`(?s)\\?.`)
