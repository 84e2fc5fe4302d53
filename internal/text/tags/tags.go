// Package tags turns mentions into one tag for each word, and tags back into mentions.
package tags

import (
	"errors"
	"fmt"
	"strings"
)

// A Scheme is a way to tag words. A tag is "O", outside any mention, or a
// prefix and a label, as in "B-SINTOMA".
type Scheme int

// The schemes.
const (
	IOB2  Scheme = iota // B begins a mention and I continues it
	IOB1                // I everywhere, but B begins a mention that touches one with the same label
	IOBES               // as IOB2, but E ends a mention and S is a single word
	BILOU               // as IOBES, with L for E and U for S
)

var schemes = [...]struct{ name, prefixes string }{
	IOB2:  {"IOB2", "OBI"},
	IOB1:  {"IOB1", "OBI"},
	IOBES: {"IOBES", "OBIES"},
	BILOU: {"BILOU", "OBILU"},
}

// ParseScheme returns the scheme of a name such as "IOB2", in either case.
func ParseScheme(name string) (Scheme, error) {
	for s, scheme := range schemes {
		if strings.EqualFold(name, scheme.name) {
			return Scheme(s), nil
		}
	}
	return 0, fmt.Errorf("unknown tag scheme %q: use IOB1, IOB2, IOBES or BILOU", name)
}

// String returns the scheme's name.
func (s Scheme) String() string { return schemes[s].name }

// ErrInvalidTag is the cause of errors about a string that is not a tag.
var ErrInvalidTag = errors.New("invalid tag")

// A Chunk is a mention of the words from Start up to, but not including, End.
type Chunk struct {
	Start, End int
	Label      string
}

// A Tag is a parsed tag.
type Tag struct {
	// Prefix is 'O', 'B', 'I', 'E' or 'S'. BILOU's L and U become E and S.
	Prefix byte
	// Label is empty for "O", and for the bare "B" and "I" of corpora with one label.
	Label string
}

// Parse parses a tag of any scheme. It reports false for another string.
func Parse(tag string) (Tag, bool) {
	prefix, label, labelled := strings.Cut(tag, "-")
	if len(prefix) != 1 || labelled && label == "" {
		return Tag{}, false
	}
	switch prefix[0] {
	case 'O':
		return Tag{Prefix: 'O'}, !labelled
	case 'B', 'I', 'E', 'S':
		return Tag{prefix[0], label}, true
	case 'L':
		return Tag{'E', label}, true
	case 'U':
		return Tag{'S', label}, true
	}
	return Tag{}, false
}

// continues reports whether t extends the mention that the previous tag is in.
func (t Tag) continues(previous Tag) bool {
	return (t.Prefix == 'I' || t.Prefix == 'E') && previous.open() && t.Label == previous.Label
}

func (t Tag) open() bool { return t.Prefix == 'B' || t.Prefix == 'I' }

// Encode returns the tags of a sequence of words. The chunks must be in order
// and not overlap, as those of [Flatten].
func Encode(chunks []Chunk, words int, scheme Scheme) []string {
	tags := make([]string, words)
	for i := range tags {
		tags[i] = "O"
	}
	for n, c := range chunks {
		suffix := ""
		if c.Label != "" {
			suffix = "-" + c.Label
		}
		touches := n > 0 && chunks[n-1].End == c.Start && chunks[n-1].Label == c.Label
		for i := c.Start; i < c.End; i++ {
			tags[i] = scheme.prefix(i == c.Start, i == c.End-1, touches) + suffix
		}
	}
	return tags
}

func (s Scheme) prefix(first, last, touches bool) string {
	switch {
	case s == IOBES && first && last:
		return "S"
	case s == IOBES && last:
		return "E"
	case s == BILOU && first && last:
		return "U"
	case s == BILOU && last:
		return "L"
	case first && (s != IOB1 || touches):
		return "B"
	}
	return "I"
}

// Decode returns the chunks of tags in any scheme, leniently, as conlleval and
// seqeval's default mode do: a tag that cannot continue a mention begins one.
func Decode(tags []string) ([]Chunk, error) {
	parsed := make([]Tag, len(tags))
	for i, text := range tags {
		tag, ok := Parse(text)
		if !ok {
			return nil, fmt.Errorf("%w %q", ErrInvalidTag, text)
		}
		parsed[i] = tag
	}
	return Chunks(parsed), nil
}

// Chunks is [Decode] for tags that are already parsed.
func Chunks(tags []Tag) (chunks []Chunk) {
	previous := Tag{Prefix: 'O'}
	for i, tag := range tags {
		switch {
		case tag.continues(previous):
			chunks[len(chunks)-1].End++
		case tag.Prefix != 'O':
			chunks = append(chunks, Chunk{i, i + 1, tag.Label})
		}
		previous = tag
	}
	return chunks
}

// DecodeStrict returns only the chunks that are well formed in the scheme, as
// seqeval's strict mode does. A prefix from another scheme is an error.
func DecodeStrict(tags []string, scheme Scheme) ([]Chunk, error) {
	// With an O on either side, word i has tag i+1.
	padded := append(make([]Tag, 0, len(tags)+2), Tag{Prefix: 'O'})
	for _, text := range tags {
		tag, ok := Parse(text)
		if !ok || !strings.Contains(schemes[scheme].prefixes, text[:1]) {
			return nil, fmt.Errorf("%w %q for %v", ErrInvalidTag, text, scheme)
		}
		padded = append(padded, tag)
	}
	padded = append(padded, Tag{Prefix: 'O'})

	var chunks []Chunk
	for i := 1; i <= len(tags); i++ {
		if !scheme.begins(padded[i-1], padded[i]) {
			continue
		}
		first := i
		for padded[i+1].continues(padded[i]) {
			i++
		}
		if scheme.ends(padded[i], padded[i+1]) {
			chunks = append(chunks, Chunk{first - 1, i, padded[i].Label})
		}
	}
	return chunks, nil
}

func (s Scheme) begins(previous, tag Tag) bool {
	if s != IOB1 {
		return tag.Prefix == 'B' || tag.Prefix == 'S'
	}
	if tag.Prefix == 'B' {
		return previous.open() && previous.Label == tag.Label
	}
	return tag.Prefix == 'I'
}

func (s Scheme) ends(last, next Tag) bool {
	switch s {
	case IOB2:
		return true
	case IOB1:
		// seqeval's table of IOB1 endings lacks this pair, and scores must agree with it.
		return last.Prefix != 'B' || next.Prefix != 'B' || last.Label == next.Label
	}
	return !last.open()
}
