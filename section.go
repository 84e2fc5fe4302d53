package medspan

// A SectionKind says what a part of a clinical note is about.
type SectionKind string

// The kinds of section that headings are sorted into.
const (
	SectionHistory        SectionKind = "history"
	SectionFamilyHistory  SectionKind = "family-history"
	SectionPresentIllness SectionKind = "present-illness"
	SectionExamination    SectionKind = "examination"
	SectionResults        SectionKind = "results"
	SectionMedication     SectionKind = "medication"
	SectionAllergies      SectionKind = "allergies"
	SectionAssessment     SectionKind = "assessment"
	SectionPlan           SectionKind = "plan"
)
