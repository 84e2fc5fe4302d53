package eval

import (
	"strconv"
	"strings"

	"github.com/medspan/medspan/internal/text/codes"
	"github.com/medspan/medspan/internal/text/enum"
)

// Rules say what counts as a match and which mentions count at all. They work
// with flag.TextVar.
type Rules int

const (
	// DefaultRules matches on document, offsets and label, and counts every mention.
	DefaultRules Rules = iota
	// SympTEMIST also compares the text. It ignores repeated predictions and
	// those in a document with no gold mention, and rounds to four places.
	// In its TSV, quotes are plain text.
	SympTEMIST
	// MultiCardioNER scores as SympTEMIST does. Its TSV has CSV quoting.
	MultiCardioNER
	// CANTEMIST matches on document and offsets, and counts a repeated span
	// once on either side. It ignores predictions with a label or a document
	// that the gold lacks (see [Config.Documents]), and rounds to three places.
	CANTEMIST
	// NCBI is DefaultRules with NCBI-disease's rule for codes: one is right if it
	// shares an id with the gold's, among lists with | or + between the ids.
	NCBI
)

var ruleSets = enum.Of[Rules]("rules", "default", "symptemist", "multicardioner", "cantemist", "ncbi")

// String returns "default", "symptemist", "multicardioner", "cantemist" or "ncbi".
func (r Rules) String() string { return ruleSets.String(r) }

// MarshalText returns the same name.
func (r Rules) MarshalText() ([]byte, error) { return ruleSets.Marshal(r) }

// UnmarshalText takes a name in either case.
func (r *Rules) UnmarshalText(name []byte) error { return ruleSets.Unmarshal(r, name) }

func (r Rules) comparesText() bool  { return r == SympTEMIST || r == MultiCardioNER }
func (r Rules) comparesLabel() bool { return r != CANTEMIST }

func (r Rules) official() bool { return r != DefaultRules && r != NCBI }

func (r Rules) sameCode(gold, predicted string) bool {
	return gold == predicted || r == NCBI && codes.Share(strings.ReplaceAll(gold, "+", "|"), predicted)
}

func (r Rules) places() int {
	if r == CANTEMIST {
		return 3
	}
	return 4
}

// format goes by the exact binary value, with ties to even, as Python's round does.
func (r Rules) format(x float64) string { return strconv.FormatFloat(x, 'f', r.places(), 64) }

func (r Rules) round(x float64) float64 {
	if !r.official() {
		return x
	}
	rounded, _ := strconv.ParseFloat(r.format(x), 64) // a formatted float always parses
	return rounded
}
