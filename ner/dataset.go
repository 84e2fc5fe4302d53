package ner

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/engine/head"
	"github.com/medspan/medspan/internal/engine/model"
	"github.com/medspan/medspan/internal/engine/train"
)

// A course is a recipe applied to some corpora: the examples, and how they are
// to be taught and examined.
type course struct {
	*Recipe
	saved    settings
	splitter splitter
	tagset   tagset
	// classifier is the head that the run trains.
	classifier *head.Classifier
	examples   []model.Example
	misfits    medspan.Misfits
	noise      noise
	dev        medspan.Corpus
	identity   string
}

func newCourse(s stage, recipe *Recipe) (c *course, err error) {
	c = &course{Recipe: recipe, saved: recipe.settings(s.training), dev: s.dev, identity: s.identity(recipe)}
	if c.splitter, err = newSplitter(s.source, c.saved, 0, 0); err != nil {
		return nil, err
	}
	if c.tagset, err = newTagset(iob2(s.training.Labels(), recipe.Head), c.saved); err != nil {
		return nil, err
	}
	c.classifier = c.tagset.classifier(s.source.Config())
	if c.examples, c.misfits = examplesOf(s.training, c.splitter, c.tagset); len(c.examples) == 0 {
		return nil, errors.New("the training corpus has no words")
	}
	if !slices.ContainsFunc(c.examples, hasMention) {
		return nil, errors.New("no mention of the training corpus holds a word")
	}
	c.noise, err = newNoise(recipe, s.source.Tokenizer(), c.examples)
	return c, err
}

// hasMention relies on O being the first class of each chain.
func hasMention(e model.Example) bool { return slices.Max(e.Inputs[0].Targets) > 0 }

// identity is a digest of the corpora, and of the recipe without its Training.
func (s stage) identity(r *Recipe) string {
	digest := sha256.New()
	fmt.Fprintln(digest, r.Head, r.Passage, r.Context, r.UnknownNoise, r.RandomNoise, r.SkipEmpty)
	for _, corpus := range []medspan.Corpus{s.training, s.dev} {
		fmt.Fprintln(digest, len(corpus))
		for _, doc := range corpus {
			fmt.Fprintf(digest, "%q\n", doc.Text)
			for _, e := range doc.Entities {
				fmt.Fprintf(digest, "%v %v %q\n", e.Span, e.Fragments, e.Label)
			}
		}
	}
	return fmt.Sprintf("%.16x", digest.Sum(nil))
}

func (c *course) tagger(m *model.Model) (*Tagger, error) {
	return newTagger(m, c.classifier, c.saved, c.splitter, c.tagset)
}

func (c *course) task(trainable *model.Trainable) train.Task {
	task := train.Supervised(trainable, c.examples, c.noise.apply)
	task.Identity = c.identity
	if c.SkipEmpty > 0 {
		task.Examples, task.Sample = c.sampler()
	}
	if len(c.dev) > 0 {
		task.Score = func(ctx context.Context) (float64, error) {
			tagger, err := c.tagger(trainable.Model)
			if err != nil {
				return 0, err
			}
			return f1(ctx, tagger, c.dev)
		}
	}
	return task
}

// sampler draws all examples with a mention, and a fixed number of the others.
func (c *course) sampler() (size int, sample func(*rand.Rand) []int) {
	var full, empty []int
	for i, example := range c.examples {
		if hasMention(example) {
			full = append(full, i)
		} else {
			empty = append(empty, i)
		}
	}
	kept := int(math.Round((1 - c.SkipEmpty) * float64(len(empty))))
	return len(full) + kept, func(random *rand.Rand) []int {
		picks := slices.Clone(full)
		for _, i := range random.Perm(len(empty))[:kept] {
			picks = append(picks, empty[i])
		}
		return picks
	}
}
