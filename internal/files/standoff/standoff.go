// Package standoff says which files of a folder make up its documents. The reader
// and the guard on outputs must agree on that.
package standoff

import "strings"

var (
	// BioNLP has the extensions of the files that BioNLP has in place of brat's .ann.
	BioNLP = []string{".a1", ".a2", ".rel"}
	// Extensions has those of all the files that annotate the .txt file beside them.
	Extensions = append([]string{".ann"}, BioNLP...)
)

// IsHidden reports whether a name is that of a dot file, a lock file of Word, or the
// folder that macOS adds to an archive.
func IsHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || name == "__MACOSX"
}
