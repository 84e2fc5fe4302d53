package language

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
)

var wordsFile = &listFile{name: "words.txt", groups: []string{"connectives", "common"}, key: wordKey, check: checkWord}

type wordClass uint8

const (
	common wordClass = iota + 1
	connective
)

func newWords(entries []entry) map[string]wordClass {
	words := map[string]wordClass{}
	for _, e := range entries {
		class := common
		if e.group == "connectives" {
			class = connective
		}
		words[wordKey(e.text)] = class
	}
	return words
}

func checkWord(word string) error {
	if len(word) > longestWord {
		return fmt.Errorf("is longer than %d bytes: write single words", longestWord)
	}
	if wordKey(word) == "" || strings.ContainsFunc(wordKey(word), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }) {
		return errors.New("is not a word: write letters only")
	}
	return nil
}

func wordKey(word string) string { return plain(trimApostrophe(word)) }

// trimApostrophe makes one word of l', l’ and l.
func trimApostrophe(word string) string {
	return strings.TrimSuffix(strings.TrimSuffix(word, "'"), "’")
}

func (l *Language) classOf(word string) wordClass {
	if len(word) > longestWord {
		return 0
	}
	var buffer [longestWord]byte
	return l.words[string(appendPlain(buffer[:0], trimApostrophe(word)))]
}

// IsConnective reports whether word is an article, preposition or conjunction,
// with which no list item ends. It ignores case and accents, so it is true of
// the A of "hepatitis A" too: a caller that can see the case should use it.
func (l *Language) IsConnective(word string) bool { return l.classOf(word) == connective }

// IsCommon reports whether word is a function word or another very common word.
// It ignores case and accents.
func (l *Language) IsCommon(word string) bool { return l.classOf(word) != 0 }
