// Package identity says which source a document comes from, and when two texts
// are the same. Splits and the checks for leaks between them all go by it.
// Checkpoints depend on seeded splits, so its results must never change.
package identity

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
)

// A Document is the part of a medspan.Document that identifies it.
type Document struct {
	// OriginID is set in a sentence or an augmented copy, and names its source.
	OriginID, ID, Text string
}

// Name returns the document's ID, or else a name made from a hash of its text.
func (d Document) Name() string {
	if d.ID != "" {
		return d.ID
	}
	sum := sha256.Sum256([]byte(d.Text))
	return fmt.Sprintf("text-%x", sum[:8])
}

// SourceID is the same for a document, its sentences and their augmented copies.
// It is "" for a document that has neither an ID nor an origin.
func (d Document) SourceID() string {
	if match := copyID.FindStringSubmatch(d.ID); match != nil && d.OriginID == "" {
		return match[1]
	}
	return cmp.Or(d.OriginID, d.ID)
}

// copyID matches the ID of an augmented copy, which names its source even where a format has lost its origin.
var copyID = regexp.MustCompile(`^(.+?)#\d+\+\d+(?:#|$)`)

// IsCopy reports whether augmentation made the document.
func (d Document) IsCopy() bool { return copyID.MatchString(d.ID) }

// SourceName is [Document.SourceID], or else [Document.Name]. It is never "".
func (d Document) SourceName() string {
	if id := d.SourceID(); id != "" {
		return id
	}
	return d.Name()
}

// TextKey is equal for texts that differ only in white space, which formats such
// as CoNLL do not keep.
func (d Document) TextKey() string {
	var key strings.Builder
	for field := range strings.FieldsSeq(d.Text) {
		key.WriteString(field)
	}
	return key.String()
}
