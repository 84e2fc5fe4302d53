package nn

import "github.com/medspan/medspan/internal/engine/device"

// CRF holds the parameters of [Graph.CRF]. [device.CRF] gives their layout.
type CRF struct {
	Chains, Classes int
	Transitions     Param
	Barriers        []float32
}

// transitionRateScale lets a CRF's transitions matter. AdamW moves a value by about
// the learning rate in a step, so at an encoder's rate they would stay near 0
// beside logits that sum hundreds of weights.
const transitionRateScale = 100

// NewCRF returns a layer with its shapes, and no values yet.
func NewCRF(name string, chains, classes int, barriers []float32) *CRF {
	transitions := Param{Name: name + ".transitions", Kind: Table, Rows: chains * (classes + 1), Cols: classes + 1, RateScale: transitionRateScale}
	return &CRF{chains, classes, transitions, barriers}
}

// CRF takes the logits of all chains side by side, and each chain's targets. It
// returns each sequence's negative log-likelihood, S×1. Rows whose target is
// negative are no part of a path.
func (g *Graph) CRF(logits *Node, crf *CRF, targets []Ints) *Node {
	g.expectRows("crf", logits, g.tokens)
	barriers, paths := g.alloc(len(crf.Barriers)), make(buffers, len(targets))
	if g.err == nil {
		g.fail(g.device.Write(barriers, crf.Barriers))
	}
	for i, in := range targets {
		paths[i] = in.buffer
	}
	op := func(in buffers) device.CRF {
		return device.CRF{Logits: in[0], Transitions: in[1], Barriers: barriers, Targets: paths, Sequences: g.sequences, Classes: crf.Classes}
	}
	return g.apply(fused{
		name: "crf", inputs: []*Node{logits, g.param(&crf.Transitions)}, output: &Node{rows: g.perSequence, cols: 1},
		forward:  func(y device.Buffer, in buffers) { g.device.CRF(y, op(in)) },
		backward: func(dIn buffers, dy device.Buffer, in buffers) { g.device.CRFBackward(dIn[0], dIn[1], dy, op(in)) },
	})
}
