package assertion

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/engine/head"
	"github.com/medspan/medspan/internal/engine/model"
	"github.com/medspan/medspan/internal/engine/train"
)

// A dataset holds the examples that a recipe makes of the corpora.
type dataset struct {
	recipe *Recipe
	// classifier has no model until the run ends.
	classifier    *Classifier
	training, dev exampleSet
}

// An exampleSet has an example for each passage of a corpus that has a target.
type exampleSet struct {
	examples []model.Example
	// verdicts has the rules' verdict on each span of each example in turn, or nil.
	verdicts []*medspan.Assertion
	// languages counts the mentions in each language.
	languages map[string]int
}

func newDataset(ctx context.Context, source *model.Model, training, dev medspan.Corpus, recipe *Recipe) (*dataset, error) {
	targets, err := findTargets(training, recipe)
	if err != nil {
		return nil, err
	}
	rules, err := NewRules(&Config{LanguageData: recipe.LanguageData})
	if err != nil {
		return nil, err
	}
	saved := settings{Kind: classifierKind, Version: latestVersion, Passage: recipe.Passage, Context: recipe.Context, Labels: training.Labels(), Targets: targets}
	c := &Classifier{saved: saved, rules: rules, splitter: newSplitter(source, saved.Passage, saved.Context)}
	d := &dataset{recipe: recipe, classifier: c}
	if d.training, err = c.examplesOf(ctx, training); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(d.training.examples, train.HasMark) {
		return nil, errors.New("no marked mention of the training corpus holds a word")
	}
	c.saved.Languages = mainLanguages(d.training.languages)
	d.dev, err = c.examplesOf(ctx, dev)
	return d, err
}

func (c *Classifier) examplesOf(ctx context.Context, corpus medspan.Corpus) (exampleSet, error) {
	set := exampleSet{languages: map[string]int{}}
	for _, doc := range corpus {
		j, text, err := c.newJob(ctx, doc)
		if err != nil {
			return set, err
		}
		set.languages[j.language] += len(doc.Entities)
		for p := range c.splitter.passages(text, doc.Entities) {
			inputs, hasTarget := c.trainingInputs(p, doc.Entities)
			if !hasTarget {
				continue
			}
			set.examples = append(set.examples, model.Example{Number: len(set.examples), IDs: p.ids, Inputs: inputs})
			for _, i := range p.entities {
				set.verdicts = append(set.verdicts, j.verdicts[i])
			}
		}
	}
	return set, nil
}

// trainingInputs returns each head's input. A mention is no target for what the corpus never
// marks on its label, since that says what the annotators looked at, and not what holds.
func (c *Classifier) trainingInputs(p passage, entities []medspan.Entity) (inputs []head.Input, hasTarget bool) {
	for _, t := range c.saved.Targets {
		classes := slices.Repeat([]int32{-1}, len(p.entities))
		for row, i := range p.entities {
			if c.saved.covers(t, entities[i].Label) {
				classes[row] = int32(t.classOf(entities[i]))
			}
		}
		inputs, hasTarget = append(inputs, head.Input{Spans: p.spans, Targets: classes}), hasTarget || slices.Max(classes) >= 0
	}
	return inputs, hasTarget
}

// classes returns the class of each span in turn for one head, or -1.
func (s exampleSet) classes(h int) (classes []int32) {
	for _, example := range s.examples {
		classes = append(classes, example.Inputs[h].Targets...)
	}
	return classes
}

// classCounts counts the training mentions of each class of a head.
func (d *dataset) classCounts(h int) []int {
	counts := make([]int, d.classifier.saved.Targets[h].classes())
	for _, class := range d.training.classes(h) {
		if class >= 0 {
			counts[class]++
		}
	}
	return counts
}

func (d *dataset) allExamples() []model.Example {
	return slices.Concat(d.training.examples, d.dev.examples)
}

// identity is a digest of the examples. The rules are no part of it, so a run can be
// resumed after their lists were edited.
func (d *dataset) identity() string {
	digest := sha256.New()
	fmt.Fprintln(digest, classifierKind, d.recipe.SkipEmpty, len(d.training.examples))
	for _, example := range d.allExamples() {
		fmt.Fprintln(digest, example.IDs)
		for _, input := range example.Inputs {
			fmt.Fprintln(digest, input.Spans, input.Targets)
		}
	}
	return fmt.Sprintf("%.16x", digest.Sum(nil))
}
