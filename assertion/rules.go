// Package assertion says whether a mention holds: whether it is negated, uncertain,
// hypothetical, historical or a relative's.
package assertion

import (
	"context"
	"errors"
	"io/fs"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/language"
	"github.com/medspan/medspan/internal/text/reading"
)

// Config holds the settings of [Rules]. Nil means the defaults.
type Config struct {
	// LanguageData extends or replaces the built-in lists. A fault in it is a [*medspan.ParseError].
	LanguageData fs.FS
}

// Rules is a [medspan.Annotator] that sets the Assertion of entities. It needs no model.
type Rules struct {
	languages *language.Set
}

// NewRules returns the rules for Spanish, English, French, Italian and Portuguese.
func NewRules(cfg *Config) (*Rules, error) {
	if cfg == nil {
		cfg = &Config{}
	}
	languages, err := language.Load(cfg.LanguageData)
	if fault, ok := errors.AsType[*language.FileError](err); ok {
		return nil, &medspan.ParseError{File: fault.File, Line: fault.Line, Err: fault.Err}
	}
	if err != nil {
		return nil, err
	}
	return &Rules{languages: languages}, nil
}

// Annotate replaces the Assertion of each entity. In a language that the rules do not
// know, entities keep what they have.
func (r *Rules) Annotate(ctx context.Context, docs ...*medspan.Document) error {
	// No document changes until all are read, since the context may end meanwhile.
	found := make([][]medspan.Assertion, len(docs))
	var failures []error
	for i, doc := range docs {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := doc.Validate(); err != nil {
			failures = append(failures, &medspan.DocumentError{Document: doc, Err: err})
			continue
		}
		found[i] = r.assess(doc)
	}
	for i, assertions := range found {
		for j := range assertions {
			docs[i].Entities[j].Assertion = &assertions[j]
		}
	}
	return errors.Join(failures...)
}

func (r *Rules) assess(doc *medspan.Document) []medspan.Assertion {
	text := reading.Read(doc.Text, doc.Language, r.languages)
	if text.Language.Code == "" {
		return nil
	}
	assertions := make([]medspan.Assertion, len(doc.Entities))
	for i, e := range doc.Entities {
		section := text.SectionAt(e.Start)
		assertions[i] = medspan.Assertion{Historical: section == language.History, Family: section == language.FamilyHistory}
	}
	return assertions
}
