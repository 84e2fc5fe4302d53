package ner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/fold"
	"github.com/medspan/medspan/internal/text/offsets"
	"github.com/medspan/medspan/internal/text/segment"
)

// GazetteerConfig holds the options of [NewGazetteer]. Its zero value is the default.
type GazetteerConfig struct {
	// IgnoreCase lets "TOS" match "tos", and IgnoreAccents "nausea" match "náusea".
	// "año" never matches "ano".
	IgnoreCase, IgnoreAccents bool
}

func (c GazetteerConfig) ignored() (ignore fold.Ignore) {
	if c.IgnoreCase {
		ignore |= fold.Case
	}
	if c.IgnoreAccents {
		ignore |= fold.Accents
	}
	return ignore
}

// A Gazetteer finds the names of a list of terms. It is safe for concurrent use.
//
// A name matches whole words, with any white space between them except an empty
// line. Where matches overlap, the one that starts first is kept. If several
// start there, the longest is kept.
type Gazetteer struct {
	label string
	cfg   GazetteerConfig
	// The names form a trie of words, whose root is node 0.
	words    map[string]int32
	children map[branch]int32
	// For each node, ends says whether a name ends there, and links has that name's codes.
	ends  []bool
	links [][]medspan.Link
}

type branch struct{ node, word int32 }

// NewGazetteer returns a gazetteer whose matches have the label. It leaves out
// the terms that are kept for another label. Terms need no code.
func NewGazetteer(label string, terms []medspan.Term, cfg *GazetteerConfig) (*Gazetteer, error) {
	terms = slices.DeleteFunc(slices.Clone(terms), func(term medspan.Term) bool { return cmp.Or(term.Label, label) != label })
	slices.SortStableFunc(terms, func(a, b medspan.Term) int { return cmp.Compare(b.Priority, a.Priority) })
	switch {
	case label == "":
		return nil, errors.New("a gazetteer needs a label")
	case len(terms) == 0:
		return nil, fmt.Errorf("a gazetteer needs terms, and there are none for the label %s", label)
	}
	g := &Gazetteer{label: label, cfg: *cmp.Or(cfg, &GazetteerConfig{}), words: map[string]int32{}, children: map[branch]int32{}}
	for _, term := range terms {
		if err := g.add(term); err != nil {
			return nil, fmt.Errorf("the term %q with the code %q: %w", term.Name, term.Code, err)
		}
	}
	return g, nil
}

func (g *Gazetteer) add(term medspan.Term) error {
	if !utf8.ValidString(term.Name) {
		return medspan.ErrInvalidUTF8
	}
	var node int32
	for _, span := range segment.Words(term.Name) {
		word := intern(g.words, fold.Text(term.Name[span.Start:span.End], g.cfg.ignored()))
		node = intern(g.children, branch{node, word})
	}
	if node == 0 {
		return errors.New("the name is blank")
	}
	for len(g.ends) <= int(node) {
		g.ends, g.links = append(g.ends, false), append(g.links, nil)
	}
	links := g.links[node]
	if term.Code != "" && !slices.ContainsFunc(links, func(l medspan.Link) bool { return l.Code == term.Code && l.System == term.System }) {
		links = append(links, medspan.Link{System: term.System, Code: term.Code, Name: term.Name, Score: 1})
	}
	g.ends[node], g.links[node] = true, links
	return nil
}

// intern returns a key's number. A new key gets the next number, starting at 1.
func intern[K comparable](numbers map[K]int32, key K) int32 {
	if numbers[key] == 0 {
		numbers[key] = int32(len(numbers) + 1)
	}
	return numbers[key]
}

// lookUpWords returns the spans of a text's words and their numbers. A word that
// is in no name has the number 0.
func (g *Gazetteer) lookUpWords(text string) ([]offsets.Span, []int32) {
	spans := segment.Words(text)
	words, folded := make([]int32, len(spans)), make([]byte, 0, 64)
	for i, span := range spans {
		folded = fold.Append(folded[:0], text[span.Start:span.End], g.cfg.ignored())
		words[i] = g.words[string(folded)]
	}
	return spans, words
}

// Annotate adds the matches to each document, with a score of 1. Their links
// are the codes of the name, by the terms' priority and then their order.
func (g *Gazetteer) Annotate(ctx context.Context, docs ...*medspan.Document) error {
	return editDocuments(ctx, docs, func(doc *medspan.Document) { doc.Add(g.matches(doc.Text)...) })
}

func (g *Gazetteer) matches(text string) (found []medspan.Entity) {
	spans, words := g.lookUpWords(text)
	for first := 0; first < len(words); first++ {
		var node, name int32
		last := -1
		for i := first; i < len(words) && words[i] != 0; i++ {
			node = g.children[branch{node, words[i]}]
			if node == 0 || i > first && hasEmptyLine(text[spans[i-1].End:spans[i].Start]) {
				break
			}
			if g.ends[node] {
				last, name = i, node
			}
		}
		if last >= 0 {
			span := medspan.Span{Start: spans[first].Start, End: spans[last].End}
			found = append(found, medspan.Entity{Span: span, Label: g.label, Score: 1, Links: slices.Clone(g.links[name])})
			first = last
		}
	}
	return found
}

func hasEmptyLine(gap string) bool {
	return strings.Count(gap, "\n") > 1 || strings.Count(gap, "\r") > 1
}
