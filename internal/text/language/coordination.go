package language

var coordinationFile = &listFile{name: "coordination.txt", groups: []string{"conjunctions", "prefixes"}, key: wordKey, check: checkWord}

// newCoordination returns each word with its group.
func newCoordination(entries []entry) map[entry]bool {
	words := map[entry]bool{}
	for _, e := range entries {
		words[entry{e.group, wordKey(e.text)}] = true
	}
	return words
}

// IsConjunction reports whether a word joins equals, as "and", "or" and "nor" do.
// It ignores case and accents.
func (l *Language) IsConjunction(word string) bool {
	return len(word) <= longestWord && l.coordination[entry{"conjunctions", plain(word)}]
}

// IsPrefix reports whether letters are a prefix that may stand for a whole word,
// as in "hypo and hyperthyroidism". It ignores case and accents.
func (l *Language) IsPrefix(letters string) bool {
	return len(letters) <= longestWord && l.coordination[entry{"prefixes", plain(letters)}]
}
