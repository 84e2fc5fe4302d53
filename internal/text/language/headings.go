package language

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
)

var headingsFile = &listFile{
	name:    "headings.txt",
	groups:  headingGroups(),
	explain: "[" + strings.Join(kinds[1:], "], [") + "], [other], [KIND after KIND], [not-headings], [qualifiers] or [and]",
	phrases: true,
	key:     headingKey,
	check:   checkHeading,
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
	if strings.Contains(strings.TrimSuffix(text, ":"), ":") {
		return errors.New("has a colon inside: separate headings with |")
	}
	return nil
}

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
			h = Heading{NeedsColon: true}
		}
		h.after[kindIndex(before)] = uint8(1 + kindIndex(group))
		t.exact[key] = h
	default:
		t.exact[key] = Heading{Kind: kinds[kindIndex(group)], NeedsColon: strings.HasSuffix(e.text, ":")}
		delete(t.refused, key)
	}
	t.starts[string(appendStem(nil, firstWord([]byte(key))))] = true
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

func (l *Language) heading(key []byte) (h Heading, ok bool) {
	var buffer [longestWord]byte
	start := appendStem(buffer[:0], firstWord(key))
	for _, table := range l.headings {
		if !table.starts[string(start)] {
			continue
		}
		if table.refused[string(key)] {
			return Heading{}, false
		}
		found, listed := table.compound(key)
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

// qualified looks up a heading that may have qualifiers at either end. It drops
// as little as it can, as "Tratamiento al alta" is not any "Tratamiento".
func (t *headings) qualified(key []byte) (Heading, bool) {
	h, ok := t.single(key)
	if ok {
		return h, true
	}
	for i := len(key) - 1; i > 0; i-- {
		if key[i] == ' ' && t.qualifiers[string(key[i+1:])] {
			h, ok = t.qualified(key[:i])
			if ok {
				return h, true
			}
		}
	}
	for i := range key {
		if key[i] == ' ' && t.qualifiers[string(key[:i])] {
			h, ok = t.single(key[i+1:])
			if ok {
				return h, true
			}
		}
	}
	return Heading{}, false
}

// compound looks up a heading, or several that are joined.
func (t *headings) compound(key []byte) (Heading, bool) {
	h, ok := t.qualified(key)
	if ok {
		return h, true
	}
	var previous []byte
	for rest := key; len(rest) > 0; {
		var part []byte
		part, rest = t.cutPart(rest)
		if len(part) == len(key) || len(part) == 0 {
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
