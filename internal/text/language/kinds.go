package language

import "slices"

// The kinds of section.
const (
	History        = "history"
	FamilyHistory  = "family-history"
	PresentIllness = "present-illness"
	Examination    = "examination"
	Results        = "results"
	Medication     = "medication"
	Allergies      = "allergies"
	Assessment     = "assessment"
	Plan           = "plan"
)

// kinds starts with that of a heading that only ends the section before it.
var kinds = [...]string{"", History, FamilyHistory, PresentIllness, Examination, Results, Medication, Allergies, Assessment, Plan}

// loinc has the codes that C-CDA gives its sections.
var loinc = map[string]string{
	History:        "11348-0", // History of past illness
	FamilyHistory:  "10157-6", // History of family member diseases
	PresentIllness: "10164-2", // History of present illness
	Examination:    "29545-1", // Physical findings
	Results:        "30954-2", // Relevant diagnostic tests/laboratory data
	Medication:     "10160-0", // History of medication use
	Allergies:      "48765-2", // Allergies and adverse reactions
	Assessment:     "51848-0", // Evaluation note
	Plan:           "18776-5", // Plan of care note
}

// LOINC returns the code of a kind of section, or "" for anything else.
func LOINC(kind string) string { return loinc[kind] }

// A Heading says what kind of section a heading starts.
type Heading struct {
	// Kind is "" for a heading that only ends the section before it. A reader
	// that knows the section before should ask [Heading.KindAfter] instead.
	Kind string
	// NeedsColon is true of short forms and everyday words, which are headings only before a colon.
	NeedsColon bool

	after [len(kinds)]uint8 // by the kind before: 1 + the index of the kind that replaces Kind, or 0
}

// KindAfter returns the kind of section that the heading starts when it stands
// in a section of the given kind. The Spanish "AP:" is the past history, but
// the lungs' sounds within an examination, and pathology among results.
func (h Heading) KindAfter(section string) string {
	before := slices.Index(kinds[:], section)
	if before < 0 || h.after[before] == 0 {
		return h.Kind
	}
	return kinds[h.after[before]-1]
}

// join returns the heading that is both h and next, such as "Assessment and plan".
// If they disagree, it has the first kind that changes no mention's meaning: what
// follows "Personal and family history" is not all past, nor all a relative's.
func (h Heading) join(next Heading) Heading {
	both := Heading{Kind: h.Kind, NeedsColon: h.NeedsColon && next.NeedsColon}
	switch {
	case h.Kind == next.Kind || !qualifiesMentions(h.Kind):
	case qualifiesMentions(next.Kind):
		both.Kind = ""
	default:
		both.Kind = next.Kind
	}
	return both
}

func qualifiesMentions(kind string) bool {
	return kind == History || kind == FamilyHistory || kind == Allergies
}
