package medspan

import (
	"strings"

	"github.com/medspan/medspan/internal/text/codes"
)

// A Term is one name of a concept. A terminology is a list of terms, in which
// a code may have many names.
type Term struct {
	// System names the terminology, such as "ICD-10". It may be empty.
	System string `json:"system,omitempty"`
	Code   string `json:"code,omitempty"`
	Name   string `json:"name,omitempty"`
	// Label, if it is set, keeps the term for the entities with that label.
	Label string `json:"label,omitempty"`
	// Priority ranks the codes that share a name: the highest comes first.
	Priority int `json:"priority,omitempty"`
}

// Terms returns a term for each mention of a valid corpus, with its label and
// its best link's code, or a composite's as 11+22. They can stand in for a gazetteer.
// PubTator's -1 and - are no code.
func (c Corpus) Terms() (terms []Term) {
	for _, m := range c.Mentions() {
		term := Term{Name: strings.Join(strings.Fields(m.Text), " "), Label: m.Label}
		if code := codes.Tidy(strings.Join(m.Codes(), "+")); code != "" {
			term.System, term.Code = m.Links[0].System, code
		}
		if term.Name != "" {
			terms = append(terms, term)
		}
	}
	return terms
}
