package terminology

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/medspan/medspan/internal/files/table"
	"github.com/medspan/medspan/internal/text/codes"
)

// This file tells codes and names from headings and titles. A doubtful case is
// refused, so a wrong guess here causes an error and not a wrong term.

// Parts of headings in English, Spanish, French, Italian and Portuguese, as
// [table.Fold] leaves them.
var (
	isHeading = table.Headings(termColumns[colCode], termColumns[colTerm])

	codeHeading    = regexp.MustCompile(`^cod|(code|codigo|codice)s?$|^(icd|ci[emd])(o?\d|o?$)|snomed|^sct|^cui$|^conceptid$|^(umls|mesh|loinc|hpo|omim|atc|orpha)|^(clave|chave|chiave|cle)$`)
	nameHeading    = regexp.MustCompile(`name|^term|term$|^nom$|^nom(e|bre)|descri|libell|literal|denomina|^(title|titulo|titre|titolo)$`)
	synonymHeading = regexp.MustCompile(`s[iy]non[iy]m|^alias|^abb?revia|^(term|name)(\d+|en|es|fr|it|pt)$`)
	// A heading such as parent_code, file_name or term_type is about something else.
	otherHeading = regexp.MustCompile(`parent|padre|file|doc|chapter|capit|categor|(type|status|tag|term(id|code))$`)
)

func suggestsCode(heading string) bool { return suggests(codeHeading, heading) }

func suggestsSynonyms(heading string) bool { return suggests(synonymHeading, heading) }

func suggestsName(heading string) bool {
	return suggests(nameHeading, heading) || suggestsSynonyms(heading) || isMention(heading)
}

func suggests(pattern *regexp.Regexp, heading string) bool {
	folded := table.Fold(heading)
	return pattern.MatchString(folded) && !otherHeading.MatchString(folded)
}

// areHeadings is true where both cells of a row read as headings.
func areHeadings(code, name string) bool {
	return isWord(code) && (isHeading(code) || suggestsCode(code)) && !hasSpace(name) && suggestsName(name)
}

var (
	// certainCode is a letter or Roman numeral, as chapters have, or a prefix and an id.
	certainCode = regexp.MustCompile(`^([A-Za-z]|[IVX]+|\w+:\S*\d\S*)$`)
	// wordStart is a cell with no digit, or with a word before its first.
	wordStart = regexp.MustCompile(`^\D*(\pL{3}|\p{Lo})|^\D+$`)
	year      = regexp.MustCompile(`^(19|20)\d\d$`)
	number    = regexp.MustCompile(`\d+`)
)

// isWord is true of cells such as Clave and CIE10, which are more like a word
// than like R05, HP:0012735 or ORPHA558.
func isWord(cell string) bool {
	startsAsCode := strings.IndexFunc(cell[:min(len(cell), 2)], unicode.IsDigit) >= 0 // as most do; this saves time
	if startsAsCode || cell == codes.None || certainCode.MatchString(cell) || !wordStart.MatchString(cell) {
		return false
	}
	for _, digits := range number.FindAllString(cell, -1) {
		if len(digits) > 2 && !year.MatchString(digits) {
			return false
		}
	}
	return true
}

// sameShape reports whether two codes differ only in their numbers or, if they have
// none, are words in the same case.
func sameShape(a, b string) bool {
	if hasDigit(a) || hasDigit(b) {
		return withoutNumbers(a) == withoutNumbers(b)
	}
	return isWord(a) && isWord(b) && hasLower(a) == hasLower(b) && startsUpper(a) == startsUpper(b)
}

// mayBeHeadings reports whether a first row could be a header in any language,
// given the code of the next row.
func mayBeHeadings(code, name, next string) bool {
	nameIsCode := !hasSpace(name) && hasDigit(name) && !isWord(name)
	switch {
	case code != name && withoutNumbers(code) == withoutNumbers(name): // 0,1 or V1,V2, as data frames write
		return true
	case !isWord(code): // but x,y and dx10,name are headers
		return code != codes.None && (len(code)+len(name) == 2 || isHeading(name) && !sameShape(code, next))
	case nameIsCode, areHeadings(code, name), !sameShape(code, next):
		return true
	}
	// Where the codes are words, a row is a term if it looks like HTA,hipertensión.
	sameInitial := []rune(table.Fold(code))[0] == []rune(table.Fold(name + " "))[0]
	return !hasDigit(code) && !sameInitial && (hasLower(code) || startsUpper(name))
}

// mayBeCode is true of a cell that is not plain words.
func mayBeCode(cell string) bool {
	return !hasSpace(cell) && (hasDigit(cell) || !hasLower(cell) && startsUpper(cell))
}

// looksLikeTerm reports whether two cells are a code and a name, and not a title
// such as "Version,2" or "CIE-10, edition of 2024". known is another code of the
// table, and inPlace says whether code stands in the column of codes.
func looksLikeTerm(code, name, known string, inPlace bool) bool {
	isProse := strings.HasPrefix(name, " ") || strings.HasPrefix(code, " ")
	code = strings.Trim(code, ` "`)
	hasName := strings.ContainsFunc(name, unicode.IsLetter)
	switch {
	case code == "" || hasSpace(code):
		return false
	case !hasName:
		return inPlace && hasDigit(code) && sameShape(code, known) && len(code) == len(known)
	case !inPlace && (!hasDigit(code) || !strings.ContainsFunc(code, unicode.IsLetter)): // could be a year or a date
		return sameShape(code, known) && len(code) > len("2024")
	case !isWord(code) || sameShape(code, known):
		return true
	}
	isLabel := strings.HasSuffix(code, ":") || strings.HasPrefix(code, "#") || startsUpper(code) && hasLower(code)
	return inPlace && !isProse && !isLabel
}

func withoutNumbers(text string) string { return number.ReplaceAllString(text, "0") }

func hasSpace(text string) bool { return strings.ContainsFunc(text, unicode.IsSpace) }
func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }
func hasLower(text string) bool { return strings.ContainsFunc(text, unicode.IsLower) }

func startsUpper(text string) bool { return strings.IndexFunc(text, unicode.IsUpper) == 0 }
