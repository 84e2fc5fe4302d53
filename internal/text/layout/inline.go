package layout

import (
	"strings"

	"github.com/medspan/medspan/internal/text/language"
)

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
		if !ok || h.midSentence && !s.fitsMidSentence(h, afterLabel) || s.isFinding(h) {
			continue
		}
		h.End = block.End - len(strings.TrimLeft(s.text[h.End:block.End], "*_"))
		s.blockStarts.add(h.Start)
		s.sentenceStarts.add(h.Start)
		s.open(h.Span, h.KindAfter(s.kind()))
		s.endOuter(s.kind(), above.breaks > 1 && h.Start == block.Start)
		s.claim = claim{headingEnd: h.End, marker: markerOf(s.text[block.Start:block.End]), indent: above.indent}
		start, from, afterLabel = h.End, h.End, true
	}
}

// fitsMidSentence rules out the names that are likelier the end of another
// label: "Angio TAC:", "Rx de tórax AP:", "onda P:", "IQ: 76%".
func (s *sectioner) fitsMidSentence(h inline, afterLabel bool) bool {
	name, kind := titleOf(s.text[h.Start:h.End]).name, s.kind()
	switch {
	case h.KindAfter(kind) != h.Kind:
		return false
	case isOneLetter(name):
		return afterLabel && len(titleOf(s.text[s.last().Heading.Start:s.last().Heading.End]).name) == 1
	case len(name) == 2 && startsDigit(trimLeft(head(s.text[h.End:], 4))) && h.Kind != language.PresentIllness:
		return false
	case afterLabel || strings.ContainsRune(".;|", lastRune(trimRight(s.text[:h.Start]))):
		return true
	}
	previous := wordBefore(s.text[:h.Start])
	mustEnd := kind == language.History || kind == language.FamilyHistory || kind == language.Allergies
	return !isTitled(previous) && !s.lang.Is(language.Verb, previous) && (mustEnd || !isFindings(h.Kind))
}

func isFindings(kind string) bool { return kind == language.Examination || kind == language.Results }

// isFinding reports whether a heading only names a finding in a section of its
// own kind. A mention may run across it: "Urocultivo: negativo".
func (s *sectioner) isFinding(h inline) bool {
	kind := s.kind()
	if !isFindings(kind) || h.KindAfter(kind) != kind || s.claim.end(kind, true, s.isNested()) != 0 {
		return false
	}
	s.headings++
	return true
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
	if !afterLabel && startsDigit(trimLeft(head(r.text[colon+1:], 4))) {
		return inline{}, false // one of a series of measurements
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
			if !r.setsOff(lead, name, afterLabel) {
				continue
			}
			if h, ok := r.lang.Heading(name); ok {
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
	case visible == "":
		return afterLabel
	case strings.Contains(recent, "(") && strings.LastIndexByte(recent, '(') > strings.LastIndexByte(recent, ')'):
		return false
	case last == '.' || last == ';' || last == '|':
		return true
	case space == "":
		return false
	case len(space) > 1 && gapOf(space).breaks == 0 && widthOf(space) > 1 || space == "\t":
		return !r.endsInConnective(visible)
	case isShortForm(name):
		return (afterLabel || len(name) > 2) && !r.endsInConnective(visible)
	case hasLower(tail(recent, nearby)) && startsUpper(name):
		return !r.endsInConnective(visible)
	}
	// Without case to go by, only a few words may lie between two headings.
	return afterLabel && strings.Count(recent, " ") < 5 && !r.lang.IsCommon(wordBefore(visible))
}

// isShortForm reports whether a heading is an abbreviation such as "AP" or "PMHx".
func isShortForm(name string) bool {
	return len(name)-strings.Count(name, ".") <= 3 || len(name) == 4 && (name[3]|0x20 == 'x' || name[3]|0x20 == 'h')
}
