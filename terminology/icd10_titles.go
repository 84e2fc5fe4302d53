package terminology

import (
	"strings"
	"unicode/utf8"

	"github.com/medspan/medspan/internal/text/codes"
)

// completePoisonings puts its category's title before a subcategory that only names a substance.
// The printed ICD-10 has "Penicillins" under "Poisoning by systemic antibiotics", and alone that is a drug.
func (t *Terminology) completePoisonings() {
	const telling = 5 // letters of a title's first word
	titles, bare := map[string]string{}, map[string]string{}
	for _, c := range t.Concepts {
		code := codes.ICD10(c.Code)
		if code >= "T36" && code < "T66" && len(code) == 3 && utf8.RuneCountInString(c.Name) > telling {
			titles[code] = c.Name
		}
	}
	for i, c := range t.Concepts {
		code := codes.ICD10(c.Code)
		if len(code) != 4 {
			continue
		}
		category := titles[code[:3]]
		if category != "" && !strings.Contains(strings.ToLower(c.Name), strings.ToLower(string([]rune(category)[:telling]))) {
			bare[c.Code], t.Concepts[i].Name = c.Name, category+": "+c.Name
		}
	}
	for i, term := range t.Terms {
		if bare[term.Code] == term.Name {
			t.Terms[i].Name = titles[codes.ICD10(term.Code)[:3]] + ": " + term.Name
		}
	}
}
