package language

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

var headingsFile = &listFile{
	name:    "headings.txt",
	groups:  headingGroups(),
	explain: "[" + strings.Join(kinds[1:], "], [") + "], [other], [KIND after KIND], [not-headings], [qualifiers] or [and]",
	phrases: true,
	key:     headingKey,
	check:   checkHeading,
	refused: "not-headings",
}

// longestHeading is the size in bytes beyond which no text is a heading.
const longestHeading = 120

// groupOf names the group that holds the headings of a kind.
func groupOf(kind string) string {
	if kind == "" {
		return "other"
	}
	return kind
}

func kindIndex(group string) int {
	return slices.IndexFunc(kinds[:], func(kind string) bool { return groupOf(kind) == group })
}

func headingGroups() []string {
	groups := []string{"not-headings", "qualifiers", "and"}
	for _, kind := range kinds {
		groups = append(groups, groupOf(kind))
		for _, before := range kinds[1:] {
			groups = append(groups, groupOf(kind)+"-after-"+before)
		}
	}
	return groups
}

func checkHeading(text string) error {
	if len(text) > longestHeading {
		return fmt.Errorf("is longer than %d bytes: separate headings with |", longestHeading)
	}
	if headingKey(text) == "" {
		return errors.New("has no word: remove it, or start its line with #")
	}
	if strings.IndexFunc(text, unicode.IsLetter) != 0 {
		return errors.New("does not start with a letter: write it without its numbering or decoration")
	}
	if strings.Contains(strings.TrimSuffix(headingKey(text), " *"), "*") {
		return errors.New("has a * that is not its last word: put it at the end, where it stands for more words")
	}
	if strings.Contains(strings.TrimSuffix(text, ":"), ":") {
		return errors.New("has a colon inside: separate headings with |")
	}
	return nil
}

// Heading looks up a candidate without its colon, numbering or decoration. It
// ignores case, accents, plurals, the dots of "A.P.", and a date or bracket at
// the end. Headings may be joined, as in "Assessment and plan".
//
// In an unknown language, a form that means different kinds in those that the
// text may be in has no kind, and one that any of them refuses is no heading.
func (l *Language) Heading(text string) (h Heading, ok bool) {
	if len(text) > longestHeading {
		return Heading{}, false
	}
	h, ok = l.suffixed(text)
	if !ok && l.wider != nil {
		return l.wider.suffixed(text)
	}
	return h, ok
}

// suffixed looks up a heading that may end in a date or bracket.
func (l *Language) suffixed(text string) (h Heading, ok bool) {
	if !l.mayStart(text) {
		return Heading{}, false
	}
	var buffer [longestHeading]byte
	key := appendHeadingKey(buffer[:0], text)
	h, ok = l.heading(key)
	if ok {
		return h, true
	}
	name, suffix := cutSuffix(text)
	if suffix == "" {
		return Heading{}, false
	}
	h, ok = l.heading(appendHeadingKey(buffer[:0], name))
	if !ok {
		return Heading{}, false
	}
	// The bracket of "Antecedentes (familiares)" is part of the name.
	whole, named := l.heading(appendHeadingKey(buffer[:0], strings.Map(dropBrackets, text)))
	if named {
		return whole, true
	}
	// "Analítica 12/03" and "ECG (normal)" may be items of a list, or the end of a wrapped sentence.
	h.NeedsColon = h.NeedsColon || !strings.Contains(strings.TrimSpace(name), " ")
	return h, true
}

// mayStart rules out most lines by their first word alone.
func (l *Language) mayStart(text string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	if strings.HasSuffix(first, ".") { // "A. P." is one word
		first = text
	}
	var key, stem [longestWord]byte
	start := appendStem(stem[:0], firstWord(appendHeadingKey(key[:0], first)))
	return slices.ContainsFunc(l.headings, func(table *headings) bool { return table.starts[string(start)] })
}

// heading reconciles what the tables say of a key.
func (l *Language) heading(key []byte) (h Heading, ok bool) {
	for _, table := range l.headings {
		if table.refused[string(key)] {
			return Heading{}, false
		}
		found, listed := table.find(key)
		switch {
		case !listed:
		case !ok:
			h, ok = found, true
		case found.Kind != h.Kind:
			h = Heading{NeedsColon: true}
		default:
			h.NeedsColon = h.NeedsColon || found.NeedsColon
			for i := range h.after {
				if h.after[i] == 0 {
					h.after[i] = found.after[i]
				}
			}
		}
	}
	return h, ok
}
