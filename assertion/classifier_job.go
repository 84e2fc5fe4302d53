package assertion

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/reading"
)

// A job is what a classifier has found out about one document.
type job struct {
	doc      *medspan.Document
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

// newJob asks the rules about a document. It also returns the text as it was read.
func (c *Classifier) newJob(ctx context.Context, doc *medspan.Document) (*job, *reading.Text, error) {
	if err := doc.Validate(); err != nil {
		return nil, nil, &medspan.DocumentError{Document: doc, Err: err}
	}
	assessed := *doc
	assessed.Entities = slices.Clone(doc.Entities)
	for i := range assessed.Entities {
		assessed.Entities[i].Assertion = nil
	}
	if err := c.rules.Annotate(ctx, &assessed); err != nil {
		return nil, nil, err
	}
	text := reading.Read(doc.Text, doc.Language, c.rules.languages)
	j := &job{doc: doc, language: text.Language.Code}
	for _, e := range assessed.Entities {
		j.verdicts = append(j.verdicts, e.Assertion)
	}
	return j, text, nil
}

// finish changes the document. It first copies what an entity may share with others.
func (j *job) finish(hasFlags bool) {
	for i := range j.doc.Entities {
		e := &j.doc.Entities[i]
		e.Attrs = maps.Clone(e.Attrs)
		start := cmp.Or(j.verdicts[i], e.Assertion)
		if j.language == "" { // as with the rules, a guess replaces nothing
			start = cmp.Or(e.Assertion, start)
		}
		if hasFlags && start != nil {
			own := *start
			e.Assertion = &own
		}
	}
	for _, d := range j.decisions {
		d.target.assign(&j.doc.Entities[d.entity], d.class)
	}
}
