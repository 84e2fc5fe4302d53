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

// Borrowed is the priority of the names that came through another terminology's
// cross-references. It is below that of any source.
const Borrowed = -1 << 20

var (
	// variant matches tmVar's ids, such as p|SUB|P|631|H, whose bars separate fields.
	variant = regexp.MustCompile(`(^|:)[a-z]*\|(SUB|DEL|INS|INDEL|DUP|FS)\|`)
	// commaList matches PubTator's lists, such as D001,D002.
	commaList = regexp.MustCompile(`^([A-Za-z:]*\d+|-1?)(, ?([A-Za-z:]*\d+|-1?))+$`)
	rounded   = regexp.MustCompile(`^\d([.,]\d+)?[eE]\+\d+$`)
	// float matches a code that a spreadsheet made a float of, but not one like ICD-9's 250.0.
	float = regexp.MustCompile(`^\d{6,}\.0$`)
)

// IsRounded reports whether a code or an id is what a spreadsheet makes of a long number, such as 1.63E+16.
func IsRounded(id string) bool { return rounded.MatchString(id) }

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
func OfMention(code string) string {
	for _, id := range split(Tidy(code)) {
		if id != "" {
			return id
		}
	}
	return ""
}

// Composite returns a mention's code with + between the ids of a list. With bars, a
// terminology would take them for the ids of one concept.
func Composite(code string) string {
	ids := slices.DeleteFunc(split(Tidy(code)), func(id string) bool { return id == "" })
	return strings.Join(slices.Compact(ids), "+")
}

// Tidy returns a mention's code with bars between the ids of a list, and without
// the -1 or - that PubTator writes for what was not linked. Any other stays as it is.
func Tidy(code string) string {
	if strings.Contains(code, ",") && commaList.MatchString(code) {
		code = strings.Join(split(strings.ReplaceAll(code, ",", "|")), "|")
	}
	isNone := func(id string) bool { return id == "-" || id == "-1" }
	ids := split(code)
	if !slices.ContainsFunc(ids, isNone) {
		return code
	}
	return strings.Join(slices.DeleteFunc(ids, isNone), "|")
}

// Written is the attribute that keeps a mention's code as its file had it, where [Tidy] changes that.
const Written = "identifier"

// AsWritten returns the spelling in an entity's attributes, if that is still of its code, and else the code.
func AsWritten(code string, attrs map[string]string) string {
	written := attrs[Written]
	if written != "" && Tidy(written) == code {
		return written
	}
	return code
}

// Check returns an error about a code that a row of a file cannot have.
func Check(code string) error {
	switch {
	case slices.Contains(IDs(code), ""):
		return errors.New("the row has no code")
	case strings.ContainsFunc(code, unicode.IsSpace):
		return errors.New("the code has a space in it: a row is a code and then its name, unless a header names the columns code and term")
	case strings.ContainsAny(code, "+.") && (IsRounded(code) || float.MatchString(code)):
		return fmt.Errorf("the code %s was turned into a number by a spreadsheet, and may have lost digits: export the column as text", code)
	}
	return nil
}
