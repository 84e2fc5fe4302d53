package ner

import (
	"iter"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/offsets"
	"github.com/medspan/medspan/internal/text/reading"
)

// roundSize is the bytes of text that Annotate tags at a time. It fills many
// batches on a GPU, and tokens and logits may take a hundred times as much.
const roundSize = 4 * reading.PartSize

// A part is a span of a document that is tagged as a text of its own.
type part struct {
	offsets.Span
	doc  int // the index of its document in the call
	text *reading.Text

	entities []medspan.Entity
	err      error
}

// rounds yields the parts of the valid documents, about roundSize bytes at a
// time. It stores the error of each invalid document in failures.
func (s splitter) rounds(docs []*medspan.Document, failures []error) iter.Seq[[]part] {
	return func(yield func([]part) bool) {
		var round []part
		size := 0
		for i, doc := range docs {
			failures[i] = doc.Validate()
			if failures[i] != nil {
				continue
			}
			text := s.read(doc)
			for span := range s.parts(text) {
				round = append(round, part{Span: span, doc: i, text: text})
				size += span.End - span.Start
				if size >= roundSize {
					if !yield(round) {
						return
					}
					round, size = nil, 0
				}
			}
		}
		yield(round)
	}
}
