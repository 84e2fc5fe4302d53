// Package language holds what the reading of a text needs to know about each
// language: its headings, abbreviations, common words and accents, and how to
// recognise it.
//
// The data are plain lists under data, one folder a language. A user's folder
// has the same shape, and is read after the built-in one:
//
//	# es/headings.txt
//	[family-history]
//	Carga familiar | CF:
//	!AF
//
// A # starts a comment, and a line in brackets starts a group. A |, ; or tab
// separates entries, as do spaces and commas in every list but that of headings.
// A later entry overrides an earlier one. An entry after ! is withdrawn, and !*
// withdraws all that came before it, so a file that starts with it replaces the
// built-in one. The files in data/en explain their groups.
//
// A new kind of list is one more listFile in listFiles.
package language

import (
	"bytes"
	"maps"

	"github.com/medspan/medspan/internal/text/fold"
)

// A Language answers questions about the words of a text. It is safe for concurrent use.
type Language struct {
	// Code is the name of the language's folder, such as "es". It is "" for an
	// unknown language, which answers from the lists of all.
	Code string

	headings      []*headings // one table, or those of the languages that the text may be in
	wider         *Language   // has the tables to try next, or is nil
	abbreviations abbreviations
	words         map[string]wordClass
	roles         map[string]Role
	accents       accents
	shortForms    shortForms
	homographs    map[string]bool
	coordination  map[entry]bool
	matching      matching
	english       *Language   // whose short forms are used everywhere
	possible      []*Language // what an unknown language may be
	cues          []entry
}

// newLanguage makes a language of its lists, by file name.
func newLanguage(code string, lists map[string][]entry) *Language {
	words := newWords(lists[wordsFile.name])
	return &Language{
		Code:          code,
		headings:      []*headings{newHeadings(lists[headingsFile.name], words)},
		abbreviations: newAbbreviations(lists[abbreviationsFile.name]),
		words:         words,
		accents:       newAccents(lists[accentsFile.name]),
		shortForms:    newShortForms(lists[shortFormsFile.name]),
		homographs:    newHomographs(lists[homographsFile.name]),
		coordination:  newCoordination(lists[coordinationFile.name]),
		matching:      newMatching(lists[matchingFile.name]),
		cues:          lists[cuesFile.name],
	}
}

// newUnknown makes the language that answers from the lists of all. It restores
// no accents, as a rule of one language misspells the words of another.
func newUnknown(languages []*Language) *Language {
	unknown := &Language{abbreviations: newAbbreviations(nil), words: map[string]wordClass{}}
	unknown.possible, unknown.homographs, unknown.coordination = languages, map[string]bool{}, map[entry]bool{}
	for _, l := range languages {
		maps.Copy(unknown.homographs, l.homographs)
		maps.Copy(unknown.coordination, l.coordination)
		unknown.headings = append(unknown.headings, l.headings...)
		for word, class := range l.words {
			// The Portuguese "no" is a connective, but a Spanish or English item may end in it.
			if unknown.words[word] != common {
				unknown.words[word] = class
			}
		}
	}
	unknown.abbreviations.merge(languages)
	unknown.matching = mergeMatching(languages)
	return unknown
}

// longestWord is the size in bytes beyond which no word is looked up.
const longestWord = 48

// appendPlain appends text in lower case and without accents. Even ñ becomes n,
// as it does in many notes that are typed in capitals.
func appendPlain(buffer []byte, text string) []byte {
	start := len(buffer)
	buffer = fold.Append(buffer, text, fold.Case|fold.Accents)
	for {
		i := bytes.Index(buffer[start:], []byte("ñ"))
		if i < 0 {
			return buffer
		}
		start += i
		buffer[start] = 'n'
		buffer = append(buffer[:start+1], buffer[start+len("ñ"):]...)
	}
}

func plain(text string) string { return string(appendPlain(nil, text)) }
