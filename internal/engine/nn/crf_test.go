package nn

import (
	"slices"
	"testing"

	"github.com/medspan/medspan/internal/engine/cpu"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/text/tags"
)

// crfReference is what testdata/make_crf.py had pytorch-crf compute.
type crfReference struct {
	Lengths                                      []int
	Targets, Best                                [][]int
	Logits, Transitions, LossGrad                []float32
	Losses, LogitGrad, TransitionGrad, Marginals []float32
}

func readCRFReference(t *testing.T) (want crfReference, crf *CRF) {
	fixture.ReadJSON(t, "testdata/crf.json", &want)
	classes, err := tags.ParseClasses([]string{"O", "B-X", "I-X", "B-Y", "I-Y"})
	fixture.Check(t, err)
	return want, NewCRF("crf", len(want.Targets), len(classes), tags.Barriers(classes))
}

func TestCRFLikelihoodAndGradientsMatchPytorchCRF(t *testing.T) {
	want, crf := readCRFReference(t)
	b := newBench(t, cpu.New(2), want.Lengths...)
	g := b.compile(func(b *bench, g *Graph) *Node {
		logits := b.input(g, crf.Chains*crf.Classes)
		b.fill(1, &crf.Transitions)
		var targets []Ints
		for _, chain := range want.Targets {
			targets = append(targets, b.ints(g, func(r int) int { return chain[r] }))
		}
		return g.CRF(logits, crf, targets)
	})
	logits := b.params[0]
	b.check(logits.Set(b.device, want.Logits))
	b.check(crf.Transitions.Set(b.device, want.Transitions))
	b.batch.OutputGrads[0] = want.LossGrad

	losses := b.run(g)
	for name, e := range map[string]float64{
		"losses":                      fixture.RelativeError(losses, want.Losses),
		"gradient of the logits":      fixture.RelativeError(b.read(logits, logits.Grad), want.LogitGrad),
		"gradient of the transitions": fixture.RelativeError(b.read(&crf.Transitions, crf.Transitions.Grad), want.TransitionGrad),
	} {
		t.Logf("%s: off by %.1e", name, e)
		if e > 1e-6 {
			t.Error("that is too far")
		}
	}
}

func TestCRFDecodingAndMarginalsMatchPytorchCRF(t *testing.T) {
	want, crf := readCRFReference(t)
	marginals := make([]float32, len(want.Marginals))
	for c, best := range want.Best {
		chain, start := tags.NewChain(crf.Classes, crf.Barriers, want.Transitions[c*len(crf.Barriers):]), 0
		for _, length := range want.Lengths {
			var rows, probabilities [][]float32
			var path []int
			for r := start; r < start+length; r++ {
				if at := (r*crf.Chains + c) * crf.Classes; best[r] >= 0 {
					rows, probabilities = append(rows, want.Logits[at:][:crf.Classes]), append(probabilities, marginals[at:][:crf.Classes])
					path = append(path, best[r])
				}
			}
			start += length
			if len(rows) == 0 {
				continue
			}
			if got := chain.Best(rows); !slices.Equal(got, path) {
				t.Errorf("chain %d decodes %v, want %v", c, got, path)
			}
			lattice := chain.Lattice(rows)
			for word, row := range probabilities {
				for class := range row {
					row[class] = float32(lattice.Marginal(word, class))
				}
			}
		}
	}
	if e := fixture.RelativeError(marginals, want.Marginals); e > 1e-6 {
		t.Errorf("the marginals are off by %g", e)
	}
}
