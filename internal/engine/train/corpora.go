package train

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/identity"
	"github.com/medspan/medspan/internal/text/layout"
)

// CheckApart returns an error if a document is in both corpora.
func CheckApart(training, dev medspan.Corpus) error {
	if doc, other := findLeak(training, dev); doc != nil {
		alias := ""
		if other.ID != doc.ID {
			alias = fmt.Sprintf(", where it is %q", other.ID)
		}
		return fmt.Errorf("document %q is in both the training and the dev corpus%s", doc.ID, alias)
	}
	return nil
}

// findLeak returns a training and a dev document that are the same, or of which
// one was made from the other. An equal id is not enough, since numbered
// sentences share ids by chance. Nor is an equal short text, which may well be
// written twice.
func findLeak(training, dev medspan.Corpus) (doc, other *medspan.Document) {
	const minSentences = 3 // texts of this length are not equal by chance
	inDev, longByText, bySource := map[*medspan.Document]bool{}, map[string]*medspan.Document{}, map[string]medspan.Corpus{}
	for _, d := range dev {
		inDev[d] = true
		if len(slices.Collect(layout.Sentences(d.Text, d.Language))) >= minSentences {
			longByText[identityOf(d).TextKey()] = d
		}
		source := identityOf(d).SourceName()
		bySource[source] = append(bySource[source], d)
	}
	for _, d := range training {
		if inDev[d] {
			return d, d
		}
		text := identityOf(d).TextKey()
		if duplicate := longByText[text]; duplicate != nil {
			return d, duplicate
		}
		for _, related := range bySource[identityOf(d).SourceName()] {
			same := identityOf(d).SourceID() != "" && d.Text != "" && text == identityOf(related).TextKey()
			if same || madeFrom(d, related) || madeFrom(related, d) {
				return d, related
			}
		}
	}
	return nil, nil
}

func identityOf(d *medspan.Document) identity.Document {
	return identity.Document{OriginID: d.Origin.ID, ID: d.ID, Text: d.Text}
}

// madeFrom reports whether part is a sentence of whole, or an augmented copy of
// one, in which only the mentions differ.
func madeFrom(part, whole *medspan.Document) bool {
	if part.Origin.ID == "" || part.Text == "" {
		return false
	}
	// The text around part's mentions must occur in whole, in order. That is
	// evidence only if it has a letter, or if all of part occurs.
	rest, from := whole.Text, 0
	evidence := strings.Contains(whole.Text, part.Text)
	for _, e := range append(slices.Clip(part.Entities), medspan.Entity{Span: medspan.Span{Start: len(part.Text)}}) {
		between := part.Text[from:max(from, e.Start)]
		_, after, found := strings.Cut(rest, between)
		if !found {
			return false
		}
		rest, from = after, max(from, e.End)
		evidence = evidence || strings.ContainsFunc(between, unicode.IsLetter)
	}
	return evidence
}

// CheckCorpus returns an error unless the corpus is valid and has entities, all with labels.
func CheckCorpus(name string, corpus medspan.Corpus) error {
	entities := 0
	for _, doc := range corpus {
		err := doc.Validate()
		if err == nil && slices.ContainsFunc(doc.Entities, func(e medspan.Entity) bool { return e.Label == "" }) {
			err = errors.New("an entity has no label")
		}
		if err != nil {
			return fmt.Errorf("the %s corpus: %w", name, &medspan.DocumentError{Document: doc, Err: err})
		}
		entities += len(doc.Entities)
	}
	switch {
	case len(corpus) == 0:
		return fmt.Errorf("the %s corpus is empty", name)
	case entities == 0:
		return fmt.Errorf("the %s corpus has no entities in its %d documents", name, len(corpus))
	}
	return nil
}
