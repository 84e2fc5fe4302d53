package brat

import "strings"

// Name returns a label or an attribute's name as [Write] spells it. brat ends a
// name at blank space, so an underscore takes the place of each run of it.
func Name(s string) string { return strings.Join(strings.FieldsFunc(s, isBlank), "_") }
