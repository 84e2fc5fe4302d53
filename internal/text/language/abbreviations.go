package language

import (
	"errors"
	"fmt"
	"maps"
	"strings"
)

// An Abbreviation says what the full stop after a word may mean.
type Abbreviation uint8

// The classes of abbreviation.
const (
	NotAbbreviation Abbreviation = iota
	NeverEnds                    // Dr., aprox.
	BeforeNumber                 // No., fig.: it ends no sentence if a number follows
	MayEnd                       // etc., mg., i.v.: it may end a sentence too
)

var abbreviationsFile = &listFile{
	name:   "abbreviations.txt",
	groups: []string{"never-ends", "before-number", "may-end", "not-abbreviations"},
	key:    abbreviationKey,
	check:  checkAbbreviation,
}

var abbreviationClasses = map[string]Abbreviation{"never-ends": NeverEnds, "before-number": BeforeNumber, "may-end": MayEnd}

// abbreviations holds words without their last full stop.
type abbreviations struct {
	classes map[string]Abbreviation
	except  map[string]bool // spelt exactly so, as MS beside Ms., these are other words
}

func newAbbreviations(entries []entry) abbreviations {
	a := abbreviations{map[string]Abbreviation{}, map[string]bool{}}
	for _, e := range entries {
		spelling := strings.TrimSuffix(e.text, ".")
		class, ok := abbreviationClasses[e.group]
		if ok {
			a.classes[plain(spelling)] = class
			delete(a.except, spelling)
		} else {
			a.except[spelling] = true
		}
	}
	return a
}

// merge adds the lists of all languages. Where they disagree, the full stop may end a sentence.
func (a abbreviations) merge(languages []*Language) {
	for _, l := range languages {
		maps.Copy(a.except, l.abbreviations.except)
		for word, class := range l.abbreviations.classes {
			a.classes[word] = max(a.classes[word], class)
		}
	}
}

func abbreviationKey(word string) string { return plain(strings.TrimSuffix(word, ".")) }

func checkAbbreviation(word string) error {
	if len(word) > longestWord {
		return fmt.Errorf("is longer than %d bytes: separate abbreviations with spaces", longestWord)
	}
	if !strings.HasSuffix(word, ".") || word == "." {
		return errors.New("does not end in a full stop: write it as notes do, with that stop")
	}
	return nil
}

// Abbreviation returns the class of a word that has its full stop, such as "Dr."
// or "p.ej.". It ignores case and accents.
func (l *Language) Abbreviation(word string) Abbreviation {
	word, stopped := strings.CutSuffix(word, ".")
	if !stopped || len(word) > longestWord {
		return NotAbbreviation
	}
	var buffer [longestWord]byte
	class := l.abbreviations.classes[string(appendPlain(buffer[:0], word))]
	if class != NotAbbreviation && l.abbreviations.except[word] {
		return NotAbbreviation
	}
	return class
}
