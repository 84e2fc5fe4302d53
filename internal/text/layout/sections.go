package layout

import (
	"slices"

	"github.com/medspan/medspan/internal/text/language"
)

// A sectioner finds the sections of a text, block by block.
type sectioner struct {
	*reader
	sections []Section // the last is still open
	headings int
	previous Span // the block before this one

	// outer is the last heading that had a line to itself.
	outer struct {
		found bool
		kind  string
		style style
		end   int
		// hasLabels is set if its first line is one such as "Madre:", so that others like it are no headings.
		hasLabels bool
		// ended is set once a later heading has shown that it is no part of this one.
		ended bool
	}
	// claim is the paragraph or list of the open section's heading.
	claim claim
}

// read takes the next block.
func (s *sectioner) read(block Span) {
	above := gapOf(s.text[s.previous.End:block.Start])
	if !s.readHeadingLine(block, above) {
		s.claim.extend(s.text, s.previous, block, above)
		s.readInline(block, above)
	}
	s.previous = block
}

// readHeadingLine opens a section if the block is a heading and no more.
func (s *sectioner) readHeadingLine(block Span, above gap) bool {
	text := s.text[block.Start:block.End]
	if len(text) > longestHeading*3/2 || isSentence(text) || isRule(text) {
		return false
	}
	t := titleOf(text)
	h, known := s.headingAlone(t)
	if !known && (!s.outer.found || t.stop) {
		return false
	}
	style := s.styleOf(t, block, above)
	if !known && !s.isUnknownHeading(t, style, block) {
		return false
	}
	kind := h.KindAfter(s.kind())
	s.open(block, kind)
	s.endOuter(kind, false)
	s.claim = claim{alone: true, headingEnd: block.End}
	// A heading that is an item, or one with a colon under one without, is part of the section around it.
	isItem := t.marker.size > 0 && t.marker.number == 0
	if known && s.isNested() && (isItem || t.colon && !s.outer.style.colon && !style.apart && t.decoration == 0) {
		s.claim = claim{opensList: true, headingEnd: block.End, marker: t.marker, indent: above.indent}
		return true
	}
	if known {
		s.outer.style = style
	}
	s.outer.found, s.outer.kind, s.outer.end, s.outer.hasLabels, s.outer.ended = true, kind, block.End, false, false
	return true
}

// isNested reports whether a lesser heading would lie within the outer one.
func (s *sectioner) isNested() bool { return s.outer.found && !s.outer.ended }

// endOuter ends the outer section at a heading that cannot be a part of it. A past history may list
// allergies and go on, but a diagnosis is in no history, and a family history has no other parts.
func (s *sectioner) endOuter(kind string, apart bool) {
	isCurrent := func(kind string) bool { return kind == language.Assessment || kind == language.Plan }
	isLater := isCurrent(kind) || kind == language.PresentIllness || kind == language.Examination
	if kind != s.outer.kind && !isCurrent(s.outer.kind) && (isLater || apart && s.outer.kind == language.History || s.outer.kind == language.FamilyHistory) {
		s.outer.ended = true
	}
}

func (s *sectioner) last() *Section { return &s.sections[len(s.sections)-1] }

// kind returns that of the last heading.
func (s *sectioner) kind() string {
	if len(s.sections) == 0 {
		return ""
	}
	return s.last().Kind
}

func (s *sectioner) open(heading Span, kind string) {
	s.headings++
	s.close(heading.Start)
	if n := len(s.sections); n >= 1024 && n+2 > cap(s.sections) {
		// Growing step by step would allocate five times the final size.
		s.sections = slices.Grow(s.sections, max(n/4, int(float64(n)*float64(len(s.text)-heading.Start)/float64(heading.Start)*1.05)))
	}
	s.sections = append(s.sections, Section{Span: heading, Heading: heading, Kind: kind})
}

// close ends the open section, at end or sooner.
func (s *sectioner) close(end int) {
	if len(s.sections) == 0 {
		return
	}
	section := s.last()
	section.End = end
	early := s.claim.end(section.Kind, s.headings > 1, s.isNested())
	if early == 0 || early >= end {
		return
	}
	section.End = early
	if s.isNested() && !s.claim.alone && s.outer.kind != "" {
		resumed := Section{Span: Span{Start: early, End: end}, Heading: Span{Start: early, End: early}, Kind: s.outer.kind}
		s.sections = append(s.sections, resumed)
	}
}

func (s *sectioner) finish() []Section {
	s.close(len(s.text))
	return s.sections
}
