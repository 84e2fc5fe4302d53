package ner

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/medspan/medspan/internal/engine/head"
	"github.com/medspan/medspan/internal/engine/model"
)

// noise changes the training examples anew at each step. It swaps tokens, so that
// a tagger learns to use a mention's context as well as its words, and it
// respells whole examples as hurried people type.
type noise struct {
	caseShare, accentShare float64
	// respelt has each example in each spelling that the shares can draw.
	respelt map[spelling][]model.Example

	unknownShare, randomShare float64
	unknown                   int32
	// others are the distinct tokens of the training text.
	others []int32
	// prefix and suffix count the special tokens, which are never swapped.
	prefix, suffix int

	// hiddenShare is the share of the targets O that a step takes as unknown.
	hiddenShare float64
}

func newNoise(r *Recipe, s splitter, examples []model.Example, windows []window) (noise, error) {
	prefix, suffix := s.tokenizer.Frame()
	n := noise{
		caseShare: r.CaseNoise, accentShare: r.AccentNoise, respelt: map[spelling][]model.Example{},
		unknownShare: r.UnknownNoise, randomShare: r.RandomNoise, prefix: len(prefix), suffix: len(suffix),
	}
	if r.Negatives > 0 {
		n.hiddenShare = shareToHide(examples, r.Negatives)
	}
	for _, how := range spellings(r.CaseNoise > 0, r.AccentNoise > 0) {
		for i, example := range examples {
			n.respelt[how] = append(n.respelt[how], s.respell(example, windows[i], how))
		}
	}
	if n.unknownShare > 0 {
		var ok bool
		if n.unknown, ok = s.tokenizer.Unknown(); !ok {
			return n, errors.New("the tokenizer has no unknown token: use random noise in its place")
		}
	}
	if n.randomShare > 0 {
		for _, example := range examples {
			n.others = append(n.others, n.text(example.IDs)...)
		}
		slices.Sort(n.others)
		n.others = slices.Clone(slices.Compact(n.others))
	}
	return n, nil
}

// text returns a window's tokens without the special ones.
func (n noise) text(ids []int32) []int32 { return ids[n.prefix : len(ids)-n.suffix] }

// vocabulary returns examples with the tokens that the noise adds.
func (n noise) vocabulary() (examples []model.Example) {
	if n.unknownShare > 0 {
		examples = append(examples, model.Example{IDs: []int32{n.unknown}})
	}
	for _, how := range spellings(n.caseShare > 0, n.accentShare > 0) {
		examples = append(examples, n.respelt[how]...)
	}
	return examples
}

// apply returns a noisy copy of an example. seed is that of the step.
func (n noise) apply(example model.Example, seed uint32) model.Example {
	random := rand.New(rand.NewPCG(uint64(seed), uint64(example.Number)))
	if len(n.respelt) > 0 {
		how := spelling{unaccented: random.Float64() < n.accentShare}
		if random.Float64() < n.caseShare {
			how.letters = lowerCase + letterCase(random.IntN(2))
		}
		if others := n.respelt[how]; others != nil {
			example = others[example.Number]
		}
	}
	example.IDs = slices.Clone(example.IDs)
	text := n.text(example.IDs)
	for i := range text {
		draw := random.Float64()
		switch {
		case draw < n.unknownShare:
			text[i] = n.unknown
		case draw < n.unknownShare+n.randomShare:
			text[i] = n.others[random.IntN(len(n.others))]
		}
	}
	if n.hiddenShare > 0 {
		example.Inputs = []head.Input{{Targets: sampleNegatives(example.Inputs[0].Targets, n.hiddenShare, random)}}
	}
	return example
}
