package ner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/tags"
)

// Continue is like [Train], but starts from a copy of a tagger, whether it was trained here
// or elsewhere. The new tagger has the labels of the training corpus: those that the earlier
// one had keep their weights, and the others start at random. The recipe decides the
// kind of head and how text is cut, whatever the earlier tagger had.
//
// It is an error if the tagger and the corpus share no label. Usually they only spell them
// differently. Rename the labels, or set [Recipe.NewHead].
func Continue(ctx context.Context, earlier *Tagger, training, dev medspan.Corpus, recipe *Recipe) (*Tagger, error) {
	if earlier == nil {
		return nil, errors.New("there is no tagger to continue from")
	}
	s := stage{source: earlier.model, training: training, dev: dev}
	recipe = cmp.Or(recipe, DefaultRecipe())
	if !recipe.NewHead {
		s.earlier, s.earlierHead = &earlier.decoder.tagset, earlier.classifier
	}
	tagger, _, err := s.run(ctx, recipe)
	return tagger, err
}

// similarPrefixes lists, for each IOB2 prefix, the prefixes whose weights it can
// start from, best first. The earlier head may use any tagging scheme.
var similarPrefixes = map[byte]string{'O': "O", 'B': "BSIE", 'I': "IEBS"}

// originsOf returns, for each class of a new head, the class of an earlier one
// whose weights it takes, or -1.
func originsOf(set tagset, earlier *tagset) (origins []int, err error) {
	if earlier == nil {
		return nil, nil
	}
	labels := earlier.labels()
	shared := func(tag tags.Tag) bool { return slices.Contains(labels, tag.Label) }
	if !slices.ContainsFunc(set.tags, shared) {
		return nil, fmt.Errorf("the tagger has the labels %v, and the training corpus none of them but %v: rename them, or ask for a new head", labels, set.labels())
	}
	for chain := range set.chains {
		for _, tag := range set.of(chain) {
			label := tag.Label
			i := slices.IndexFunc(set.of(chain), shared)
			if tag.Prefix == 'O' && i >= 0 {
				// The earlier head may have an O for each label. Take that of a shared label.
				label = set.of(chain)[i].Label
			}
			origins = append(origins, earlier.closestClass(tag, label))
		}
	}
	return origins, nil
}

// closestClass returns the class most like tag in the chain that has the given
// label, or -1.
func (s tagset) closestClass(tag tags.Tag, label string) int {
	for chain := range s.chains {
		classes := s.of(chain)
		if label == "" || !slices.ContainsFunc(classes, func(t tags.Tag) bool { return t.Label == label }) {
			continue
		}
		for _, prefix := range []byte(similarPrefixes[tag.Prefix]) {
			if i := slices.Index(classes, tags.Tag{Prefix: prefix, Label: tag.Label}); i >= 0 {
				return chain*len(classes) + i
			}
		}
	}
	return -1
}
