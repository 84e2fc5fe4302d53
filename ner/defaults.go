package ner

import (
	"cmp"
	"math"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/engine/model"
	"github.com/medspan/medspan/internal/engine/train"
)

// chooseRates sets the learning rate, and the layers' decay unless that is given. With a decay
// the top layer gets twice the usual rate, and the embeddings about half of it.
func (r *Recipe) chooseRates(encoder model.Config) {
	const decay, layers = 0.9, 12 // a deeper encoder falls as far in all
	r.LayerDecay = cmp.Or(r.LayerDecay, math.Round(100*math.Pow(decay, layers/float64(encoder.Layers)))/100)
	r.LearningRate = train.RateFor(encoder)
	if r.LayerDecay < 1 {
		r.LearningRate *= 2
	}
}

// forCorpus returns the head that a run on a corpus trains.
func (h Head) forCorpus(corpus medspan.Corpus) Head {
	const rare = 0.02 // so few overlaps are not worth a CRF for each label
	if h != HeadOfCorpus {
		return h
	}
	mentions, overlapping := 0, 0
	for _, doc := range corpus {
		var farthest medspan.Entity
		for _, e := range slices.SortedFunc(slices.Values(doc.Entities), func(a, b medspan.Entity) int { return a.Compare(b.Span) }) {
			if e.Start < farthest.End && e.Label != farthest.Label {
				overlapping++
			}
			if e.End > farthest.End {
				farthest = e
			}
		}
		mentions += len(doc.Entities)
	}
	if float64(overlapping) > rare*float64(mentions) {
		return CRFPerLabel
	}
	return CRF
}

// batchSize returns a batch size that suits the length of the run. A short run gains most
// from many steps, and a long one can afford steadier ones, so both the steps and their
// tokens grow with the root of all its tokens.
func (d *dataset) batchSize() int {
	const leastTokens, mostTokens = 128, 1024
	weights := d.mixture.weights(d.examples, d.SkipEmpty)
	var examples, tokens float64
	for i, example := range d.examples {
		weight := 1.0
		if weights != nil {
			weight = weights[i]
		} else if !train.HasMark(example) {
			weight -= d.SkipEmpty
		}
		examples, tokens = examples+weight, tokens+weight*float64(len(example.IDs))
	}
	inStep := min(max(0.5*math.Sqrt(tokens*float64(d.Epochs)), leastTokens), mostTokens)
	return max(1, int(math.Round(inStep*examples/tokens)))
}

// The default recipe of release 83cd982 had these.
const (
	releasePassage, releaseContext = 128, 16
	releaseBatch, releaseRate      = 6, 1e-4
)

// resuming returns a copy of the recipe. If its checkpoint is from a run of release 83cd982,
// what the recipe leaves to today's defaults is as it was in that run.
func (s stage) resuming(recipe Recipe) *Recipe {
	if recipe.Checkpoint == "" {
		return &recipe
	}
	identity := train.IdentityOf(recipe.Checkpoint)
	for _, passage := range []int{recipe.Passage, cmp.Or(recipe.Passage, releasePassage)} {
		for _, context := range []int{recipe.Context, cmp.Or(recipe.Context, releaseContext)} {
			then := recipe
			then.Passage, then.Context = passage, context
			if then.Head == HeadOfCorpus {
				then.Head = CRF
			}
			then.BatchSize, then.LearningRate = cmp.Or(then.BatchSize, releaseBatch), cmp.Or(then.LearningRate, releaseRate)
			if identity != "" && s.identity(&then) == identity {
				return &then
			}
		}
	}
	return &recipe
}
