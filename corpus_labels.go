package medspan

import (
	"maps"
	"slices"
)

// Labels returns the labels in use, sorted.
func (c Corpus) Labels() []string {
	labels := map[string]bool{}
	for _, doc := range c {
		for _, e := range doc.Entities {
			labels[e.Label] = true
		}
	}
	return slices.Sorted(maps.Keys(labels))
}

// RenameLabels returns copies of the documents, in which each label that is a
// key of names has become its value. Two labels may swap, or become one.
func (c Corpus) RenameLabels(names map[string]string) Corpus {
	renamed := mapSlice(c, (*Document).Clone)
	for _, doc := range renamed {
		for i, e := range doc.Entities {
			if name, ok := names[e.Label]; ok {
				doc.Entities[i].Label = name
			}
		}
	}
	return renamed
}

// KeepLabels returns copies of the documents with only the entities that have
// one of the labels, and without the records that refer to the others.
func (c Corpus) KeepLabels(labels ...string) Corpus {
	kept := mapSlice(c, (*Document).Clone)
	for _, doc := range kept {
		doc.Entities = slices.DeleteFunc(doc.Entities, func(e Entity) bool { return !slices.Contains(labels, e.Label) })
		doc.dropDanglingRecords()
	}
	return kept
}
