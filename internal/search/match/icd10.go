package match

import "github.com/medspan/medspan/internal/text/codes"

// A category is the first three characters of a code of ICD-10, or "" for any other code.
// ICD-10's names are rubrics, and some say what they mean only under their headings.
type category string

func categoryOf(code string) category { return category(codes.ICD10Category(code)) }

// isHarm is true of the poisonings and of the harms of medical care.
func (c category) isHarm() bool { return c >= "T36" && c <= "T65" || c >= "Y40" && c <= "Y84" }

// isCircumstance is true of the external causes and of the reasons for an encounter,
// in which one word of a name is seldom a finding: "Travel and motion".
func (c category) isCircumstance() bool { return c >= "V" }
