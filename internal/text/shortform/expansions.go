package shortform

import (
	"strings"
	"unicode"

	"github.com/medspan/medspan/internal/text/language"
	"github.com/medspan/medspan/internal/text/offsets"
)

// An Expansion is a mention with its common abbreviations spelled out.
type Expansion struct {
	Text string
	// Language is the code of the language that reads the mention so.
	Language string
	// Ambiguous says that this language has other readings. It then stays in doubt
	// even if a terminology has only this one: the writer may have meant another.
	Ambiguous bool
}

// MostExpansions is the most readings that one language gives a mention.
const MostExpansions = 8

// Expansions returns what the mention may stand for, by the list of its language,
// or by those of all if that is unknown. It returns none if no word is listed.
// Two languages may give the same text.
func (m Mention) Expansions() (expansions []Expansion) {
	const longestMention = 400 // bytes
	if m.language == nil || len(m.Text) > longestMention {
		return nil
	}
	text := withoutDefinitions(m.Text, m.language)
	possible := languagesOf(text, m.language)
	found := make([][]replacement, len(possible))
	for i, lang := range possible {
		eachForm(text, func(s offsets.Span, key string) bool {
			senses := m.senses(lang, key, s.End-s.Start == len(text))
			if len(senses) == 0 || isOtherWord(text, s, m.language, m.capitals) {
				return false
			}
			found[i] = append(found[i], replacement{s, senses})
			return true
		})
	}
	for i, lang := range possible {
		if len(found[i]) == 0 && text == m.Text {
			continue
		}
		texts := replace(text, found[i])
		for _, text := range texts {
			expansions = append(expansions, Expansion{text, lang.Code, len(texts) > 1})
		}
	}
	return expansions
}

// languagesOf returns the possible languages that have the most of a mention's
// words, so "DM tipo 2" is not read as English.
func languagesOf(text string, lang *language.Language) (likeliest []*language.Language) {
	words, most := strings.Fields(text), 0
	for _, l := range lang.Possible() {
		known := 0
		for _, word := range words {
			if len(word) > 1 && word == strings.ToLower(word) && l.IsCommon(word) {
				known++
			}
		}
		if known > most {
			likeliest, most = nil, known
		}
		if known == most {
			likeliest = append(likeliest, l)
		}
	}
	return likeliest
}

// senses looks a word up as it is spelt, as a plural, and then in any case, as in
// "hta". Case alone tells Mg from MG, and most short words of one language from the
// short forms of another, so there it counts.
func (m Mention) senses(lang *language.Language, key string, isAll bool) []string {
	senses := lang.Senses(key)
	if len(senses) == 0 {
		senses = lang.Senses(singular(key))
	}
	if len(senses) > 0 || len(key) <= 2 || m.language.IsOrdinary(key) {
		return senses
	}
	if isAll || lang == m.language || !strings.ContainsFunc(key, unicode.IsLower) {
		return lang.SensesInAnyCase(key)
	}
	return nil
}
