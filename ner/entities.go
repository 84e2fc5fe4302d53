package ner

import (
	"slices"
	"unique"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/reading"
)

// newEntity returns a mention of a text, with the section that it lies in.
func newEntity(text *reading.Text, span medspan.Span, label string, score float64) medspan.Entity {
	return medspan.Entity{Span: span, Label: label, Score: score, Section: medspan.SectionKind(text.SectionAt(span.Start))}
}

// packedEntities holds entities of [newEntity] in a quarter of their memory, until all
// of a document's are there. A list of them that grew would take twice its size.
type packedEntities struct {
	lists [][]packedEntity
	count int
}

type packedEntity struct {
	span  medspan.Span
	score float64
	kind  unique.Handle[entityKind]
}

type entityKind struct {
	label   string
	section medspan.SectionKind
}

func (p *packedEntities) add(entities []medspan.Entity) {
	list := make([]packedEntity, len(entities))
	for i, e := range entities {
		list[i] = packedEntity{e.Span, e.Score, unique.Make(entityKind{e.Label, e.Section})}
	}
	p.lists, p.count = append(p.lists, list), p.count+len(list)
}

// unpack returns the entities, and empties p.
func (p *packedEntities) unpack() []medspan.Entity {
	entities := make([]medspan.Entity, 0, p.count)
	for _, list := range p.lists {
		for _, e := range list {
			kind := e.kind.Value()
			entities = append(entities, medspan.Entity{Span: e.span, Label: kind.label, Score: e.score, Section: kind.section})
		}
	}
	*p = packedEntities{}
	return entities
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
			fillFrom(&doc.Entities[i], e)
		}
		return duplicate
	})...)
}
