package codes

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
)

// Private starts the name of a system that stands for one source with no system
// of its own. Unlike a named system, it takes in no code that has none.
const Private = "source:"

// otherNames maps the names that UMLS, OBO, OMOP, FHIR and translations give to a system.
var otherNames = map[string]string{
	"HTTPSNOMEDINFOSCT": "SNOMEDCT", "HTTPLOINCORG": "LOINC", "LNC": "LOINC", "MSH": "MESH", "HPO": "HP", "MDR": "MEDDRA",
	"UMLSCUI": "UMLS", "NCI": "NCIT", "ORPHANET": "ORPHA", "ORDO": "ORPHA", "MIM": "OMIM",
	"CIE10": "ICD10", "CIM10": "ICD10", "CID10": "ICD10", "ICD10WHO": "ICD10",
	"HTTPHL7ORGFHIRSIDICD10": "ICD10", "HTTPHL7ORGFHIRSIDICD10CM": "ICD10CM",
}

var snomed = regexp.MustCompile(`^(SNOMED(CT)?(US)?|SCT(ID|SPA)?)\d*$`)

// System returns one spelling for all the names of a code system, such as
// "SNOMED CT" and SNOMEDCT_US.
func System(name string) string {
	if strings.HasPrefix(name, Private) {
		return name
	}
	key := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToUpper(r)
		}
		return -1
	}, name)
	if snomed.MatchString(key) {
		return "SNOMEDCT"
	}
	return cmp.Or(otherNames[key], key, name)
}

var icd10 = regexp.MustCompile(`^(ICD|CIE|CIM|CID)10`)

// IsICD10 reports whether a system is ICD-10, or a national modification of its diagnoses.
func IsICD10(system string) bool {
	key := System(system)
	return icd10.MatchString(key) && !strings.Contains(key, "PCS")
}

// ICD10 returns a code in capitals, without its dot, dagger or asterisk, or ""
// if it does not have the form of ICD-10's. France extends some with a +.
func ICD10(code string) string {
	code = strings.ToUpper(strings.TrimRight(code, "†*"))
	if len(code) > 4 && code[3] == '.' {
		code = code[:3] + code[4:]
	}
	const capitals, digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"
	if len(code) < 3 || len(code) > 7 || !strings.Contains(capitals, code[:1]) ||
		!strings.ContainsAny(code[1:3], digits) || strings.Trim(code, capitals+digits+"+") != "" {
		return ""
	}
	return code
}

// ICD10Category returns the first three characters of a code of ICD-10, or "" for any other.
// MeSH's D003092 has the same form, but no code of ICD-10 ends in six digits with no dot.
func ICD10Category(code string) string {
	icd := ICD10(code)
	if icd == "" || len(code) == 7 && strings.Trim(code[1:], "0123456789") == "" {
		return ""
	}
	return icd[:3]
}

// FromCURIE splits a reference such as UMLS:C0010200. The ids of OBO ontologies
// keep their prefix, as their own files write them.
func FromCURIE(curie string) (system, code string, ok bool) {
	system, code, ok = strings.Cut(curie, ":")
	if !ok || system == "" || code == "" || strings.HasPrefix(code, "//") {
		return "", "", false
	}
	switch System(system) {
	case "HP", "MP", "MONDO", "DOID", "EFO", "GO", "CHEBI", "UBERON", "SYMP", "MAXO", "CL", "MPATH", "ORPHA", "OMIM":
		code = curie
	}
	return system, code, true
}
