package offsets

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

var (
	// ErrInvalidSpan is the cause of errors about a span that is empty or lies outside its text.
	ErrInvalidSpan = errors.New("invalid span")
	// ErrTextMismatch is the cause of errors about a span that does not hold the text quoted for it.
	ErrTextMismatch = errors.New("the span does not hold its quoted text")
)

// A Claim is a mention as a file gives it.
type Claim struct {
	// Spans holds one span, or the fragments of a discontinuous mention.
	Spans []Span
	// Quote is the text that the spans should hold, joined by a space. White
	// space need not agree, since files respell it. An empty quote is not checked.
	Quote string
}

// A Locator finds a file's mentions in their text. Offsets should count code
// points, but tools also count a CRLF as one, or UTF-16 units: the quoted text
// says which.
type Locator struct {
	text      string
	indexes   []*Index    // one for each counting, the likeliest first
	misses    int         // the claims that the likeliest counting does not explain
	diagnoses []diagnosis // built at the first error

	transliterated bool
}

var accepted = []counting{{}, {crlfAsOne: true}, {utf16: true}, {utf16: true, crlfAsOne: true}}

// NewLocator returns a locator for text. It takes all the text's claims, so
// that a short mention which fits two countings follows the other mentions.
func NewLocator(text string, claims []Claim) *Locator {
	return newLocator(text, claims, accepted, false)
}

// NewTransliteratedLocator is [NewLocator], but a quote may spell in ASCII what
// the text does not, as TNF-a does TNF-α, or the other way round.
func NewTransliteratedLocator(text string, claims []Claim) *Locator {
	return newLocator(text, claims, accepted, true)
}

// NewLocatorAfterBOM is [NewLocator] for a text whose file began with a byte
// order mark, which the offsets may or may not count.
func NewLocatorAfterBOM(text string, claims []Claim) *Locator {
	countings := slices.Clone(accepted)
	for _, c := range accepted {
		c.bom = true
		countings = append(countings, c)
	}
	return newLocator(text, claims, countings, false)
}

func newLocator(text string, claims []Claim, countings []counting, transliterated bool) *Locator {
	l := &Locator{text: text, transliterated: transliterated}
	misses := map[*Index]int{}
	for _, c := range countings {
		index := c.index(text)
		l.indexes = append(l.indexes, index)
		for _, claim := range claims {
			if _, ok := l.find(index, claim); !ok {
				misses[index]++
			}
		}
		if misses[index] == 0 {
			break
		}
	}
	slices.SortStableFunc(l.indexes, func(a, b *Index) int { return misses[a] - misses[b] })
	l.misses = misses[l.indexes[0]]
	return l
}

// FitsBetter reports whether l's text explains more of the claims than other's.
func (l *Locator) FitsBetter(other *Locator) bool { return l.misses < other.misses }

// Locate returns the byte spans of one of the locator's claims. The error wraps
// [ErrInvalidSpan] or [ErrTextMismatch]. Some fragments may be empty, but not all.
func (l *Locator) Locate(claim Claim) ([]Span, error) {
	for _, s := range claim.Spans {
		if s.Start < 0 || s.End < s.Start {
			return nil, fmt.Errorf("%w: %d-%d", ErrInvalidSpan, s.Start, s.End)
		}
	}
	whole := Cover(claim.Spans)
	if whole.Start == whole.End {
		return nil, fmt.Errorf("%w: %d-%d is empty", ErrInvalidSpan, whole.Start, whole.End)
	}
	for _, index := range l.indexes {
		if spans, ok := l.find(index, claim); ok {
			return spans, nil
		}
	}
	hint := l.diagnose(claim)
	if length := l.indexes[0].Len(); hint == "" && whole.End > length {
		return nil, fmt.Errorf("%w: %d-%d lies outside a text of %d characters", ErrInvalidSpan, whole.Start, whole.End, length)
	}
	// What the span does hold stays out of the message: it may be anything private.
	return nil, fmt.Errorf("%w: %.80q is not at %d-%d%s", ErrTextMismatch, claim.Quote, whole.Start, whole.End, hint)
}

// diagnose returns a hint for the error if the claim fits a counting that is too
// far from the formats' rule to accept.
func (l *Locator) diagnose(claim Claim) string {
	if claim.Quote == "" {
		return ""
	}
	if l.diagnoses == nil {
		l.diagnoses = []diagnosis{
			{counting{bytes: true}.index(l.text), "; the offsets seem to count bytes, not code points"},
			{counting{lfAsTwo: true}.index(l.text), "; the offsets seem to count CRLF line ends, but the text has LF"},
		}
	}
	for _, s := range l.diagnoses {
		if _, ok := l.find(s.index, claim); ok {
			return s.hint
		}
	}
	return ""
}

type diagnosis struct {
	index *Index
	hint  string
}

func (l *Locator) find(index *Index, claim Claim) ([]Span, bool) {
	spans, parts := make([]Span, len(claim.Spans)), make([]string, len(claim.Spans))
	for i, s := range claim.Spans {
		start, startOK := index.Bytes(s.Start)
		end, endOK := index.Bytes(s.End)
		if !startOK || !endOK || end < start {
			return nil, false
		}
		spans[i], parts[i] = Span{start, end}, l.text[start:end]
	}
	whole := Cover(spans)
	return spans, whole.Start < whole.End && (claim.Quote == "" || l.fits(strings.Join(parts, " "), claim.Quote))
}

func (l *Locator) fits(text, quote string) bool {
	return SameText(text, quote) || l.transliterated && (transliterates(text, quote) || transliterates(quote, text))
}

// SameText reports whether two texts differ at most in white space and in how accents are composed.
func SameText(a, b string) bool {
	return a == b || slices.Equal(strings.Fields(norm.NFC.String(a)), strings.Fields(norm.NFC.String(b)))
}

// Cover returns the smallest span that holds all the spans.
func Cover(spans []Span) Span {
	if len(spans) == 0 {
		return Span{}
	}
	whole := spans[0]
	for _, s := range spans[1:] {
		whole = Span{min(whole.Start, s.Start), max(whole.End, s.End)}
	}
	return whole
}
