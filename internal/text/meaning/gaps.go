package meaning

import (
	"strings"
	"unicode/utf8"
)

// gap stands for a letter that was lost when a file was saved in the wrong encoding.
// Some terminologies are passed around like that, with a gap for each accented letter.
const gap = string(utf8.RuneError)

// likelyLetters fills the gaps of endings that stemming needs.
var likelyLetters = strings.NewReplacer(gap+gap+"o", "cao", gap+gap+"es", "coes", "s"+gap+"o ", "sao ", "s"+gap+"es ", "soes ")

// fillGaps returns the listed word that a word with gaps may be, or else the word with the gaps that are left.
func (v *Vocabulary) fillGaps(word string) string {
	const mostGaps = 3
	if !strings.Contains(word, gap) {
		return word
	}
	word = strings.TrimSpace(likelyLetters.Replace(word + " "))
	if strings.Count(word, gap) > mostGaps {
		return word
	}
	for guesses := []string{word}; len(guesses) > 0; guesses = guesses[1:] {
		if v.spokenIn[singular(guesses[0])] != nil {
			return guesses[0]
		}
		before, after, found := strings.Cut(guesses[0], gap)
		for _, letter := range "aeioucn" {
			if found {
				guesses = append(guesses, before+string(letter)+after)
			}
		}
	}
	return word
}

// fills reports whether a word is another with its gaps filled, whatever their endings.
func (w *Word) fills(other *Word) bool {
	if !strings.Contains(other.Text, gap) {
		return false
	}
	letters, filled := []rune(w.Text), []rune(other.Text)
	for i := range min(len(letters), len(filled)) {
		if filled[i] == utf8.RuneError {
			filled[i] = letters[i]
		}
	}
	return Stem(string(filled)) == Stem(w.Text)
}
