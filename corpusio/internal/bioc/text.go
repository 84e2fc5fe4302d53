package bioc

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/medspan/medspan/internal/files/limit"
)

// A unit says how much a character adds to an offset.
type unit func(rune) int

// units are the ways in which tools count, the likeliest first.
var units = []unit{
	func(rune) int { return 1 },
	utf8.RuneLen, // as the DTD asks
	utf16.RuneLen,
	// An XML parser turns a CRLF that was written unescaped into an LF.
	func(r rune) int {
		if r == '\n' {
			return 2
		}
		return 1
	},
}

// A placement is a document's text, with its parts at their offsets in one unit.
type placement struct {
	unit unit
	// packed ignores the parts' offsets and puts one character between them, as
	// PubTator does. BC5CDR has passage offsets that count "&apos;" as six.
	packed bool
	text   []byte
	// bytes gives the byte offset of each offset, or -1 inside a character.
	bytes   []int
	places  map[*part]place
	padding int
	moved   []*part
}

// A place is where a part lies in the text, in the placement's unit.
type place struct {
	start, end int
	// shift is what the file's offsets in this part need to become the text's.
	shift int
	// passage is the start of the passage that the part is, or is in.
	passage int
}

// orderParts sorts passages and sentences, and makes the offsets of sentences
// count from the document's start where they counted from their passage's.
func orderParts(doc *part) {
	doc.walk(func(p *part) {
		slices.SortStableFunc(p.children, func(a, b *part) int { return cmp.Compare(a.offset, b.offset) })
		if len(p.children) > 0 && p.children[0].offset < p.offset {
			for _, child := range p.children {
				child.offset += p.offset
			}
		}
	})
}

// placeParts builds the text of a document whose parts are in order.
func placeParts(doc *part, u unit, packed bool) (*placement, error) {
	p := &placement{unit: u, packed: packed, bytes: []int{0}, places: map[*part]place{}}
	for _, passage := range doc.children {
		var err error
		if passage.text == "" && len(passage.children) > 0 {
			err = p.addSentences(passage)
		} else {
			err = p.addPassage(passage)
		}
		if err != nil {
			return nil, err
		}
	}
	p.places[doc] = place{end: p.end()}
	return p, nil
}

func (p *placement) end() int { return len(p.bytes) - 1 }

func (p *placement) addPassage(passage *part) error {
	at, err := p.add(passage, '\n')
	at.passage = at.start
	p.places[passage] = at
	for _, sentence := range passage.children {
		start, length := at.start+sentence.offset-passage.offset, 0
		for _, r := range sentence.text {
			length += p.unit(r)
		}
		p.places[sentence] = place{start, start + length, at.shift, at.start}
	}
	return err
}

func (p *placement) addSentences(passage *part) error {
	whole := place{start: max(passage.offset, p.end())}
	whole.shift = whole.start - passage.offset
	separator, before := byte('\n'), p.end()
	for _, sentence := range passage.children {
		at, err := p.add(sentence, separator)
		if err != nil {
			return err
		}
		if p.end() > before && separator == '\n' {
			separator = ' '
			if at.shift > 0 {
				whole.start, whole.shift = at.start, at.start-passage.offset
			}
		}
		at.passage = whole.start
		p.places[sentence] = at
	}
	whole.end, whole.passage = max(whole.start, p.end()), whole.start
	p.places[passage] = whole
	return nil
}

// add appends a part's text. The gap before it is the separator and then spaces.
func (p *placement) add(piece *part, separator byte) (place, error) {
	start := piece.offset
	if piece.text == "" {
		start = max(start, p.end())
		return place{start: start, end: start, shift: start - piece.offset}, nil
	}
	if p.packed && p.end() > 0 || start < p.end() {
		start = p.end() + 1
	}
	shift := start - piece.offset
	if p.packed {
		shift = 0
	}
	if start != piece.offset {
		p.moved = append(p.moved, piece)
	}
	gap := start - p.end()
	if err := limit.Document.Check("the text, with each passage at its offset,", len(p.text)+gap+len(piece.text)); err != nil {
		return place{}, err
	}
	p.padding += gap
	p.bytes = slices.Grow(p.bytes, gap+len(piece.text))
	for range gap {
		if len(p.text) == 0 {
			separator = ' '
		}
		p.text = append(p.text, separator)
		p.bytes = append(p.bytes, len(p.text))
		separator = ' '
	}
	for _, r := range piece.text {
		for range p.unit(r) - 1 {
			p.bytes = append(p.bytes, -1)
		}
		p.text = utf8.AppendRune(p.text, r)
		p.bytes = append(p.bytes, len(p.text))
	}
	return place{start: start, end: p.end(), shift: shift}, nil
}

// span converts offsets to bytes. It reports false unless both lie between characters.
func (p *placement) span(start, end int) (from, to int, ok bool) {
	if start < 0 || end < start || end > p.end() {
		return 0, 0, false
	}
	return p.bytes[start], p.bytes[end], p.bytes[start] >= 0 && p.bytes[end] >= 0
}

// holds reports whether the text has a part's own text at the part's place.
func (p *placement) holds(piece *part) bool {
	at := p.places[piece]
	from, to, ok := p.span(at.start, at.end)
	return piece.text == "" || ok && strings.EqualFold(string(p.text[from:to]), piece.text)
}
