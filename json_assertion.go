package medspan

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/medspan/medspan/internal/text/flags"
	"github.com/medspan/medspan/internal/text/offsets"
)

// Users had the keys "assertion" and "candidates" before medspan did. So unlike the
// other keys, a value that says more than its field is never dropped.

type jsonAssertion struct {
	Negated      bool       `json:"negated,omitempty"`
	Uncertain    bool       `json:"uncertain,omitempty"`
	Hypothetical bool       `json:"hypothetical,omitempty"`
	Historical   bool       `json:"historical,omitempty"`
	Family       bool       `json:"family,omitempty"`
	Cues         []jsonSpan `json:"cues,omitempty"`
}

func storedAssertion(a *Assertion, points func(Span) jsonSpan) *jsonAssertion {
	if a == nil {
		return nil
	}
	return &jsonAssertion{a.Negated, a.Uncertain, a.Hypothetical, a.Historical, a.Family, mapSlice(a.Cues, points)}
}

// assertion leaves the cues as the file counts them, for [locateCues].
func (a *jsonAssertion) assertion() *Assertion {
	if a == nil {
		return nil
	}
	cues := mapSlice(a.Cues, func(s jsonSpan) Span { return s.span() })
	return &Assertion{a.Negated, a.Uncertain, a.Hypothetical, a.Historical, a.Family, cues}
}

// locateCues converts the cues to bytes, in the way that the document's mentions are counted.
func locateCues(a *Assertion, locator *offsets.Locator) error {
	if a == nil {
		return nil
	}
	for i, cue := range a.Cues {
		spans, err := locator.Locate(offsets.Claim{Spans: []offsets.Span{cue}})
		if err != nil {
			return fmt.Errorf("cue %d of its assertion: %w", i+1, err)
		}
		a.Cues[i] = spans[0]
	}
	return nil
}

// readAssertion takes an object with none but medspan's keys, or with at least one flag.
func readAssertion(value json.RawMessage) (*jsonAssertion, fit) {
	keys, fits := readAs[jsonObject](value)
	if keys == nil {
		return nil, fits
	}
	var a Assertion
	hasFlag := false
	for i, flag := range a.fields() {
		if given := keys[flags.Names[i]]; given != nil {
			if json.Unmarshal(given, flag) != nil {
				return nil, foreign
			}
			hasFlag = true
		}
	}
	stored := storedAssertion(&a, nil)
	cues, _ := readAs[[]jsonSpan](keys["cues"])
	if len(cues) > 0 && !slices.Contains(cues, jsonSpan{}) {
		stored.Cues = cues
	}
	written, _ := json.Marshal(stored) // flags and numbers always marshal
	switch {
	case bytes.Equal(written, value) || sameJSON(written, value):
		return stored, exact
	case hasFlag:
		return stored, loose
	}
	return nil, foreign
}

func sameJSON(a, b json.RawMessage) bool {
	var first, second any
	return json.Unmarshal(a, &first) == nil && json.Unmarshal(b, &second) == nil && reflect.DeepEqual(first, second)
}

// readCandidates takes only links as medspan writes them.
func readCandidates(value json.RawMessage) ([]Link, fit) {
	links, fits := readLinks(value)
	if fits != exact || slices.ContainsFunc(links, func(link Link) bool { return link.Code == "" }) {
		return nil, foreign
	}
	return links, exact
}

// putBeside is put, but that a value which the field no longer holds moves to a key of the user's.
func putBeside[T any](o *objectWriter, key string, value T, read valueReader[T]) {
	if given := o.custom[key]; given != nil {
		if before, _ := read(given); !isZero(before) && !reflect.DeepEqual(before, value) {
			moveAside(o.custom, key)
		}
	}
	put(o, key, value, read)
}
