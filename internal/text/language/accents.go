package language

import (
	"errors"
	"strings"
	"sync"
	"unicode/utf8"
)

var accentsFile = &listFile{name: "accents.txt", key: plain, check: checkAccents}

func checkAccents(pattern string) error {
	if len(plain(pattern)) != utf8.RuneCountInString(pattern) {
		return errors.New("has a letter that is not one of a to z with an accent: write œ as oe")
	}
	return checkPattern(pattern)
}

// accents holds the spellings of words and of parts of words.
type accents struct {
	words     map[string]string
	spellings [][]rune           // bounded
	parts     func() *patternSet // is built at first use, as few notes are in capitals
}

func newAccents(entries []entry) accents {
	a := accents{words: map[string]string{}}
	var parts []string
	for _, e := range entries {
		spelling := strings.ToLower(e.text)
		if strings.Contains(spelling, "*") {
			a.spellings = append(a.spellings, []rune(bounded(spelling)))
			parts = append(parts, bounded(plain(spelling)))
		} else {
			a.words[plain(spelling)] = spelling
		}
	}
	a.parts = sync.OnceValue(func() *patternSet { return newPatternSet(parts) })
	return a
}

// Accented returns the spelling of a lower-case word that was typed without
// accents, where that is all but certain. Each letter stays one letter. It
// returns the word and false if it has nothing to add, as in an unknown language.
func (l *Language) Accented(word string) (string, bool) {
	if l.Code == "" || len(word) > longestWord || strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf && r != 'ñ' && r != 'ç' }) {
		return word, false
	}
	var buffer [longestWord + 2]byte
	letters := append(appendPlain(append(buffer[:0], edge), word), edge)
	if len(letters)-2 != utf8.RuneCountInString(word) {
		return word, false
	}
	spelling, listed := l.accents.words[string(letters[1:len(letters)-1])]
	if listed && len(word) == len(letters)-2 {
		return spelling, spelling != word
	}

	var spelt [longestWord + 2]rune
	if listed {
		copy(spelt[1:], []rune(spelling))
	} else {
		l.accents.spell(spelt[:], letters)
	}
	// Keyboards have Ñ and Ç, so a note without accents may have those.
	changed, i := false, 1
	for _, typed := range word {
		if typed < utf8.RuneSelf && spelt[i] >= utf8.RuneSelf {
			changed = true
		} else {
			spelt[i] = typed
		}
		i++
	}
	if !changed {
		return word, false
	}
	return string(spelt[1:i]), true
}

// spell sets the accents of each part that the word holds, but for a part that lies within another.
func (a accents) spell(spelt []rune, letters []byte) {
	var setFrom [longestWord + 2]int // the start of the part that set each accent
	for end, part := range a.parts().find(letters) {
		start := end - len(a.spellings[part])
		for i, r := range a.spellings[part] {
			if r >= utf8.RuneSelf || setFrom[start+i] >= start {
				spelt[start+i], setFrom[start+i] = r, start
			}
		}
	}
}
