package el

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/limit"
	"github.com/medspan/medspan/internal/search/index"
	"github.com/medspan/medspan/internal/text/offsets"
	"github.com/medspan/medspan/internal/text/shortform"
)

// Link returns the links of each text, best first, from the terms of every
// label. A link has its concept's preferred name, and the score of the
// concept's nearest name. A blank text has none. A text that is wrapped over
// lines, even inside a word, links as it does on one line.
func (l *Linker) Link(ctx context.Context, texts ...string) ([][]medspan.Link, error) {
	links, requests := make([][]medspan.Link, len(texts)), make([]request, len(texts))
	for i, text := range texts {
		requests[i] = request{text: text, links: &links[i]}
	}
	if err := l.link(ctx, len(requests), slices.Values(requests)); err != nil {
		return nil, err
	}
	return links, nil
}

// LinkMentions replaces the links of mentions, each from the terms for its
// label. A mention whose label has no terms keeps its links. After an error no
// mention has changed.
//
// texts may be nil. If it has a mention's document, an abbreviation that the
// document defines, as in "insuficiencia cardiaca (IC)", is spelled out first.
func (l *Linker) LinkMentions(ctx context.Context, mentions []medspan.Mention, texts medspan.Corpus) error {
	requests, byDocument := make([]request, len(mentions)), map[string][]int{}
	for i, m := range mentions {
		requests[i] = request{text: m.Text, label: m.Label, links: &mentions[i].Links}
		id := strings.TrimSuffix(m.Document, ".txt")
		byDocument[id] = append(byDocument[id], i)
	}
	for _, doc := range texts {
		if indexes := byDocument[strings.TrimSuffix(doc.ID, ".txt")]; len(indexes) > 0 {
			note, points := l.noteOf(doc), offsets.New(doc.Text)
			for _, i := range indexes {
				requests[i].note = note
				requests[i].text, requests[i].at = textIn(doc, points, mentions[i])
			}
		}
	}
	return l.link(ctx, len(requests), slices.Values(requests))
}

// link sets the links of all the requests, or of none. It keeps little of each, since a
// long document has many mentions and few distinct ones.
func (l *Linker) link(ctx context.Context, count int, requests iter.Seq[request]) error {
	release, err := l.hold()
	if err != nil {
		return err
	}
	defer release()
	dense := l.settings.DenseWeight > 0
	if dense {
		if _, err := l.embedder.encoder.Embed(ctx); err != nil { // with no texts, this only checks that the encoder is usable
			return err
		}
	}

	type target struct {
		links *[]medspan.Link
		query int
	}
	var queries []query // the distinct ones
	targets, places := make([]target, 0, count), map[query]int{}
	for r := range requests {
		if err := limit.Document.Check("the text", len(r.text)); err != nil {
			return fmt.Errorf("mention %d: %w", len(targets), err)
		}
		if !utf8.ValidString(r.text) {
			return fmt.Errorf("mention %d: %w", len(targets), medspan.ErrInvalidUTF8)
		}
		q := l.queryOf(r)
		if _, seen := places[q]; !seen {
			places[q], queries = len(queries), append(queries, q)
		}
		targets = append(targets, target{r.links, places[q]})
	}
	found := map[query][]medspan.Link{}
	err = l.eachSearch(ctx, queries, dense, func(s index.Search) error {
		links, err := l.index.Search(ctx, s)
		for i := range links {
			kept := slices.DeleteFunc(links[i], func(link medspan.Link) bool { return link.Score < l.settings.Threshold })
			found[query{s.Texts[i], s.Label}] = l.inTargetSystem(kept)
		}
		return err
	})
	if err != nil {
		return err
	}
	for _, t := range targets {
		if q := queries[t.query]; l.index.Serves(q.label) {
			*t.links = append([]medspan.Link(nil), found[q]...)
		}
	}
	return nil
}

// eachSearch groups the distinct queries into searches, with their vectors if
// dense is set. The caller holds the linker.
func (l *Linker) eachSearch(ctx context.Context, queries []query, dense bool, run func(index.Search) error) (err error) {
	textsOf, seen := map[string][]string{}, map[query]bool{}
	for _, q := range queries {
		if !seen[q] && q.text != "" && l.index.Serves(q.label) {
			seen[q], textsOf[q.label] = true, append(textsOf[q.label], q.text)
		}
	}
	for label, all := range textsOf {
		for texts := range slices.Chunk(all, embedChunk) {
			s := index.Search{Texts: texts, Label: label, DenseWeight: l.settings.DenseWeight, Candidates: l.settings.Candidates, Threads: l.threads}
			if dense {
				s.Device = l.embedder.model().Device()
				if s.Vectors, err = l.embedder.embedMentions(ctx, texts); err != nil {
					return err
				}
			}
			if err := run(s); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// Annotate links the documents' entities as [Linker.LinkMentions] does, with
// their abbreviations spelled out unless [Config.KeepAbbreviations] is set.
//
// With no documents it only checks that the linker and its encoder can still answer.
func (l *Linker) Annotate(ctx context.Context, docs ...*medspan.Document) error {
	var failures []error
	count := 0
	notes := map[*medspan.Document]*shortform.Note{} // of the documents to link
	for _, doc := range docs {
		if err := doc.Validate(); err != nil {
			failures = append(failures, &medspan.DocumentError{Document: doc, Err: err})
		} else if len(doc.Entities) > 0 {
			notes[doc] = l.noteOf(doc)
			count += len(doc.Entities)
		}
	}
	requests := func(yield func(request) bool) {
		for _, doc := range docs {
			note, wanted := notes[doc]
			for i := 0; wanted && i < len(doc.Entities); i++ {
				e := &doc.Entities[i]
				if !yield(request{text: doc.TextOf(*e), label: e.Label, links: &e.Links, note: note, at: e.Start}) {
					return
				}
			}
		}
	}
	if err := l.link(ctx, count, requests); err != nil {
		return err
	}
	return errors.Join(failures...)
}
