package ner

import (
	"iter"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/segment"
)

// Tokens and logits take some fifty times the memory of their text, so Annotate
// cuts documents into blocks and tags one round of blocks at a time.
const (
	// blockSize is the length in bytes after which a document is cut at the next
	// sentence break. It is large enough to keep any note or article whole.
	blockSize = 128 << 10
	// roundSize is the bytes of text in a round, enough for many batches on a GPU.
	roundSize = 8 * blockSize
)

// A block is a part of a document that is tagged as a text of its own.
type block struct {
	doc    int // the index of its document in the call
	offset int
	text   string

	entities []medspan.Entity
	err      error
}

// rounds yields the blocks of the valid documents, about roundSize bytes at a
// time. It stores the error of each invalid document in failures.
func rounds(docs []*medspan.Document, failures []error) iter.Seq[[]block] {
	return func(yield func([]block) bool) {
		var round []block
		size := 0
		for i, doc := range docs {
			failures[i] = doc.Validate()
			for offset := 0; failures[i] == nil && offset < len(doc.Text); {
				rest := doc.Text[offset:]
				end := segment.BlockEnd(rest, blockSize)
				round = append(round, block{doc: i, offset: offset, text: rest[:end]})
				offset, size = offset+end, size+end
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
