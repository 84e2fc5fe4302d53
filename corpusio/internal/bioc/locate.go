package bioc

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/medspan/medspan"
)

// A base returns what the offsets of an annotation count from, given its part's place.
type base func(place) int

// bases are the document, as the DTD asks, then the part itself, then its passage.
var bases = []base{
	func(at place) int { return at.shift },
	func(at place) int { return at.start },
	func(at place) int { return at.passage },
}

// A locator finds annotations by the unit and base that fit most of their quotes.
type locator struct {
	*placement
	base         base
	placeholders map[string]bool
}

func newLocator(doc *part) (*locator, error) {
	var best *locator
	fewest := 0
	for i := range 2 * len(units) {
		placed, err := placeParts(doc, units[i%len(units)], i >= len(units))
		if err != nil {
			return nil, err
		}
		if best == nil {
			best = &locator{placeholders: placeholders(doc, placed.text)}
		}
		for _, b := range bases {
			l := &locator{placed, b, best.placeholders}
			misses := l.misses(doc)
			if misses == 0 {
				return l, nil
			}
			if best.placement == nil || misses < fewest {
				best, fewest = l, misses
			}
		}
	}
	return best, nil
}

// placeholders returns the annotations' texts that are no quotes: each stands
// for locations of different lengths, and is nowhere in the document.
func placeholders(doc *part, text []byte) map[string]bool {
	lengths, found := map[string]int{}, map[string]bool{}
	whole := ""
	doc.walk(func(p *part) {
		for _, a := range p.annotations {
			if len(a.Locations) != 1 || !a.coversText() || a.Text == "" {
				continue
			}
			length, seen := lengths[a.Text]
			_, settled := found[a.Text]
			if seen && !settled && length != a.Locations[0].Length {
				if whole == "" {
					whole = strings.ToLower(normalizeQuote(string(text)))
				}
				found[a.Text] = !strings.Contains(whole, strings.ToLower(normalizeQuote(a.Text)))
			}
			lengths[a.Text] = a.Locations[0].Length
		}
	})
	return found
}

func (a annotation) coversText() bool {
	return slices.ContainsFunc(a.Locations, func(l location) bool { return l.Length > 0 })
}

// misses counts two for each quote that does not fit, and one for each that
// fits only outside its own part.
func (l *locator) misses(doc *part) int {
	misses := 0
	doc.walk(func(p *part) {
		if !l.holds(p) {
			misses += 2
		}
		for _, a := range p.annotations {
			if a.fault != nil || !a.coversText() {
				continue
			}
			at := l.places[p]
			start := a.Locations[0].Offset + l.base(at)
			if _, fit := l.find(p, a, l.base); fit == noFit {
				misses += 2
			} else if start < at.start || start >= at.end {
				misses++
			}
		}
	})
	return misses
}

// locate returns the spans of an annotation that covers text, and the cause of a warning, if any.
func (l *locator) locate(in *part, a annotation) (spans []medspan.Span, repair, err error) {
	spans, fit := l.find(in, a, l.base)
	switch {
	case fit == respelled:
		return spans, errRespelled, nil
	case fit != noFit && l.placeholders[a.Text]:
		return spans, errPlaceholder, nil
	case fit != noFit:
		return spans, nil, nil
	}
	// A file that two tools have annotated may have two bases.
	for _, b := range bases {
		if other, fit := l.find(in, a, b); fit == quoted {
			return other, nil, nil
		}
	}
	if shifted := l.findOffByOne(in, a); shifted != nil {
		return shifted, errOffByOne, nil
	}
	first := a.Locations[0]
	if a.Text == "" {
		return nil, nil, fmt.Errorf("%w: offset %d with length %d is not in its passage or sentence", medspan.ErrInvalidSpan, first.Offset, first.Length)
	}
	return nil, nil, fmt.Errorf("%w: %.80q is not at offset %d with length %d", medspan.ErrTextMismatch, a.Text, first.Offset, first.Length)
}

// findOffByOne finds a discontinuous mention that has one fragment off by one, as BC5CDR
// has. The other fragments confirm the place.
func (l *locator) findOffByOne(in *part, a annotation) []medspan.Span {
	given := a.Locations
	if len(given) < 2 || len(given) > 10 || slices.ContainsFunc(given, func(l location) bool { return l.Length == 0 }) {
		return nil
	}
	for i := range given {
		for _, step := range []int{1, -1} {
			a.Locations = slices.Clone(given)
			a.Locations[i].Offset += step
			if spans, fit := l.find(in, a, l.base); fit == quoted {
				return spans
			}
		}
	}
	return nil
}

// A fit says how well spans agree with their annotation.
type fit int

const (
	noFit     fit = iota
	inside        // there is no quote, and the spans begin in their part
	respelled     // the quote differs in case or in a few characters outside ASCII
	quoted
)

func (l *locator) find(in *part, a annotation, b base) ([]medspan.Span, fit) {
	at := l.places[in]
	var spans []medspan.Span
	size, first := 0, l.end()
	for _, loc := range a.Locations {
		if loc.Length == 0 {
			continue
		}
		start := loc.Offset + b(at)
		from, to, ok := l.span(start, start+loc.Length)
		if !ok {
			return nil, noFit
		}
		spans = append(spans, medspan.Span{Start: from, End: to})
		size, first = size+to-from, min(first, start)
	}
	if a.Text == "" || l.placeholders[a.Text] {
		if first < at.start || first >= at.end {
			return nil, noFit
		}
		return spans, inside
	}
	// Long spans under short quotes would cost time out of proportion to the file.
	most := 4*len(a.Text) + 1024
	if size > most {
		return nil, noFit
	}
	var held []byte
	for _, s := range spans {
		held = append(held, l.text[s.Start:s.End]...)
	}
	result := compareQuote(string(held), a.Text)
	whole := cover(spans)
	if result == noFit && len(spans) > 1 && whole.End-whole.Start <= most {
		// Tools also mark the gaps of a discontinuous mention, or quote them.
		result = max(compareQuote(string(held), gapMarks.Replace(a.Text)), compareQuote(string(l.text[whole.Start:whole.End]), a.Text))
	}
	return spans, result
}

var gapMarks = strings.NewReplacer("...", "", "…", "")

func cover(spans []medspan.Span) medspan.Span {
	whole := spans[0]
	for _, s := range spans {
		whole = medspan.Span{Start: min(whole.Start, s.Start), End: max(whole.End, s.End)}
	}
	return whole
}

func compareQuote(held, quote string) fit {
	if held == quote {
		return quoted
	}
	a, b := []rune(normalizeQuote(held)), []rune(normalizeQuote(quote))
	if slices.Equal(a, b) {
		return quoted
	}
	if len(a) != len(b) {
		return noFit
	}
	transliterated := 0
	for i := range a {
		switch {
		case unicode.ToLower(a[i]) == unicode.ToLower(b[i]):
		case (a[i] < utf8.RuneSelf) != (b[i] < utf8.RuneSelf):
			transliterated++
		default:
			return noFit
		}
	}
	if 2*transliterated > len(a) {
		return noFit
	}
	return respelled
}

// normalizeQuote removes what tools write differently: white space, and how accents are composed.
func normalizeQuote(s string) string { return norm.NFC.String(strings.Join(strings.Fields(s), "")) }
