package medspan

import "slices"

// An Assertion says whether a mention holds. Its flags are independent, and with none
// set the patient has the condition now. Package assertion finds them.
type Assertion struct {
	// Negated: "no fever".
	Negated bool `json:"negated,omitempty"`
	// Uncertain: "possible pneumonia".
	Uncertain bool `json:"uncertain,omitempty"`
	// Hypothetical: "return if fever".
	Hypothetical bool `json:"hypothetical,omitempty"`
	// Historical: "history of asthma".
	Historical bool `json:"historical,omitempty"`
	// Family: "mother with asthma".
	Family bool `json:"family,omitempty"`
	// Cues are the words of the document that set the flags, in order.
	Cues []Span `json:"-"`
}

func (a *Assertion) clone() *Assertion {
	if a == nil {
		return nil
	}
	clone := *a
	clone.Cues = slices.Clone(a.Cues)
	return &clone
}
