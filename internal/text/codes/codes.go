// Package codes knows the one structure that a code may have. MEDIC, and corpora
// that are linked to it, write a list of ids with | between them.
package codes

import (
	"slices"
	"strings"
)

// None marks the mentions of the shared tasks that fit no concept, and so are no
// synonyms of each other.
const None = "NO_CODE"

// IDs returns the ids of a code, the main one first. They lose the prefixes
// MESH: and OMIM:, which some files write and others do not.
func IDs(code string) []string {
	ids := strings.Split(code, "|")
	for i, id := range ids {
		ids[i] = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(id), "MESH:"), "OMIM:")
	}
	return ids
}

// Share reports whether two codes have an id in common.
func Share(a, b string) bool {
	others := IDs(b)
	return slices.ContainsFunc(IDs(a), func(id string) bool { return id != "" && slices.Contains(others, id) })
}
