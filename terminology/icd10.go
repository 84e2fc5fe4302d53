package terminology

import (
	"slices"
	"strings"

	"github.com/medspan/medspan/internal/text/codes"
)

// This file reads the tree of ICD-10 from its codes: E11.9 is in E11, which is in E10-E14.

// A span is the categories from first to last.
type span struct{ first, last string }

// spanOf returns the categories of a range such as E10-E14.
func spanOf(code string) (s span, isRange bool) {
	first, last, isRange := strings.Cut(strings.ReplaceAll(code, "–", "-"), "-")
	if !isRange {
		return span{}, false
	}
	s = span{codes.ICD10(first), codes.ICD10(last)}
	return s, len(s.first) == 3 && len(s.last) == 3 && s.first <= s.last
}

func (s span) holds(other span) bool { return s.first <= other.first && other.last <= s.last }

// categoriesOf returns the span of a range, or the one category of a code.
func categoriesOf(code string) (s span, ok bool) {
	if plain := codes.ICD10(code); plain != "" {
		return span{plain[:3], plain[:3]}, true
	}
	return spanOf(code)
}

// isWithin reports whether a code is a root's, or under it, by their spelling.
func isWithin(code, root string) bool {
	if outer, isRange := spanOf(root); isRange {
		inner, ok := categoriesOf(code)
		return ok && outer.holds(inner)
	}
	return codes.ICD10(root) != "" && strings.HasPrefix(codes.ICD10(code), codes.ICD10(root))
}

// icd10Systems returns the places of the concepts of each system whose codes are built as
// ICD-10's. Codes with no system are, if most have that form and some have a dot or are ranges.
func (t *Terminology) icd10Systems() (systems [][]int) {
	bySystem := map[codes.Ref][]int{}
	for i, c := range t.Concepts {
		bySystem[c.sibling("")] = append(bySystem[c.sibling("")], i)
	}
	merged := map[codes.Ref][]int{}
	for ref, places := range bySystem {
		unnamed := ref.System == "" || strings.HasPrefix(ref.System, codes.Private)
		if codes.IsICD10(ref.System) || unnamed && t.looksLikeICD10(places) {
			ref.System = codes.System(ref.System)
			merged[ref] = append(merged[ref], places...)
		}
	}
	for _, places := range merged {
		slices.Sort(places)
		systems = append(systems, places)
	}
	return systems
}

func (t *Terminology) looksLikeICD10(places []int) bool {
	fitting, marked := 0, false
	for _, i := range places {
		code := t.Concepts[i].Code
		if _, fits := categoriesOf(code); fits {
			fitting++
			marked = marked || strings.ContainsAny(code, ".-–")
		}
	}
	return marked && 2*fitting > len(places)
}

// growICD10 makes groups of the ranges. A code's parent is the longest code that it
// starts with or else, unless its source gave one, the narrowest range that holds it.
func (t *Terminology) growICD10() {
	for _, places := range t.icd10Systems() {
		spelled := map[string]string{}
		var ranges []string
		for _, i := range places {
			c := &t.Concepts[i]
			if _, isRange := spanOf(c.Code); isRange {
				c.Group, ranges = true, append(ranges, c.Code)
			} else {
				spelled[codes.ICD10(c.Code)] = c.Code
			}
		}
		rangeAbove := map[span]string{}
		for _, i := range places {
			c := &t.Concepts[i]
			parent := longestPrefix(spelled, codes.ICD10(c.Code))
			categories, fits := categoriesOf(c.Code)
			if parent == "" && len(c.Parents) == 0 && fits {
				if _, known := rangeAbove[categories]; !known {
					rangeAbove[categories] = narrowestRange(ranges, categories)
				}
				parent = rangeAbove[categories]
			}
			if parent != "" && parent != c.Code {
				c.Parents = []string{parent}
			}
		}
	}
}

func longestPrefix(spelled map[string]string, code string) string {
	for n := len(code) - 1; n >= 3; n-- {
		if parent := spelled[code[:n]]; parent != "" {
			return parent
		}
	}
	return ""
}

func narrowestRange(ranges []string, inner span) (narrowest string) {
	var best span
	for _, code := range ranges {
		s, _ := spanOf(code)
		isItself := s == inner && s.first != s.last
		if s.holds(inner) && !isItself && (narrowest == "" || best.holds(s)) {
			narrowest, best = code, s
		}
	}
	return narrowest
}

// wholeICD10 returns the system of a table that is all of ICD-10, or "". Other
// classifications have codes of the same form, but lack some of its chapters.
func wholeICD10(concepts []Concept) string {
	const fewestCodes = 1000
	landmarks := map[string]bool{"A00": true, "E11": true, "I10": true, "J45": true, "O80": true, "R50": true}
	system, fitting := "ICD-10", 0
	for _, c := range concepts {
		code := codes.ICD10(c.Code)
		if code == "" {
			continue
		}
		fitting++
		delete(landmarks, code[:3])
		if len(code) == 7 && code[0] == 'S' && code[6] == 'A' { // an injury's initial encounter
			system = icd10CM
		}
	}
	if len(landmarks) > 0 || fitting < fewestCodes || 10*fitting < 9*len(concepts) {
		return ""
	}
	return system
}
