package ner

import (
	"iter"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/segment"
)

// Tokens and logits take some fifty times the memory of their text, so a call
// goes through its text in rounds.
const (
	// sectionSize is the bytes after which a document is cut at the next
	// sentence break. It keeps any note or article whole.
	sectionSize = 128 << 10
	// roundSize fills a GPU's batches many times.
	roundSize = 8 * sectionSize
)

// A section is a part of a document that is tagged as a text of its own.
type section struct {
	doc    int // its document's place in the call
	offset int
	text   string

	entities []medspan.Entity
	err      error
}

// rounds yields the sections of the valid documents, and notes the others' failures.
func rounds(docs []*medspan.Document, failures []error) iter.Seq[[]section] {
	return func(yield func([]section) bool) {
		var round []section
		size := 0
		for i, doc := range docs {
			failures[i] = doc.Validate()
			for offset := 0; failures[i] == nil && offset < len(doc.Text); {
				rest := doc.Text[offset:]
				end := segment.SectionEnd(rest, sectionSize)
				round = append(round, section{doc: i, offset: offset, text: rest[:end]})
				if offset, size = offset+end, size+end; size >= roundSize {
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
