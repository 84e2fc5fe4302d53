package language

import (
	"bytes"
	"slices"
	"strings"
)

// headings is the table of one language. Its keys are those of [appendHeadingKey].
type headings struct {
	exact      map[string]Heading
	loose      map[string]Heading // by [headings.appendLoose]
	refused    map[string]bool    // what looks like a heading, or is one in another language
	qualifiers map[string]bool    // "de interés", "on admission"
	and        map[string]bool
	starts     map[string]bool // the stems of the words that a heading may start with
	words      map[string]wordClass
}

func newHeadings(entries []entry, words map[string]wordClass) *headings {
	t := &headings{
		exact: map[string]Heading{}, loose: map[string]Heading{}, refused: map[string]bool{},
		qualifiers: map[string]bool{}, and: map[string]bool{}, starts: map[string]bool{}, words: words,
	}
	for _, e := range entries {
		t.add(e)
	}
	disputed := map[string]bool{}
	for key, h := range t.exact {
		loose := string(t.appendLoose(nil, []byte(key)))
		other, taken := t.loose[loose]
		if taken && other.Kind != h.Kind {
			disputed[loose] = true // as "examen" and "examens" are
		}
		if taken && other.after != h.after {
			h.after = Heading{}.after
		}
		// One word in a form that is not listed is weak evidence.
		h.NeedsColon = h.NeedsColon || other.NeedsColon || !strings.Contains(key, " ")
		t.loose[loose] = h
	}
	for loose := range disputed {
		delete(t.loose, loose)
	}
	return t
}

func (t *headings) add(e entry) {
	key := headingKey(e.text)
	group, before, depends := strings.Cut(e.group, "-after-")
	switch {
	case group == "and":
		t.and[key] = true
	case group == "qualifiers":
		t.qualifiers[key] = true
	case group == "not-headings":
		t.refused[key] = true
		delete(t.exact, key)
	case depends:
		h, listed := t.exact[key]
		if !listed {
			// Anywhere else, the section goes on.
			h = Heading{NeedsColon: true}
			for i := range h.after {
				h.after[i] = uint8(1 + i)
			}
		}
		h.after[kindIndex(before)] = uint8(1 + kindIndex(group))
		t.exact[key] = h
		delete(t.refused, key)
	default:
		t.exact[key] = Heading{Kind: kinds[kindIndex(group)], NeedsColon: strings.HasSuffix(e.text, ":") || strings.HasSuffix(key, " *")}
		delete(t.refused, key)
	}
	t.starts[string(appendStem(nil, firstWord([]byte(key))))] = true
}

// single looks up a heading as it is, and then in any number and with any connectives.
func (t *headings) single(key []byte) (Heading, bool) {
	h, ok := t.exact[string(key)]
	if ok || t.refused[string(key)] {
		return h, ok
	}
	var buffer [longestHeading]byte
	h, ok = t.loose[string(t.appendLoose(buffer[:0], key))]
	return h, ok
}

// qualified looks up a heading that may have two qualifiers at either end. It
// drops as little as it can, as "Tratamiento al alta" is not any "Tratamiento".
func (t *headings) qualified(key []byte) (Heading, bool) {
	var startsAt, endsAt [8]int
	starts, ends := append(startsAt[:0], 0), append(endsAt[:0], len(key))
	for i, c := range key {
		if c == ' ' && slices.ContainsFunc(starts[:min(len(starts), 2)], func(start int) bool { return t.qualifiers[string(key[start:i])] }) {
			starts = append(starts, i+1)
		}
	}
	for i, c := range slices.Backward(key) {
		if c == ' ' && slices.ContainsFunc(ends[:min(len(ends), 2)], func(end int) bool { return t.qualifiers[string(key[i+1:end])] }) {
			ends = append(ends, i)
		}
	}
	for _, start := range starts {
		for _, end := range ends {
			if start >= end {
				break
			}
			h, ok := t.single(key[start:end])
			if ok {
				// Without a colon, "A la exploración" and "History is significant for" are sentences that go on.
				h.NeedsColon = h.NeedsColon || start > 0 && t.words[string(firstWord(key))] == connective ||
					end < len(key) && t.words[string(lastWord(key))] == connective
				return h, true
			}
		}
	}
	return Heading{}, false
}

// open looks up a heading that is listed by its first words, as "Ecografía *" is.
func (t *headings) open(key []byte) (Heading, bool) {
	const mostWords = 6 // that the * stands for
	var buffer [longestHeading]byte
	for range mostWords + 1 {
		h, ok := t.exact[string(append(append(buffer[:0], key...), " *"...))]
		end := bytes.LastIndexByte(key, ' ')
		if ok || end < 0 {
			return h, ok
		}
		key = key[:end]
	}
	return Heading{}, false
}

// find looks up a key in each way, from the strictest.
func (t *headings) find(key []byte) (Heading, bool) {
	h, ok := t.qualified(key)
	if !ok {
		h, ok = t.compound(key)
	}
	if !ok {
		h, ok = t.open(key)
	}
	return h, ok
}

// compound looks up several headings that are joined.
func (t *headings) compound(key []byte) (h Heading, ok bool) {
	var previous []byte
	for rest := key; len(rest) > 0; {
		var part []byte
		part, rest = t.cutPart(rest)
		if len(part) == len(key) || len(part) < 2 { // single letters make other things: S/P, P/A
			return Heading{}, false
		}
		next, listed := t.part(part, firstWord(key), lastWord(key))
		switch {
		case !listed:
			return Heading{}, false
		case previous == nil:
			h = next
		default:
			h = h.join(next)
		}
		previous = part
	}
	// A line that ends in "y" or a comma goes on.
	return h, len(key) > 0 && !t.joins(lastWord(key))
}

// part looks up a part of a compound. It may share the compound's first or last
// word, as in "Antecedentes médicos y quirúrgicos" and "Medical and surgical history".
func (t *headings) part(part, first, last []byte) (Heading, bool) {
	var buffer [longestHeading]byte
	h, ok := t.exact[string(append(append(append(buffer[:0], first...), ' '), part...))]
	if !ok {
		h, ok = t.exact[string(append(append(append(buffer[:0], part...), ' '), last...))]
	}
	if !ok {
		h, ok = t.qualified(part)
	}
	if !ok {
		h, ok = t.open(part)
	}
	return h, ok
}

// cutPart cuts a key at its first "and" or comma.
func (t *headings) cutPart(key []byte) (part, rest []byte) {
	end := 0
	for rest = key; len(rest) > 0 && !t.joins(firstWord(rest)); {
		end = len(key) - len(rest) + len(firstWord(rest))
		_, rest, _ = bytes.Cut(rest, space)
	}
	for len(rest) > 0 && t.joins(firstWord(rest)) {
		_, rest, _ = bytes.Cut(rest, space)
	}
	return key[:end], rest
}

func (t *headings) joins(word []byte) bool { return string(word) == "," || t.and[string(word)] }

// appendLoose appends the stems of a key's words, less the connectives inside
// it: "Motivo consulta" is "Motivos de la consulta", but "Antecedentes de" goes on.
func (t *headings) appendLoose(buffer, key []byte) []byte {
	for rest := key; len(rest) > 0; {
		inside := len(rest) < len(key)
		var word []byte
		word, rest, _ = bytes.Cut(rest, space)
		if inside && len(rest) > 0 && t.words[string(word)] == connective && !t.joins(word) {
			continue
		}
		buffer = append(appendStem(buffer, word), ' ')
	}
	return buffer
}
