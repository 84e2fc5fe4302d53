package match

import (
	"strings"

	"github.com/medspan/medspan/internal/text/meaning"
)

// A word outside these lengths is never taken for a typo. A short one is too often another word.
const shortestTypo, longestTypo = 8, 32

// mend returns the one word of the names that a word is a typo of, or else the word.
func (f *Finder) mend(word string) string {
	if len(word) < shortestTypo || len(word) > longestTypo || f.Index.Keys.Has(hashOf(wordSeed, word).key()) {
		return word
	}
	mended, seen := f.typos[word]
	if !seen {
		word = strings.Clone(word)
		mended = f.nearestWord(word)
		remember(f.typos, word, mended)
	}
	return mended
}

func (f *Finder) nearestWord(word string) string {
	stem := meaning.Stem(word)
	if f.Index.Keys.Has(stemKey(stem)) || f.all.IsEveryday(word) {
		return word
	}
	var found string
	meaning.EachSlip(word, func(other []byte) bool {
		if !f.Index.Keys.Has(hashOf(wordSeed, other).key()) || isOtherWord(word, string(other)) {
			return false
		}
		isAmbiguous := found != "" && meaning.Stem(found) != meaning.Stem(string(other))
		found = string(other)
		if isAmbiguous {
			found = ""
		}
		return isAmbiguous
	})
	if found == "" {
		return word
	}
	return found
}

// isOtherWord knows the slips that make another medical word: a vowel in the prefix, as in
// hemithorax and hemothorax, and the s of -ostomy.
func isOtherWord(word, other string) bool {
	const longestPrefix = 5
	changesPrefix := len(word) == len(other) && word[longestPrefix:] == other[longestPrefix:]
	for i := range longestPrefix {
		changesPrefix = changesPrefix && (word[i] == other[i] || strings.IndexByte("aeiou", word[i]) >= 0 && strings.IndexByte("aeiou", other[i]) >= 0)
	}
	return changesPrefix || strings.Contains(word, "stom") != strings.Contains(other, "stom")
}

// remember adds to a cache, which it empties when that is full.
func remember[K comparable, V any](cache map[K]V, key K, value V) {
	const mostRemembered = 1 << 15
	if len(cache) == mostRemembered {
		clear(cache)
	}
	cache[key] = value
}
