package language

import (
	"errors"
	"maps"
	"slices"
	"strings"
)

var (
	meaningFile = &listFile{
		name: "meaning.txt", phrases: true, key: plain, check: checkSides,
		groups: []string{
			"unspecified", "aspects", "other", "minor", "ignored", "not", "without", "with", "whether", "and", "causes",
			"descriptive", "sites", "normal", "implied", "related", "numbered", "numbers", "units", "opposites", "prefixes", "negating-prefixes",
		},
	}
	synonymsFile = &listFile{name: "synonyms.txt", phrases: true, key: plain, check: checkSynonyms}
)

func checkSides(entry string) error {
	for side := range strings.SplitSeq(strings.NewReplacer("=", ",", "/", ",").Replace(entry), ",") {
		if strings.Trim(side, " -") == "" {
			return errors.New("lacks a word beside a comma, = or /")
		}
	}
	return nil
}

func checkSynonyms(entry string) error {
	if strings.Count(entry, "=") != 1 {
		return errors.New("needs one =, as in kidney = riñón, renal")
	}
	return checkSides(entry)
}

// A Meaning is an entry of the lists by which names are compared. data/en/meaning.txt explains them.
type Meaning struct {
	Language string
	// Group is one of meaning.txt's, "synonyms", or "connectives" or "common" for those of words.txt.
	Group, Text string
}

// Meanings returns the entries of all languages. Within a language, a later one overrides an earlier one.
func (s *Set) Meanings() (all []Meaning) {
	for _, code := range slices.Sorted(maps.Keys(s.lists)) {
		for _, file := range []*listFile{wordsFile, synonymsFile, meaningFile} {
			for _, e := range s.lists[code][file.name] {
				if file == synonymsFile {
					e.group = "synonyms"
				}
				all = append(all, Meaning{code, e.group, e.text})
			}
		}
	}
	return all
}
