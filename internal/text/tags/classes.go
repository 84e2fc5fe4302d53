package tags

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// unnamed is the label of a head whose tags are the bare B and I.
const unnamed = "ENTITY"

// ParseClasses parses the names of a head's classes, in any scheme. A name
// with no prefix is a label whose neighbouring words form one mention.
func ParseClasses(names []string) ([]Tag, error) {
	outside := slices.IndexFunc([]string{"O", "o", "0"}, func(name string) bool { return slices.Contains(names, name) })
	if outside < 0 {
		return nil, fmt.Errorf("none of the head's tags %.8q is O, for words outside a mention: name them in id2label of config.json", names[:min(len(names), 5)])
	}
	classes, prefixed := make([]Tag, len(names)), true
	for i, name := range names {
		var ok bool
		if name == "Oo0"[outside:outside+1] {
			name = "O"
		}
		classes[i], ok = Parse(respell(name))
		prefixed = prefixed && ok
	}
	for i, name := range names {
		// Among bare labels, "S" and "E_COLI" are labels too.
		switch strict, _ := Parse(name); {
		case classes[i].Prefix == 'O':
		case !prefixed && strict.Label == "":
			classes[i] = Tag{'I', name}
		default:
			classes[i].Label = cmp.Or(classes[i].Label, unnamed)
		}
	}
	return classes, nil
}

// respell turns "b-Drug" and "B_Drug" into "B-Drug".
func respell(name string) string {
	if len(name) > 2 && (name[1] == '-' || name[1] == '_') {
		return strings.ToUpper(name[:1]) + "-" + name[2:]
	}
	return name
}
