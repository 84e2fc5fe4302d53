package meaning

import (
	"slices"
	"strings"
)

const (
	typoLikeness = 0.9
	// relatedLikeness is the most for words that only share a root, such as nephritis and nephrosis.
	relatedLikeness = 0.6
	// shortestTypo is the fewest letters of a word in which a slip is not taken for another word.
	shortestTypo = 6
)

// likeness is 1 for words that mean the same, and 0 for words that have nothing in common.
func (v *Vocabulary) likeness(mention, name *Word) float64 {
	a, b := mention.Stem, name.Stem
	switch {
	case a == b, mention.fills(name), isShortPlural(mention.Text, name.Text), isShortPlural(name.Text, mention.Text):
		return 1
	case mention.traits&name.traits&related != 0:
		return relatedLikeness
	case mention.Kind != Plain || name.Kind != Plain || min(len(a), len(b)) < shortestStem:
		return 0
	case mention.Negated != name.Negated && (v.denies(mention, name) || v.denies(name, mention)):
		return 1
	}
	likeness := relatedLikeness * sharedRoot(a, b)
	if mention.misspells(name) {
		likeness = typoLikeness
	}
	if likeness > 0 && v.opposed(mention, name) {
		return 0
	}
	return likeness
}

// isShortPlural is true of toses and tos, whose stems are too short to lose a vowel.
func isShortPlural(plural, word string) bool {
	return len(word) == shortestStem-1 && len(plural) == len(word)+2 && word[2] == 's' && plural == word+"es"
}

// misspells reports whether a word that no name has is one slip from another.
func (w *Word) misspells(other *Word) bool {
	return !w.known && w.Text[0] == other.Text[0] && IsTypo(trimVowels(singular(w.Text)), trimVowels(singular(other.Text)))
}

// Corrected returns a weighed phrase with a name's stems for the words that it misspells.
func (p Phrase) Corrected(name Phrase) Phrase {
	for i, w := range p.Words {
		j := slices.IndexFunc(name.Words, func(other Word) bool { return w.misspells(&other) || w.fills(&other) })
		if j >= 0 {
			p.Words = slices.Clone(p.Words)
			p.Words[i].Stem, p.Words[i].Weight, p.Words[i].known = name.Words[j].Stem, name.Words[j].Weight, true
		}
	}
	return p
}

// sharedRoot returns the share of two stems that they have in common at their ends, or by one holding the other.
func sharedRoot(a, b string) float64 {
	if len(a) > len(b) {
		a, b = b, a
	}
	start, end := commonEnds(a, b)
	shared := start + end
	switch {
	case len(a) > shortestStem && strings.Contains(b, a), len(b) == shortestStem && start == shortestStem-1 && isVowel(a[start]) && isVowel(b[start]):
		shared = len(a)
	case start < shortestStem:
		return 0
	}
	return 2 * float64(shared) / float64(len(a)+len(b))
}

// commonEnds counts the bytes that two words share at their start, and then at their end.
func commonEnds(a, b string) (start, end int) {
	shortest := min(len(a), len(b))
	for start < shortest && a[start] == b[start] {
		start++
	}
	for start+end < shortest && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return start, end
}

// IsTypo reports whether two long words differ by one slip after their first letter: a letter
// added, two swapped, or one for another that sounds like it. Any other letter may make
// another word, as in dysphagia and dysphasia.
func IsTypo(a, b string) bool {
	if min(len(a), len(b)) < shortestTypo || a[0] != b[0] {
		return false
	}
	start, end := commonEnds(a, b)
	a, b = a[start:len(a)-end], b[start:len(b)-end]
	switch {
	case len(a)+len(b) == 1:
		return true
	case len(a) == 2 && len(b) == 2:
		return a[0] == b[1] && a[1] == b[0]
	case len(a) == 1 && len(b) == 1:
		return soundAlike(a[0], b[0])
	}
	return false
}

// sounds has, for each letter, a bit for each group of like sounds that it is in.
var sounds = func() (groups [256]uint8) {
	for i, alike := range []string{"aeiouy", "bv", "cszx", "st", "ckq", "gj", "mn"} {
		for _, letter := range alike {
			groups[letter] |= 1 << i
		}
	}
	return groups
}()

func soundAlike(a, b byte) bool { return sounds[a]&sounds[b] != 0 }
