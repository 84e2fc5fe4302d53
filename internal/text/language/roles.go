package language

import "slices"

var rolesFile = &listFile{name: "roles.txt", groups: []string{"classifiers", "linkers", "articles", "verbs"}, key: wordKey, check: checkWord}

// A Role is what a word says about the end of a line or of a sentence beside it.
type Role uint8

// The roles, in the order of their groups. data/en/roles.txt explains them.
const (
	Classifier Role = 1 << iota
	Linker
	Article
	Verb
)

// newRoles pools the lists of all languages. They decide the layout of a few
// words, which are often too few to show their language.
func newRoles(lists folders) map[string]Role {
	roles := map[string]Role{}
	for _, files := range lists {
		for _, e := range files[rolesFile.name] {
			roles[wordKey(e.text)] |= 1 << slices.Index(rolesFile.groups, e.group)
		}
	}
	return roles
}

// Is reports whether a word has a role in any language. It ignores case and accents.
func (l *Language) Is(role Role, word string) bool {
	if len(word) > longestWord {
		return false
	}
	var buffer [longestWord]byte
	return l.roles[string(appendPlain(buffer[:0], word))]&role != 0
}
