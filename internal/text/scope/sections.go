package scope

import (
	"strings"
	"unicode"

	"github.com/medspan/medspan/internal/text/language"
	"github.com/medspan/medspan/internal/text/layout"
)

// A section is the one that the sentence being assessed is in.
type section struct {
	// ahead are the text's sections that have not begun.
	ahead []layout.Section
	kind  string
	end   int
	// heading is its own, also where it resumes after a nested section. lastHeading is the last of any.
	heading, lastHeading Span
	// headings has the last of each kind.
	headings map[string]Span
	// lapsed is set once the text has plainly gone on to something else, under no heading or an unknown one.
	lapsed bool
}

// moveTo finds the section at an offset, which is no less than the one before.
func (c *section) moveTo(offset int) {
	for len(c.ahead) > 0 && c.ahead[0].Start <= offset {
		next := c.ahead[0]
		if next.Heading.End > next.Heading.Start {
			c.headings[next.Kind], c.lastHeading = next.Heading, next.Heading
		}
		c.kind, c.heading, c.end, c.lapsed = next.Kind, c.headings[next.Kind], next.End, false
		c.ahead = c.ahead[1:]
	}
	if offset >= c.end {
		c.kind = ""
	}
}

// flag returns the flag that the section gives its mentions, if it gives one.
func (c *section) flag() (f Flag, holds bool) {
	if c.kind == language.FamilyHistory {
		return Family, !c.lapsed
	}
	return Historical, c.kind == language.History && !c.lapsed
}

// leavesSection reports whether the sentence ends what its section says. A history ends
// at a word such as "presents". A family history ends at prose that names no relative: a long
// sentence, one about the patient, or one that starts another paragraph.
func (s *sentence) leavesSection(within Span) bool {
	const longestEntry = 14 // words
	f, holds := s.section.flag()
	if !holds || within.Start < s.section.heading.End {
		return false
	}
	words, aboutPatient, hasVerb := 0, false, false
	for i := range s.units {
		u := &s.units[i]
		if u.flags.Has(Family) {
			return false
		}
		if u.isContent() && !u.is(number) {
			words++
		}
		aboutPatient = aboutPatient || u.is(patient) && (f == Family || u.is(present))
		hasVerb = hasVerb || u.is(verb)
	}
	return aboutPatient || f == Family && (words > longestEntry || hasVerb && s.startsLaterParagraph(within))
}

// startsLaterParagraph reports whether an empty line parts a sentence from earlier text of its section.
func (s *sentence) startsLaterParagraph(within Span) bool {
	before := s.text.Source[s.section.heading.End:within.Start]
	visible := strings.TrimRightFunc(before, unicode.IsSpace)
	return strings.ContainsFunc(visible, unicode.IsLetter) && layout.HasEmptyLine(before[len(visible):])
}
