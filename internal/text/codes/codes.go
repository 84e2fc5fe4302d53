// Package codes splits the codes that are lists of ids with | between them, as
// MEDIC and the corpora linked to it write them. Any other code is opaque.
package codes

import (
	"slices"
	"strings"
)

// None is the shared tasks' code for a mention that fits no concept. Two mentions
// with this code are not synonyms.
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
