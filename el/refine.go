package el

import (
	"context"

	"github.com/medspan/medspan/internal/search/rank"
	"github.com/medspan/medspan/internal/text/confidence"
)

// A refinement is what a linker learned about its own terminology.
type refinement struct {
	From confidence.Source `json:"from"`
	// Dense is true if an encoder had a share of the scores. It applies only while that holds.
	Dense bool `json:"dense"`
	// Weights are added to the default ones.
	Weights confidence.Model `json:"weights"`
}

// model returns the weights that give the confidences at a dense weight.
func (s settings) model(denseWeight float64) confidence.Model {
	model := confidence.Shipped().For(denseWeight)
	if s.Refinement == nil || s.Refinement.Dense != (denseWeight > 0) {
		return model
	}
	return model.Plus(s.Refinement.Weights, 1)
}

// refine learns from some cases. With none, the defaults apply.
func (s *settings) refine(cases []confidence.Case, from confidence.Source) {
	s.Refinement = nil
	if len(cases) > 0 {
		s.Refinement = &refinement{from, s.DenseWeight > 0, s.model(s.DenseWeight).Refinement(cases, from)}
	}
}

// learnFromSynonyms refines a new linker by its own terms, unless real mentions already did.
func (l *Linker) learnFromSynonyms(ctx context.Context) error {
	if l.settings.Refinement != nil && l.settings.Refinement.From == confidence.FromMentions {
		return nil
	}
	cases, err := rank.New(l.index, l.languages.vocabulary).OwnCases(ctx, l.search(""))
	if err != nil {
		return err
	}
	for _, c := range cases {
		confidence.Observe(ctx, c)
	}
	l.settings.refine(cases, confidence.FromSynonyms)
	return nil
}
