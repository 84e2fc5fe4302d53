package meaning

import (
	"slices"
	"strings"
)

// A Phrase is what a mention or a name says.
type Phrase struct {
	// Words lacks the connectives, and the words that only mark others.
	Words []Word
	// Unspecified is true of a name that says it is the general one, as with NOS.
	Unspecified bool
	// Residual is true of a name for what others leave over, as in "Other anemias".
	Residual bool
}

// A Word is one unit of meaning.
type Word struct {
	// Text is in lower case, without accents. Stem is shared with its synonyms, and is 2 for II.
	Text, Stem string
	Kind       Kind
	Role       Role
	Negated    bool
	// Weight says how rare the word is among a terminology's names. It is 1 until [Phrase.Weigh].
	Weight float64

	known  bool // some name has it, so it is no typo
	joined bool // "and" or "or" comes before it
	goesOn bool // it is a later word of the alternative that such a word starts
	caused bool // it comes after "due to"
	traits trait
	sides  []side
}

// A Kind tells the words that number a type from the others.
type Kind uint8

// The kinds of word.
const (
	Plain Kind = iota
	Number
	Letter
	Measurement
)

// A Role says how much a word counts when the other side lacks it.
type Role uint8

// The roles of a word.
const (
	Required Role = iota
	Minor
	Optional
)

// Weigh gives each word its weight in a terminology. known is false of a stem that no name has.
func (p Phrase) Weigh(weight func(stem string) (weight float64, known bool)) {
	for i := range p.Words {
		p.Words[i].Weight, p.Words[i].known = weight(p.Words[i].Stem)
	}
}

// IsSite reports whether a phrase only names a part of the body.
func (p Phrase) IsSite() bool {
	isOther := func(w Word) bool { return w.Role == Required && w.traits&site == 0 }
	return len(p.Words) > 0 && !slices.ContainsFunc(p.Words, isOther)
}

// Loosen makes minor the words that only describe a finding, such as "dry" in "dry cough". Those of "dry eye" stay.
func (p Phrase) Loosen() {
	isFinding := func(w Word) bool { return w.Role == Required && w.traits&(site|descriptive) == 0 }
	if !slices.ContainsFunc(p.Words, isFinding) {
		return
	}
	for i, w := range p.Words {
		if w.Role == Required && w.traits&descriptive != 0 {
			p.Words[i].Role = Minor
		}
	}
}

// Key is the same for phrases that have the same words in any order, besides optional ones.
// Such phrases may still contradict each other by their order: see [Vocabulary.Compare].
func (p Phrase) Key() string {
	var stems []string
	for _, w := range p.Words {
		if w.Role != Optional && w.Negated {
			stems = append(stems, "-"+w.Stem)
		} else if w.Role != Optional {
			stems = append(stems, w.Stem)
		}
	}
	slices.Sort(stems)
	return strings.Join(slices.Compact(stems), " ")
}

// Share is how much of a word's weight its absence costs.
func (r Role) Share() float64 { return [...]float64{Required: 1, Minor: 0.3, Optional: 0}[r] }
