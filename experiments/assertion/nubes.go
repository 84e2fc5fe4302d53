package main

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/medspan/medspan"
)

// nubesReader makes a document of each line, since NUBes has sentences in no order. mentionsOf
// picks what to assess. NUBes marks no affirmed disorder, so only its words give a precision.
func nubesReader(mentionsOf func(*medspan.Document) []medspan.Span) func(fs.FS, bool) (medspan.Corpus, error) {
	return func(data fs.FS, test bool) (medspan.Corpus, error) {
		samples := []int{1, 2, 3, 4, 5, 6, 7, 8}
		if test {
			samples = []int{9, 10}
		}
		var sentences medspan.Corpus
		for _, sample := range samples {
			corpus, err := readBrat(data, fmt.Sprintf("nubes/SAMPLE-%03d", sample), "es")
			if err != nil {
				return nil, err
			}
			for _, doc := range corpus {
				sentences = append(sentences, linesOf(doc, mentionsOf(doc))...)
			}
		}
		return sentences, nil
	}
}

func disordersOf(doc *medspan.Document) (spans []medspan.Span) {
	for _, e := range doc.Entities {
		if e.Label == "DISO" {
			spans = append(spans, e.Span)
		}
	}
	return spans
}

var word = regexp.MustCompile(`[\pL\pN]+`)

// wordsOf leaves out the words of the corpus's own cues.
func wordsOf(doc *medspan.Document) (spans []medspan.Span) {
	for _, found := range word.FindAllStringIndex(doc.Text, -1) {
		span := medspan.Span{Start: found[0], End: found[1]}
		isItsCue := func(e medspan.Entity) bool { return e.Overlaps(span) && strings.HasSuffix(e.Label, "Marker") }
		if !slices.ContainsFunc(doc.Entities, isItsCue) {
			spans = append(spans, span)
		}
	}
	return spans
}

func linesOf(doc *medspan.Document, mentions []medspan.Span) (lines medspan.Corpus) {
	negations, doubts := scopesOf(doc, "Neg"), scopesOf(doc, "Uncert")
	start := 0
	for text := range strings.Lines(doc.Text) {
		line := &medspan.Document{ID: doc.ID, Language: "es", Text: text}
		for _, m := range mentions {
			if start <= m.Start && m.End <= start+len(text) {
				holds := func(scope medspan.Span) bool { return scope.Start <= m.Start && m.End <= scope.End }
				truth := &medspan.Assertion{Negated: slices.ContainsFunc(negations, holds), Uncertain: slices.ContainsFunc(doubts, holds)}
				line.Entities = append(line.Entities, medspan.Entity{Span: medspan.Span{Start: m.Start - start, End: m.End - start}, Label: "MENTION", Assertion: truth})
			}
		}
		lines, start = append(lines, line), start+len(text)
	}
	return lines
}

// scopesOf returns the scopes of the cues whose labels have a prefix.
func scopesOf(doc *medspan.Document, prefix string) (scopes []medspan.Span) {
	byID := map[string]medspan.Entity{}
	for _, e := range doc.Entities {
		byID[e.ID] = e
	}
	for _, record := range doc.Extra {
		isScope := strings.HasSuffix(record.Type, "Scope") && len(record.Args) == 2
		if isScope && strings.HasPrefix(byID[record.Args[0].ID].Label, prefix) {
			scopes = append(scopes, byID[record.Args[1].ID].Span)
		}
	}
	return scopes
}
