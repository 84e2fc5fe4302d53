package ner

import (
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/offsets"
)

// Most tokenizers cut "(ASA)" and "( ASA )" into different tokens. A tagger that
// has seen only the second takes the first for one word, so every text is
// spaced out for it.

// isSpacedOut reports whether a corpus was rebuilt from tokens, as CoNLL without
// offsets is: most of its commas and full stops stand alone.
func isSpacedOut(corpus medspan.Corpus) bool {
	alone, attached := 0, 0
	for _, doc := range corpus {
		for field := range strings.FieldsSeq(doc.Text) {
			if rest := strings.TrimRight(field, ".,"); rest == "" {
				alone++
			} else if rest != field {
				attached++
			}
		}
	}
	return alone > attached
}

// spaceOut returns a text's words with one space between any two, and their
// spans in the new text.
func spaceOut(text string, words []offsets.Span) (string, []offsets.Span) {
	var spaced strings.Builder
	spans := make([]offsets.Span, len(words))
	for i, word := range words {
		if i > 0 {
			spaced.WriteByte(' ')
		}
		spans[i] = offsets.Span{Start: spaced.Len(), End: spaced.Len() + word.End - word.Start}
		spaced.WriteString(text[word.Start:word.End])
	}
	return spaced.String(), spans
}
