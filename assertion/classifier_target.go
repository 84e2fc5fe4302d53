package assertion

import (
	"cmp"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/flags"
)

var learnableFlags = flags.Names[:]

// flagByName returns the field of an assertion that one of learnableFlags names.
func flagByName(a *medspan.Assertion, name string) *bool {
	return [...]*bool{&a.Negated, &a.Uncertain, &a.Hypothetical, &a.Historical, &a.Family}[slices.Index(learnableFlags, name)]
}

// A target is a flag or an attribute that one head of a classifier predicts. Its
// class 0 is a mention without it. Class 1 sets the flag, and class i gives Values[i-1].
type target struct {
	Name string `json:"name"`
	// Values are an attribute's, sorted. A flag has none.
	Values []string `json:"values,omitempty"`
	// Labels are those of the entities on which the training corpus marks it.
	Labels []string `json:"labels"`
	// OtherLabels says that a flag also applies to labels that training never saw. It
	// does if most of the training mentions have one of its Labels.
	OtherLabels bool `json:"other_labels,omitempty"`
	// Evidence is added to a flag's log odds where the rules do not set it, and where they do.
	Evidence [2]float32 `json:"evidence,omitzero"`
}

func (t *target) isFlag() bool { return len(t.Values) == 0 }

func (t *target) classes() int { return 1 + max(len(t.Values), 1) }

// classOf returns an entity's class, or -1 for a value that training did not see.
func (t *target) classOf(e medspan.Entity) int {
	if t.isFlag() {
		if e.Assertion != nil && *flagByName(e.Assertion, t.Name) {
			return 1
		}
		return 0
	}
	value, has := e.Attrs[t.Name]
	if !has {
		return 0
	}
	i, known := slices.BinarySearch(t.Values, value)
	if !known {
		return -1
	}
	return 1 + i
}

// decide returns the best class, given a head's logits and the rules' verdict, which may be nil.
func (t *target) decide(logits []float32, verdict *medspan.Assertion) int {
	if !t.isFlag() || verdict == nil {
		return slices.Index(logits, slices.Max(logits))
	}
	if logits[1]-logits[0]+t.Evidence[t.classOf(medspan.Entity{Assertion: verdict})] > 0 {
		return 1
	}
	return 0
}

// assign gives an entity a class. The entity owns its Assertion and its Attrs.
func (t *target) assign(e *medspan.Entity, class int) {
	switch {
	case t.isFlag():
		e.Assertion = cmp.Or(e.Assertion, &medspan.Assertion{})
		flag := flagByName(e.Assertion, t.Name)
		if *flag && class == 0 {
			e.Assertion.Cues = nil // any of them may be the one that was overruled
		}
		*flag = class == 1
	case class == 0:
		delete(e.Attrs, t.Name)
	case e.Attrs == nil:
		e.Attrs = map[string]string{t.Name: t.Values[class-1]}
	default:
		e.Attrs[t.Name] = t.Values[class-1]
	}
}
