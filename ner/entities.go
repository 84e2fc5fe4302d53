package ner

import (
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/reading"
)

// newEntity returns a mention of a text, with the section that it lies in.
func newEntity(text *reading.Text, span medspan.Span, label string, score float64) medspan.Entity {
	return medspan.Entity{Span: span, Label: label, Score: score, Section: medspan.SectionKind(text.SectionAt(span.Start))}
}

// addNew adds the entities that a document does not have yet, so that annotating
// it twice adds nothing the second time. It takes found over.
func addNew(doc *medspan.Document, found []medspan.Entity) {
	if len(doc.Entities) == 0 && len(found) > 0 {
		doc.Entities = found // a long document's are too many to copy
		doc.Add()
		return
	}
	present := make(map[entityKey]int, len(doc.Entities))
	for i, e := range doc.Entities {
		present[keyOf(e)] = i
	}
	doc.Add(slices.DeleteFunc(found, func(e medspan.Entity) bool {
		i, duplicate := present[keyOf(e)]
		if duplicate {
			copyLinks(&doc.Entities[i], e)
		}
		return duplicate
	})...)
}
