package augment

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// wordInCaseOf gives a word the case of the original. An acronym such as "EPOC" or
// "IgG" keeps its own case, and passes it on only to a word as short as "rm".
func wordInCaseOf(word, original string) string {
	const longestAcronym = 4
	isAcronym := func(w string) bool {
		return hasInnerCapital(w) && (!inCapitals(w) || utf8.RuneCountInString(w) <= longestAcronym)
	}
	isLong := utf8.RuneCountInString(word) >= longestAcronym
	switch {
	case isAcronym(word), isAcronym(original) && (isLong || !inCapitals(original)):
		return word
	case inCapitals(original):
		return strings.ToUpper(word)
	}
	return withInitialOf(strings.ToLower(word), original)
}

// termInCaseOf gives a term the case of the mention that it replaces. before is the
// sentence up to that mention. The term's acronyms and proper names stay as they are.
func termInCaseOf(term, mention, before string, sentenceInCapitals bool) string {
	first, _, _ := strings.Cut(term, " ")
	old, _, _ := strings.Cut(mention, " ")
	switch {
	case inCapitals(mention) && (old != mention || sentenceInCapitals):
		return strings.ToUpper(term)
	case hasInnerCapital(first):
		return term
	case hasInnerCapital(old) && strings.ContainsFunc(before, unicode.IsLetter):
		return withInitialOf(term, "") // an acronym's capital does not start a sentence
	}
	return withInitialOf(term, mention)
}

func withInitialOf(text, original string) string {
	initial, size := utf8.DecodeRuneInString(text)
	if first, _ := utf8.DecodeRuneInString(original); unicode.IsUpper(first) {
		return string(unicode.ToTitle(initial)) + text[size:]
	}
	return string(unicode.ToLower(initial)) + text[size:]
}

func inCapitals(text string) bool {
	return hasInnerCapital(text) && !strings.ContainsFunc(text, unicode.IsLower)
}

func hasInnerCapital(text string) bool {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ContainsFunc(text[size:], unicode.IsUpper)
}
