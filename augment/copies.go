package augment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/identity"
)

// A copier cuts a corpus into sentences, and gathers their altered copies.
type copier struct {
	sources, sentences, copies medspan.Corpus
	takenIDs                   map[string]bool
	replacements               []Replacement
}

func newCopier(corpus medspan.Corpus) (*copier, error) {
	if err := check(corpus); err != nil {
		return nil, err
	}
	c := &copier{takenIDs: map[string]bool{}}
	for _, doc := range corpus {
		source := doc.Clone()
		if source.ID == "" && source.Origin.ID == "" { // its copies need a name to remember it by
			source.Origin.ID = identity.Document{Text: source.Text}.Name()
		}
		c.sources, c.takenIDs[source.ID] = append(c.sources, source), true
	}
	c.sentences = c.sources.Sentences()
	return c, nil
}

func check(corpus medspan.Corpus) error {
	for _, doc := range corpus {
		if err := doc.Validate(); err != nil {
			return &medspan.DocumentError{Document: doc, Err: err}
		}
	}
	if !slices.ContainsFunc(corpus, func(doc *medspan.Document) bool { return len(doc.Entities) > 0 }) {
		return errors.New("the corpus has no mentions")
	}
	return nil
}

// add adds a copy of the sentence with the edits, which do not overlap.
func (c *copier) add(sentence *medspan.Document, edits []edit) {
	if len(edits) == 0 {
		return
	}
	slices.SortFunc(edits, func(a, b edit) int { return a.Compare(b.Span) })
	doc := edited(sentence, edits)
	doc.ID = c.newID(sentence)
	c.copies = append(c.copies, doc)
	for _, e := range edits {
		c.replacements = append(c.replacements, Replacement{
			ID: doc.ID, Label: e.mention.Label, Mention: sentence.TextOf(e.mention),
			Old: sentence.Text[e.Start:e.End], New: e.text, Cosine: e.cosine,
		})
	}
}

// newID returns an ID such as "note-1#3+2", for the second copy of the third sentence.
func (c *copier) newID(sentence *medspan.Document) string {
	cut := strings.LastIndexByte(sentence.ID, '#')
	stem := cmp.Or(sentence.ID[:cut], sentence.Origin.ID) + sentence.ID[cut:]
	for n := 1; ; n++ {
		if id := fmt.Sprint(stem, "+", n); !c.takenIDs[id] {
			c.takenIDs[id] = true
			return id
		}
	}
}

func (c *copier) result() (medspan.Corpus, *Report) {
	report := &Report{
		Replacements: c.replacements,
		Before:       countSentences(c.sentences),
		After:        countSentences(slices.Concat(c.sentences, c.copies)),
	}
	return slices.Concat(c.sources, c.copies), report
}

func countSentences(sentences medspan.Corpus) Counts {
	stats := medspan.CountMentions(sentences.Mentions())
	return Counts{Examples: len(sentences), Unique: stats.Unique, Mentions: stats.Mentions}
}
