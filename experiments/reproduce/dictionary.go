package main

import (
	"fmt"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/fold"
)

// A dictionary is the terms that mentions are linked to, or that a gazetteer looks for.
type dictionary struct {
	name       string
	terms      []medspan.Term
	deviations []string
}

// describe returns the dictionary's cell in a table. Names that fold
// alike count once, as they do for a linker.
func (d dictionary) describe() string {
	names := map[string]bool{}
	for _, term := range d.terms {
		names[fold.Text(term.Name, fold.Case)] = true
	}
	return fmt.Sprintf("%s: %d names", d.name, len(names))
}
