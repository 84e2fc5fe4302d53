package eval

import (
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/offsets"
)

// ReadCorpus reads a mention TSV as [ReadMentions] does, and joins it with its
// texts. It returns a copy of each of the documents, with the table's mentions
// as its only entities.
//
// A row names its document by ID or by file name. Every span is checked against
// the row's text: the error for one that differs gives the line, and wraps
// [medspan.ErrTextMismatch] or [medspan.ErrInvalidSpan].
func ReadCorpus(r io.Reader, texts medspan.Corpus, cfg *TSVConfig) (medspan.Corpus, error) {
	t, err := openTSV(r, cfg)
	if err != nil {
		return nil, err
	}
	corpus := texts.Unannotated()
	index := newDocumentIndex(corpus)

	type row struct {
		medspan.Mention
		line int
	}
	var rows []row
	claims := map[*medspan.Document][]offsets.Claim{}
	err = t.each(func(m medspan.Mention, line int) bool {
		rows = append(rows, row{m, line})
		if doc, err := index.find(m.Document); err == nil {
			claims[doc] = append(claims[doc], claimOf(&m))
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	locators := map[*medspan.Document]*offsets.Locator{}
	for doc := range claims {
		locators[doc] = offsets.NewLocator(doc.Text, claims[doc])
	}

	for _, row := range rows {
		var spans []offsets.Span
		doc, err := index.find(row.Document)
		if err == nil {
			spans, err = locators[doc].Locate(claimOf(&row.Mention))
		}
		if err == nil {
			doc.Entities = append(doc.Entities, entityAt(spans, row.Mention))
		} else if err := t.Reject(row.line, fmt.Errorf("document %q: %w", row.Document, err), t.Skip); err != nil {
			return nil, err
		}
	}
	for _, doc := range corpus {
		doc.Add() // sorts
	}
	return corpus, nil
}

func claimOf(m *medspan.Mention) offsets.Claim {
	claim := offsets.Claim{Quote: m.Text}
	for _, f := range m.Fragments {
		claim.Spans = append(claim.Spans, offsets.Span{Start: f[0], End: f[1]})
	}
	if len(m.Fragments) == 0 {
		claim.Spans = []offsets.Span{{Start: m.Start, End: m.End}}
	}
	return claim
}

func entityAt(spans []offsets.Span, m medspan.Mention) medspan.Entity {
	e := medspan.Entity{Span: offsets.Cover(spans), Label: m.Label, Links: m.Links, Assertion: m.Assertion, Attrs: m.Attrs}
	if len(spans) > 1 {
		for _, s := range spans {
			e.Fragments = append(e.Fragments, s)
		}
	}
	return e
}

// A documentIndex finds documents by ID or, for those in nested folders, by file name.
type documentIndex struct{ byID, byFileName map[string]medspan.Corpus }

func newDocumentIndex(corpus medspan.Corpus) documentIndex {
	c := documentIndex{map[string]medspan.Corpus{}, map[string]medspan.Corpus{}}
	for _, doc := range corpus {
		id := norm.NFC.String(doc.ID) // macOS may store a file name's accents as separate characters
		c.byID[id] = append(c.byID[id], doc)
		c.byFileName[path.Base(id)] = append(c.byFileName[path.Base(id)], doc)
	}
	return c
}

func (c documentIndex) find(name string) (*medspan.Document, error) {
	name = norm.NFC.String(name)
	stem := strings.TrimSuffix(name, ".txt")
	for _, docs := range []medspan.Corpus{c.byID[name], c.byID[stem], c.byFileName[stem]} {
		if len(docs) == 1 {
			return docs[0], nil
		}
		if len(docs) > 1 {
			return nil, fmt.Errorf("the name fits both %q and %q", docs[0].ID, docs[1].ID)
		}
	}
	return nil, errors.New("no text has this name")
}
