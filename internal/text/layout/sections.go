package layout

import "strings"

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
	if len(text) > 2*longestHeading || isRule(text) {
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
	s.claim = claim{alone: true, headingEnd: block.End}
	// A heading that is an item, or one with a colon under one without, is part of the section around it.
	isItem := t.marker.size > 0 && t.marker.number == 0
	if known && s.outer.found && (isItem || t.colon && !s.outer.style.colon && !style.apart && t.decoration == 0) {
		s.claim = claim{opensList: true, headingEnd: block.End, marker: t.marker, indent: above.indent}
		return true
	}
	if known {
		s.outer.style = style
	}
	s.outer.found, s.outer.kind, s.outer.end = true, kind, block.End
	return true
}

// readInline opens a section at each heading with a colon in the block.
func (s *sectioner) readInline(block Span, above gap) {
	start, afterLabel := block.Start, false // the sentence, or what follows its last heading
	for from := block.Start; ; {
		i := strings.IndexByte(s.text[from:block.End], ':')
		if i < 0 {
			return
		}
		colon := from + i
		for next := s.sentenceStarts.next(from+1, colon); next < colon; next = s.sentenceStarts.next(next+1, colon) {
			start, afterLabel = next, false
		}
		from = colon + 1
		if s.text[max(colon-1, 0)] == ':' {
			continue
		}
		h, ok := s.inlineAt(start, colon, afterLabel)
		// In "Rx de tórax AP:", a form with several meanings is part of another label.
		if !ok || h.midSentence && h.KindAfter(s.kind()) != h.Kind {
			continue
		}
		h.End = block.End - len(strings.TrimLeft(s.text[h.End:block.End], "*_"))
		s.blockStarts.add(h.Start)
		s.sentenceStarts.add(h.Start)
		s.open(h.Span, h.KindAfter(s.kind()))
		s.claim = claim{headingEnd: h.End, marker: markerOf(s.text[block.Start:block.End]), indent: above.indent}
		start, from, afterLabel = h.End, h.End, true
	}
}

// kind returns that of the last heading.
func (s *sectioner) kind() string {
	if len(s.sections) == 0 {
		return ""
	}
	return s.sections[len(s.sections)-1].Kind
}

func (s *sectioner) open(heading Span, kind string) {
	s.headings++
	s.close(heading.Start)
	s.sections = append(s.sections, Section{Span: heading, Heading: heading, Kind: kind})
}

// close ends the open section, at end or sooner.
func (s *sectioner) close(end int) {
	if len(s.sections) == 0 {
		return
	}
	section := &s.sections[len(s.sections)-1]
	section.End = end
	early := s.claim.end(section.Kind, s.headings > 1, s.outer.found)
	if early == 0 || early >= end {
		return
	}
	section.End = early
	if s.outer.found && !s.claim.alone && s.outer.kind != "" {
		resumed := Section{Span: Span{Start: early, End: end}, Heading: Span{Start: early, End: early}, Kind: s.outer.kind}
		s.sections = append(s.sections, resumed)
	}
}

func (s *sectioner) finish() []Section {
	s.close(len(s.text))
	return s.sections
}
