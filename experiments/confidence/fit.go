package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/medspan/medspan/el"
	"github.com/medspan/medspan/internal/files/save"
	"github.com/medspan/medspan/internal/text/confidence"
	"github.com/medspan/medspan/internal/text/fold"
)

const (
	// mostTexts is how many distinct mentions a task gives, and mostRepeats how often one of them counts.
	mostTexts, mostRepeats = 1000, 10
	// stiffness is that of a fit in which a task of weight 1 counts as mostTexts cases.
	stiffness = 2
)

// A sample is what a linker saw of a task.
type sample struct {
	task
	// own are the cases that it made of the terminology's synonyms.
	cases, own []confidence.Case
}

func (s setup) fit(ctx context.Context, d *data, tasks []task, path string, out io.Writer) error {
	var samples []sample
	for _, t := range tasks {
		p := t.load()
		if d.err != nil {
			return d.err
		}
		sample, err := s.sample(ctx, t, p)
		if err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		samples = append(samples, sample)
	}
	if path != "" {
		if err := s.write(path, fitWithout(samples, "").Rounded()); err != nil {
			return err
		}
	}
	leaveOneOut(samples, out)
	return nil
}

// leaveOneOut prints how each sample does with weights that were fitted without its family.
func leaveOneOut(samples []sample, out io.Writer) {
	fmt.Fprint(out, header)
	models := map[string]confidence.Model{}
	for _, sample := range samples {
		if models[sample.family] == nil {
			models[sample.family] = fitWithout(samples, sample.family)
		}
		model := models[sample.family]
		sample.measure(model).print(out, sample.name)
		if len(sample.own) > 0 {
			sample.measure(model.Plus(model.Refinement(sample.own, confidence.FromSynonyms), 1)).print(out, "… refined by its synonyms")
		}
	}
}

// write replaces one of the two shipped models.
func (s setup) write(path string, model confidence.Model) error {
	defaults := confidence.Shipped()
	if s.encoder == nil {
		defaults.Lexical = model
	} else {
		defaults.Dense = model
	}
	text, err := json.MarshalIndent(defaults, "", "  ")
	if err != nil {
		return err
	}
	return save.Bytes(path, append(text, '\n'))
}

func (s setup) sample(ctx context.Context, t task, p problem) (sample, error) {
	var seen []confidence.Case
	ctx = confidence.WithObserver(ctx, func(c confidence.Case) { seen = append(seen, c) })
	s.config.KeepAbbreviations = true
	linker, err := el.ForTerminology(ctx, s.encoder, p.terms, &s.config)
	if err != nil {
		return sample{}, err
	}
	defer linker.Close()
	result := sample{task: t, own: seen}

	golds := map[string][]string{} // by text
	for _, m := range p.mentions {
		text := fold.Text(m.Text, 0)
		golds[text] = append(golds[text], m.Code())
	}
	texts := slices.Sorted(maps.Keys(golds))
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
	seen = nil
	if _, err := linker.Link(ctx, texts[:min(len(texts), mostTexts)]...); err != nil {
		return sample{}, err
	}
	isRight := p.strictJudge()
	for _, c := range seen {
		gold := golds[c.Mention]
		delete(golds, c.Mention)
		for i := 0; len(gold) > 0 && i < len(c.Candidates); i++ {
			c.Candidates[i].Right = isRight(c.Candidates[i].Code, gold[len(gold)/2])
		}
		if len(gold) > 0 { // and so no part of a mention
			c.Weight = float64(min(len(gold), mostRepeats))
			result.cases = append(result.cases, c)
		}
	}
	return result, nil
}

// fitWithout fits a model on the samples of all families but one.
func fitWithout(samples []sample, family string) confidence.Model {
	var cases []confidence.Case
	for _, s := range samples {
		var total float64
		for _, c := range s.cases {
			total += c.Weight
		}
		for _, c := range s.cases {
			if s.family != family {
				c.Weight *= s.weight * mostTexts / total
				cases = append(cases, c)
			}
		}
	}
	return confidence.Model{}.Fit(cases, stiffness)
}

func (s sample) measure(model confidence.Model) *tally {
	var t tally
	for _, c := range s.cases {
		chances := append(model.Judge(c), 0)
		best := slices.Index(chances, slices.Max(chances))
		right := best < len(c.Candidates) && c.Candidates[best].Right
		t.guess(chances[best], right, c.Weight)
		if chances[best] >= confidence.Enough {
			t.link(right, c.Weight)
		}
	}
	return &t
}
