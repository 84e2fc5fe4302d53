package reading

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/medspan/medspan/internal/text/language"
)

// Spellings remembers how one reader's words in capitals were respelt, since that
// takes far longer than the rest of the reading. Its zero value is ready, and it
// is safe for concurrent use.
type Spellings struct{ memos sync.Pool }

// A memo has spellings by language and word. It is for one goroutine at a time.
type memo map[string]map[string]string

// A speller chooses the spellings of words in capitals, for one language and reader.
type speller struct {
	language *language.Language
	cost     func(word string) float64
	known    map[string]string
}

// speller returns one that is the caller's alone until it calls release.
func (s *Spellings) speller(lang *language.Language, cost func(string) float64) (_ speller, release func()) {
	m, ok := s.memos.Get().(memo)
	const mostWords = 50_000
	if !ok {
		m = memo{}
	}
	if m[lang.Code] == nil || len(m[lang.Code]) > mostWords {
		m[lang.Code] = map[string]string{}
	}
	return speller{lang, cost, m[lang.Code]}, func() { s.memos.Put(m) }
}

func (s speller) spelling(word string) string {
	spelling, ok := s.known[word]
	if !ok {
		word = strings.Clone(word) // or the memo would keep the whole text
		spelling = s.likeliestSpelling(word)
		s.known[word] = spelling
	}
	return spelling
}

// likeliestSpelling chooses between an ordinary word, a name and an acronym.
func (s speller) likeliestSpelling(word string) string {
	lower, letters := strings.ToLower(word), utf8.RuneCountInString(word)
	if accented, ok := s.language.Accented(lower); ok && utf8.RuneCountInString(accented) == letters {
		return accented
	}
	switch {
	case s.language.IsCommon(lower):
		return lower
	case letters == 1, letters <= longestUsualAcronym && s.cost(word) < s.cost(lower), s.isFarLikelier(word, lower):
		return word
	case s.isFarLikelier(capitalize(lower), lower):
		return capitalize(lower)
	}
	return lower
}

// isFarLikelier reports whether the reader knows one spelling far better than
// another, as when it takes half the tokens.
func (s speller) isFarLikelier(spelling, other string) bool {
	const share = 0.63
	return s.cost(spelling) < share*s.cost(other)
}

func capitalize(word string) string {
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToUpper(first)) + word[size:]
}
