// Package jsonkeys lists the keys that mean something in JSONL. The reader of
// another format must not put one of them among a user's own keys.
package jsonkeys

import (
	"encoding/json"
	"slices"
)

var (
	// Document has medspan's own keys of a document.
	Document = []string{"id", "text", "entities", "meta", "origin", "extra", "version"}
	// Entity has those of an entity.
	Entity = []string{"id", "start", "end", "text", "label", "score", "fragments", "links", "attrs"}
	// ToolLists are where Prodigy, spaCy and doccano keep a document's mentions.
	ToolLists = []string{"ents", "spans", "label", "labels", "annotations"}
	// Reserved has all the keys of a document that a reader of JSONL looks at.
	Reserved = slices.Concat(Document, ToolLists)
)

// IsRejected reports whether a user of Prodigy rejected or ignored a task or a span.
func IsRejected(keys map[string]json.RawMessage) bool {
	answer := string(keys["answer"])
	return answer == `"reject"` || answer == `"ignore"`
}
