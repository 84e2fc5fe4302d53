package medspan

import (
	"slices"

	"github.com/medspan/medspan/internal/files/jsonkeys"
)

// agreesWith reports whether two entities of one span can become one.
func (e Entity) agreesWith(other *Entity) bool {
	for name, value := range e.Attrs {
		if otherValue, ok := other.Attrs[name]; ok && otherValue != value {
			return false
		}
	}
	sameCode := func(a, b Link) bool { return a.Code == b.Code && a.Part == b.Part }
	return e.Label == other.Label && slices.Equal(e.Fragments, other.Fragments) && e.assertsAs(other) &&
		(len(e.Links) == 0 || len(other.Links) == 0 || slices.EqualFunc(e.Links, other.Links, sameCode))
}

// assertsAs also accepts flags that only repeat attributes, which may add up.
func (e Entity) assertsAs(other *Entity) bool {
	return e.Assertion == nil || other.Assertion == nil || e.Assertion.set() == other.Assertion.set() ||
		e.Assertion.isStatedBy(e.Attrs) && other.Assertion.isStatedBy(other.Attrs)
}

// absorb takes from an entity that agrees with this one what this one lacks.
func (e *Entity) absorb(other Entity) {
	if len(e.Links) == 0 && len(other.Links) > 0 {
		e.Links, e.Candidates = other.Links, other.Candidates
	} else if len(e.Candidates) == 0 {
		e.Candidates = other.Candidates
	}
	e.Attrs = union(e.Attrs, other.Attrs, equalStrings)
	switch {
	case other.Assertion == nil:
	case e.Assertion != nil && e.Assertion.set() != other.Assertion.set():
		e.Assertion = AssertionOf(e.Attrs)
	case len(e.Assertion.cues()) == 0:
		e.Assertion = other.Assertion
	}
	e.Custom = unionOfCustom(e.Custom, other.Custom)
	mergeField(&e.Section, &e.Custom, jsonkeys.Section, other.Section)
}
