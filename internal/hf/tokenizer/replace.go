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
		spelling := appendUTF8(make([]byte, 0, len(text)+len(text)/8), text)
		e, done := edit(text), 0
		for _, match := range pattern.FindAllIndex(spelling, -1) {
			e.keep(utf8.RuneCount(spelling[done:match[0]]))
			if n := utf8.RuneCount(spelling[match[0]:match[1]]); n > 0 {
				e.put(n - 1) // the content stands for the last char
				e.rewrite(1, content)
			}
			done = match[1]
		}
		return e.result()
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
			atom = spaces
			if !inBrackets {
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
