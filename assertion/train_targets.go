package assertion

import (
	"fmt"
	"maps"
	"slices"

	"github.com/medspan/medspan"
)

// maxValues is far more than a graded attribute has, and far fewer than free text does.
const maxValues = 100

// findTargets returns what the recipe asks for, as far as the corpus labels it.
func findTargets(corpus medspan.Corpus, recipe *Recipe) (targets []*target, err error) {
	var entities []medspan.Entity
	for _, doc := range corpus {
		entities = append(entities, doc.Entities...)
	}
	needed := max(recipe.MinMarked, 1)
	for _, name := range learnableFlags {
		t := &target{Name: name}
		covered := t.findLabels(entities, needed)
		t.OtherLabels = 2*covered > len(entities)
		if covered > 0 && slices.Contains(recipe.Flags, name) {
			targets = append(targets, t)
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(recipe.Attributes))) {
		t, err := attributeTarget(name, entities)
		if err != nil {
			return nil, err
		}
		targets = append(targets, t)
	}
	if len(targets) == 0 {
		return nil, fmt.Errorf("there is nothing to learn: no flag of %v is set on %d training mentions of one label; %s", recipe.Flags, needed, listAttributes(entities))
	}
	return targets, nil
}

func attributeTarget(name string, entities []medspan.Entity) (*target, error) {
	values := map[string]bool{}
	for _, e := range entities {
		if value, has := e.Attrs[name]; has {
			values[value] = true
		}
	}
	switch {
	case len(values) == 0:
		return nil, fmt.Errorf("no training mention has the attribute %q; %s", name, listAttributes(entities))
	case len(values) > maxValues:
		return nil, fmt.Errorf("the attribute %q has %d values, and a classifier learns at most %d: group them, or leave it out", name, len(values), maxValues)
	}
	t := &target{Name: name, Values: slices.Sorted(maps.Keys(values))}
	t.findLabels(entities, 1)
	return t, nil
}

// findLabels gives the target the labels on which it is marked at least so many times,
// and counts the entities that have one of them.
func (t *target) findLabels(entities []medspan.Entity, needed int) (covered int) {
	all, marked := map[string]int{}, map[string]int{}
	for _, e := range entities {
		all[e.Label]++
		if t.classOf(e) > 0 {
			marked[e.Label]++
		}
	}
	for _, label := range slices.Sorted(maps.Keys(marked)) {
		if marked[label] >= needed {
			t.Labels, covered = append(t.Labels, label), covered+all[label]
		}
	}
	return covered
}

// listAttributes ends an error with what could have been asked for.
func listAttributes(entities []medspan.Entity) string {
	names := map[string]bool{}
	for _, e := range entities {
		for name := range e.Attrs {
			names[name] = true
		}
	}
	if len(names) == 0 {
		return "the corpus has no attributes"
	}
	return fmt.Sprintf("the corpus has the attributes %q", slices.Sorted(maps.Keys(names)))
}

// mainLanguages returns the languages that have a fair share of the mentions, given their
// counts. That leaves out those of a few short texts that were recognised wrongly.
func mainLanguages(mentions map[string]int) (codes []string) {
	const leastShare = 0.02
	total := 0
	for _, count := range mentions {
		total += count
	}
	for code, count := range mentions {
		if code != "" && float64(count) >= leastShare*float64(total) {
			codes = append(codes, code)
		}
	}
	slices.Sort(codes)
	return codes
}
