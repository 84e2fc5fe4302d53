// Package flags knows how corpora and tools spell the five flags of an assertion as attributes.
package flags

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A Set holds a bit for each of the [Names].
type Set uint8

const (
	negated Set = 1 << iota
	uncertain
	hypothetical
	historical
	family
)

// Names are the flags, in their order.
var Names = [...]string{"negated", "uncertain", "hypothetical", "historical", "family"}

// Assessed is the binary attribute of a mention that was assessed and has no flag.
const Assessed = "Assessed"

// Has reports whether the set has the flag with this index.
func (s Set) Has(i int) bool { return s&(1<<i) != 0 }

// A Claim is what an attribute says: that some flags are set, and that some are clear.
type Claim struct{ Set, Clear Set }

// Contradicts reports whether the claim is false of a mention with just these flags.
func (c Claim) Contradicts(s Set) bool { return c.Set&^s != 0 || c.Clear&s != 0 }

// Parse reads an attribute, whose values may be joined by |. It reports false if the
// attribute is about something else, or has no value that is known.
func Parse(name, values string) (claim Claim, known bool) {
	meanings := attributes[key(name)]
	if meanings == nil {
		return claim, false
	}
	for value := range strings.SplitSeq(values, "|") {
		if meaning, ok := meanings[key(value)]; ok {
			claim, known = Claim{claim.Set | meaning.Set, claim.Clear | meaning.Clear}, true
		}
	}
	return claim, known
}

// key drops case, accents and what stands between words. It keeps a leading sign.
func key(s string) string {
	s = strings.TrimSuffix(strings.TrimSpace(s), ".0") // a data frame's 1.0
	letters := strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || unicode.IsSpace(r) || unicode.IsMark(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(s))
	if strings.HasPrefix(s, "-") {
		return "-" + letters
	}
	return letters
}

// Unmark removes [Assessed] from attributes that were read, if it is all that they say of
// an assertion. It is then no attribute of the user's, and a writer will add it again.
func Unmark(attrs map[string]string) map[string]string {
	if _, marked := Parse(Assessed, attrs[Assessed]); !marked {
		return attrs
	}
	for name, value := range attrs {
		if _, known := Parse(name, value); known && name != Assessed {
			return attrs
		}
	}
	delete(attrs, Assessed)
	if len(attrs) == 0 {
		return nil
	}
	return attrs
}
