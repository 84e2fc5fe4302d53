package terminology

import (
	"cmp"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/codes"
)

// A tree finds a terminology's concepts, by their codes and by its terms.
type tree struct {
	*Terminology
	set *codes.Set
	// places gives the place in Concepts of each number in the set.
	places []uint32
	// conceptOf gives the place in Concepts of each term's concept.
	conceptOf []uint32
}

func refOf(term medspan.Term) codes.Ref {
	return codes.Ref{Label: term.Label, System: term.System, Code: term.Code}
}

// settle puts a terminology in order, in its place: each code has one concept,
// parents and leaves are worked out, and no term names a group.
func (t *Terminology) settle() *tree {
	t.resolveAliases()
	tr := t.gather()
	tr.growICD10()
	for i := range t.Concepts {
		t.Concepts[i].Leaf = true
	}
	for i := range t.Concepts {
		for _, parent := range tr.parents(i) {
			t.Concepts[parent].Leaf = false
		}
	}
	tr.keepTerms("names of ranges and other groups, which are only parents", func(concept uint32) bool { return !t.Concepts[concept].Group })
	return tr
}

// resolveAliases replaces each code that was merged into another.
func (t *Terminology) resolveAliases() {
	merged := map[codes.Ref]string{}
	for _, c := range t.Concepts {
		for _, alias := range c.Aliases {
			merged[c.sibling(alias)], merged[codes.Ref{Label: c.Label, Code: alias}] = c.Code, c.Code
		}
	}
	if len(merged) == 0 {
		return
	}
	for _, c := range t.Concepts {
		if len(c.Parents) > 0 && c.System != "" { // it is still in use
			delete(merged, c.ref())
			delete(merged, codes.Ref{Label: c.Label, Code: c.Code})
		}
	}
	for i, c := range t.Concepts {
		t.Concepts[i].Code = cmp.Or(merged[c.ref()], c.Code)
	}
	for i, term := range t.Terms {
		t.Terms[i].Code = cmp.Or(merged[refOf(term)], term.Code)
	}
}

// gather merges the concepts that have one code, and adds one for each term that has none.
func (t *Terminology) gather() *tree {
	given := t.Concepts
	firsts, set := codes.Group(len(given)+len(t.Terms), func(i int) codes.Ref {
		if i < len(given) {
			return given[i].ref()
		}
		return refOf(t.Terms[i-len(given)])
	})
	places := make([]uint32, len(firsts))
	t.Concepts = make([]Concept, 0, len(given))
	for i, first := range firsts {
		if int(first) != i {
			continue
		}
		places[i] = uint32(len(t.Concepts))
		if i < len(given) {
			t.Concepts = append(t.Concepts, given[i])
		} else {
			term := t.Terms[i-len(given)]
			t.Concepts = append(t.Concepts, Concept{System: term.System, Code: term.Code, Label: term.Label, Name: term.Name})
		}
	}
	for i, first := range firsts {
		places[i] = places[first]
		concept := &t.Concepts[places[i]]
		if i >= len(given) {
			concept.Name = cmp.Or(concept.Name, t.Terms[i-len(given)].Name)
		} else if int(first) != i {
			concept.merge(given[i])
		}
	}
	return &tree{Terminology: t, set: set, places: places, conceptOf: slices.Clone(places[len(given):])}
}

func (c *Concept) merge(other Concept) {
	c.Name, c.Group = cmp.Or(c.Name, other.Name), c.Group || other.Group
	c.Parents, c.Aliases = union(c.Parents, other.Parents...), union(c.Aliases, other.Aliases...)
	c.CrossReferences = union(c.CrossReferences, other.CrossReferences...)
}

// union returns a list with the items that it lacks. It never writes to the list's array, which may be shared.
func union[T comparable](list []T, items ...T) []T {
	list = slices.Clip(list)
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// find returns the place of a code's concept.
func (tr *tree) find(ref codes.Ref) (place int, found bool) {
	number, found := tr.set.Find(ref)
	if !found {
		return 0, false
	}
	return int(tr.places[number]), true
}

// parents returns the places of those parents of a concept that the terminology has.
func (tr *tree) parents(place int) (parents []int) {
	c := tr.Concepts[place]
	for _, code := range c.Parents {
		parent, found := tr.find(c.sibling(code))
		if found && parent != place {
			parents = append(parents, parent)
		}
	}
	return parents
}

// keepTerms removes the terms of the other concepts, and reports them as what.
func (tr *tree) keepTerms(what string, keep func(concept uint32) bool) {
	kept := 0
	for i, concept := range tr.conceptOf {
		if keep(concept) {
			tr.Terms[kept], tr.conceptOf[kept] = tr.Terms[i], concept
			kept++
		}
	}
	tr.Report.leaveOut(what, len(tr.Terms)-kept)
	tr.Terms, tr.conceptOf = tr.Terms[:kept], tr.conceptOf[:kept]
}
