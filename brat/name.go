package brat

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/medspan/medspan"
)

// Name returns a label or an attribute's name as [Write] spells it. brat ends a
// name at blank space, so an underscore takes the place of each run of it.
func Name(s string) string { return strings.Join(strings.FieldsFunc(s, isBlank), "_") }

// checkNames refuses documents in which two names of one kind would become one.
func checkNames(docs ...*medspan.Document) error {
	type spelling struct{ kind, name string }
	originals := map[spelling]string{}
	for _, doc := range docs {
		var names []spelling
		for _, e := range doc.Entities {
			names = append(names, spelling{"labels", e.Label})
			for _, name := range slices.Sorted(maps.Keys(e.Attrs)) {
				names = append(names, spelling{"attributes", name})
			}
		}
		for _, r := range doc.Extra {
			if r.Format == format {
				names = append(names, spelling{"types", r.Type})
			}
		}
		for _, n := range names {
			written := spelling{n.kind, Name(n.name)}
			other, taken := originals[written]
			if taken && other != n.name {
				cause := fmt.Errorf("the %s %q and %q would both be %s in brat: rename one", n.kind, other, n.name, written.name)
				return &medspan.DocumentError{Document: doc, Err: cause}
			}
			originals[written] = n.name
		}
	}
	return nil
}
