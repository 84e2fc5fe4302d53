// Package codes says when two codes are the same. A code is opaque, but for the
// lists of ids that MEDIC and its corpora write, and the spellings of ICD-10's.
package codes

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// None is the shared tasks' code for a mention that fits no concept. Two mentions
// with this code are not synonyms.
const None = "NO_CODE"

var (
	// variant matches tmVar's ids, such as p|SUB|P|631|H, whose bars separate fields.
	variant = regexp.MustCompile(`(^|:)[a-z]*\|(SUB|DEL|INS|INDEL|DUP|FS)\|`)
	// commaList matches PubTator's lists, such as D001,D002.
	commaList = regexp.MustCompile(`^([A-Za-z:]*\d+|-1?)(, ?([A-Za-z:]*\d+|-1?))+$`)
	// float matches a code that a spreadsheet made a float of, but not one like ICD-9's 250.0.
	float = regexp.MustCompile(`^\d([.,]\d+)?[eE]\+\d+$|^\d{6,}\.0$`)
)

func isList(code string) bool { return strings.Contains(code, "|") && !variant.MatchString(code) }

func split(code string) []string {
	if !isList(code) {
		return []string{strings.TrimSpace(code)}
	}
	ids := strings.Split(code, "|")
	for i, id := range ids {
		ids[i] = strings.TrimSpace(id)
	}
	return ids
}

// IDs returns the ids of a code, the main one first. They lose the prefixes
// MESH: and OMIM:, which some files write and others do not.
func IDs(code string) []string {
	ids := split(code)
	for i, id := range ids {
		ids[i] = strings.TrimPrefix(strings.TrimPrefix(id, "MESH:"), "OMIM:")
	}
	return ids
}

// Share reports whether two codes have an id in common.
func Share(a, b string) bool {
	others := IDs(b)
	return slices.ContainsFunc(IDs(a), func(id string) bool { return id != "" && slices.Contains(others, id) })
}

// OfMention returns the first id of a mention's code, or "" if it has none.
// PubTator writes -1 or - for a mention that was not linked.
func OfMention(code string) string {
	if commaList.MatchString(code) {
		code = strings.ReplaceAll(code, ",", "|")
	}
	for _, id := range split(code) {
		if id != "" && id != "-" && id != "-1" {
			return id
		}
	}
	return ""
}

// Check returns an error about a code that a row of a file cannot have.
func Check(code string) error {
	switch {
	case slices.Contains(IDs(code), ""):
		return errors.New("the row has no code")
	case strings.ContainsFunc(code, unicode.IsSpace):
		return errors.New("the code has a space in it: a row is a code and then its name, unless a header names the columns code and term")
	case strings.ContainsAny(code, "+.") && float.MatchString(code):
		return fmt.Errorf("the code %s was turned into a number by a spreadsheet, and may have lost digits: export the column as text", code)
	}
	return nil
}
