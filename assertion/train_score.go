package assertion

import (
	"context"
	"math"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/engine/model"
)

// The rules' verdict joins the model's after training, as evidence in Bayes' rule. So the
// model learns to do without it, which it must where the rules do not know the language
// or their lists have been edited.

// ruleWeights are the factors of that evidence that are tried on dev. The first of those
// that score best is kept, so the model overrules only as much as dev gives reason to.
var ruleWeights = []float32{2, 1.5, 1, 0.75, 0.5, 0.25, 0}

// defaultRuleWeight applies with no dev documents.
const defaultRuleWeight = 1

// rulesAlone is evidence that no logits outweigh.
var rulesAlone = [2]float32{-1e6, 1e6}

// weighRules gives each flag its evidence, and scores the result on dev.
func (d *dataset) weighRules(ctx context.Context, m *model.Model, ignoreRules bool) (results []Result, err error) {
	logits, err := logitsOf(ctx, m, d.dev.examples, len(d.classifier.saved.Targets))
	if err != nil {
		return nil, err
	}
	for h, t := range d.classifier.saved.Targets {
		gold := d.dev.classes(h)
		f1With := func(evidence [2]float32) float64 {
			trial := *t
			trial.Evidence = evidence
			return trial.f1(gold, logits[h], d.dev.verdicts)
		}
		r := Result{Name: t.Name, Labels: slices.Clone(t.Labels), Marked: countMarked(d.training.classes(h)), DevMarked: countMarked(gold), ModelF1: f1With([2]float32{})}
		var best [2]float32
		if t.isFlag() {
			r.RulesF1 = t.rulesF1(gold, d.dev.verdicts)
		}
		if t.isFlag() && !ignoreRules {
			best = bestEvidence(t.likelihoodRatios(d.training.classes(h), d.training.verdicts), len(gold) > 0, f1With)
		}
		r.F1, r.LeftToRules = f1With(best), best == rulesAlone
		t.Evidence = best
		results = append(results, r)
	}
	return results, nil
}

func bestEvidence(ratios [2]float32, hasDev bool, f1With func([2]float32) float64) [2]float32 {
	weighted := func(weight float32) [2]float32 { return [2]float32{weight * ratios[0], weight * ratios[1]} }
	if !hasDev {
		return weighted(defaultRuleWeight)
	}
	best, bestF1 := rulesAlone, f1With(rulesAlone)
	for _, weight := range ruleWeights {
		if f1 := f1With(weighted(weight)); f1 > bestF1 {
			best, bestF1 = weighted(weight), f1
		}
	}
	return best
}

// likelihoodRatios returns, for each verdict of the rules on a flag, the logarithm of how
// much likelier it is on a mention that has the flag than on one that has not.
func (t *target) likelihoodRatios(gold []int32, verdicts []*medspan.Assertion) (ratios [2]float32) {
	counts := [2][2]float64{{1, 1}, {1, 1}} // by class and verdict, smoothed
	for i, class := range gold {
		if class >= 0 && verdicts[i] != nil {
			counts[class][t.classOf(medspan.Entity{Assertion: verdicts[i]})]++
		}
	}
	share := func(class, verdict int) float64 {
		return counts[class][verdict] / (counts[class][0] + counts[class][1])
	}
	for verdict := range ratios {
		ratios[verdict] = float32(math.Log(share(1, verdict) / share(0, verdict)))
	}
	return ratios
}

// meanF1 is the model's mean F1 over the targets that dev marks.
func (d *dataset) meanF1(ctx context.Context, m *model.Model) (float64, error) {
	logits, err := logitsOf(ctx, m, d.dev.examples, len(d.classifier.saved.Targets))
	if err != nil {
		return 0, err
	}
	sum, scored := 0.0, 0
	for h, t := range d.classifier.saved.Targets {
		if gold := d.dev.classes(h); countMarked(gold) > 0 {
			sum, scored = sum+t.f1(gold, logits[h], d.dev.verdicts), scored+1
		}
	}
	return sum / float64(max(scored, 1)), nil
}

func (t *target) f1(gold []int32, logits []float32, verdicts []*medspan.Assertion) float64 {
	return microF1(gold, func(i int) int { return t.decide(logits[i*t.classes():][:t.classes()], verdicts[i]) })
}

func (t *target) rulesF1(gold []int32, verdicts []*medspan.Assertion) float64 {
	return microF1(gold, func(i int) int { return t.classOf(medspan.Entity{Assertion: verdicts[i]}) })
}

// microF1 scores all the classes but 0, on the mentions that have a gold class.
func microF1(gold []int32, predict func(i int) int) float64 {
	right, predicted := 0, 0
	for i, class := range gold {
		if guess := predict(i); class >= 0 && guess > 0 {
			predicted++
			if guess == int(class) {
				right++
			}
		}
	}
	return 2 * float64(right) / float64(max(predicted+countMarked(gold), 1))
}

func countMarked(classes []int32) (marked int) {
	for _, class := range classes {
		if class > 0 {
			marked++
		}
	}
	return marked
}
