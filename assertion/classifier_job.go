package assertion

import (
	"context"
	"maps"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/reading"
)

// A job is what a classifier has found out about one document.
type job struct {
	doc      *medspan.Document
	text     *reading.Text
	language string
	// verdicts has the rules' for each entity, or nil where they do not know the language.
	verdicts  []*medspan.Assertion
	decisions []decision
}

// A decision gives the entity with some index a class.
type decision struct {
	target        *target
	entity, class int
}

// newJob reads a document, and asks the rules about it.
func (c *Classifier) newJob(ctx context.Context, doc *medspan.Document) (*job, error) {
	if err := doc.Validate(); err != nil {
		return nil, &medspan.DocumentError{Document: doc, Err: err}
	}
	assessed := *doc
	assessed.Entities = slices.Clone(doc.Entities)
	for i := range assessed.Entities {
		assessed.Entities[i].Assertion = nil
	}
	if err := c.rules.Annotate(ctx, &assessed); err != nil {
		return nil, err
	}
	j := &job{doc: doc, text: reading.Read(doc.Text, doc.Language, c.rules.languages)}
	j.language = j.text.Language.Code
	for _, e := range assessed.Entities {
		j.verdicts = append(j.verdicts, e.Assertion)
	}
	return j, nil
}

// finish changes the document.
func (j *job) finish(saved *settings) {
	hasFlags := len(saved.names(true)) > 0
	for i := range j.doc.Entities {
		e := &j.doc.Entities[i]
		e.Attrs = maps.Clone(e.Attrs)
		if hasFlags && j.verdicts[i] != nil {
			e.Assertion = j.verdicts[i]
		}
	}
	for _, d := range j.decisions {
		d.target.assign(&j.doc.Entities[d.entity], d.class)
	}
}
