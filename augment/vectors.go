package augment

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/medspan/medspan"
)

// Vectors finds the neighbours of words, as the embed package's Vectors does.
type Vectors interface {
	// Neighbors returns each word's k nearest, best first, and none for an unknown word.
	Neighbors(ctx context.Context, k int, words ...string) ([][]medspan.Neighbor, error)
}

var errNoVectors = errors.New("synonyms need word vectors")

// Combine joins the neighbours of several models, such as word2vec's related
// words and fastText's other spellings. A word gets the k nearest of each.
//
// The cosines of two models are on different scales, so the models take turns:
// the nearest of each, then the second nearest of each. A neighbour that several
// share comes once, with its highest cosine.
func Combine(models ...Vectors) Vectors { return combined(slices.Clone(models)) }

type combined []Vectors

func (c combined) Neighbors(ctx context.Context, k int, words ...string) ([][]medspan.Neighbor, error) {
	if len(c) == 0 || slices.Contains(c, nil) {
		return nil, errNoVectors
	}
	byWord := make([][][]medspan.Neighbor, len(words))
	for _, model := range c {
		lists, err := model.Neighbors(ctx, k, words...)
		if err != nil {
			return nil, err
		}
		if len(lists) != len(words) {
			return nil, fmt.Errorf("got %d answers for %d words", len(lists), len(words))
		}
		for i, list := range lists {
			byWord[i] = append(byWord[i], list)
		}
	}
	joined := make([][]medspan.Neighbor, len(words))
	for i, lists := range byWord {
		joined[i] = interleave(lists)
	}
	return joined, nil
}

func interleave(lists [][]medspan.Neighbor) (joined []medspan.Neighbor) {
	for rank, more := 0, true; more; rank++ {
		more = false
		for _, list := range lists {
			if rank >= len(list) {
				continue
			}
			more = true
			if i := indexOf(joined, list[rank].Word); i >= 0 {
				joined[i].Cosine = max(joined[i].Cosine, list[rank].Cosine)
			} else {
				joined = append(joined, list[rank])
			}
		}
	}
	return joined
}

func indexOf(neighbors []medspan.Neighbor, word string) int {
	return slices.IndexFunc(neighbors, func(n medspan.Neighbor) bool { return n.Word == word })
}
