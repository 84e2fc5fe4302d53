package ner

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/medspan/medspan/internal/engine/model"
	"github.com/medspan/medspan/internal/hf/tokenizer"
)

// noise swaps tokens of the training examples, so that a tagger learns to use
// a mention's context as well as its words.
type noise struct {
	unknownShare, randomShare float64
	unknown                   int32
	// others are the distinct tokens of the training text.
	others []int32
	// prefix and suffix count the special tokens, which are never swapped.
	prefix, suffix int
}

func newNoise(r *Recipe, t *tokenizer.Tokenizer, examples []model.Example) (noise, error) {
	prefix, suffix := t.Frame()
	n := noise{unknownShare: r.UnknownNoise, randomShare: r.RandomNoise, prefix: len(prefix), suffix: len(suffix)}
	if n.unknownShare > 0 {
		var ok bool
		if n.unknown, ok = t.Unknown(); !ok {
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

// vocabulary returns the tokens that the noise adds to those of the examples.
func (n noise) vocabulary() []model.Example {
	if n.unknownShare == 0 {
		return nil
	}
	return []model.Example{{IDs: []int32{n.unknown}}}
}

// apply returns a noisy copy of an example's tokens. seed is that of the step.
func (n noise) apply(example model.Example, seed uint32) []int32 {
	ids, random := slices.Clone(example.IDs), rand.New(rand.NewPCG(uint64(seed), uint64(example.Number)))
	text := n.text(ids)
	for i := range text {
		draw := random.Float64()
		switch {
		case draw < n.unknownShare:
			text[i] = n.unknown
		case draw < n.unknownShare+n.randomShare:
			text[i] = n.others[random.IntN(len(n.others))]
		}
	}
	return ids
}
