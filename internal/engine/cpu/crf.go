package cpu

import (
	"github.com/medspan/medspan/internal/engine/device"
	"github.com/medspan/medspan/internal/text/tags"
)

// A goldPath is one chain's targets in one sequence.
type goldPath struct {
	chain tags.Chain
	// sequence is the index of its loss, and transitions the offset of its chain's transition matrix.
	sequence, transitions int
	// For each word: its gold class, its logits, and their offset in op.Logits.
	classes, offsets []int
	logits           [][]float32
}

// eachGoldPath uses one thread: a CRF is a ten-thousandth of an encoder's work.
func eachGoldPath(op device.CRF, task func(goldPath)) {
	starts, square := ints(op.Sequences.Starts), (op.Classes+1)*(op.Classes+1)
	for c, targets := range op.Targets {
		chain := tags.NewChain(op.Classes, floats(op.Barriers), floats(op.Transitions)[c*square:])
		for s := range op.Sequences.Count {
			p := goldPath{chain: chain, sequence: s, transitions: c * square}
			for r := int(starts[s]); r < int(starts[s+1]); r++ {
				if class := int(ints(targets)[r]); class >= 0 {
					offset := (r*len(op.Targets) + c) * op.Classes
					p.classes, p.offsets = append(p.classes, class), append(p.offsets, offset)
					p.logits = append(p.logits, floats(op.Logits)[offset:offset+op.Classes])
				}
			}
			if len(p.classes) > 0 {
				task(p)
			}
		}
	}
}

// CRF computes [device.CRF].
func (d *Device) CRF(losses device.Buffer, op device.CRF) {
	clear(floats(losses)[:op.Sequences.Count])
	eachGoldPath(op, func(p goldPath) {
		floats(losses)[p.sequence] += float32(p.chain.Lattice(p.logits).LogSum - p.chain.Score(p.logits, p.classes))
	})
}

// CRFBackward computes the gradients of [device.CRF]. The gradient of a score is its
// expected count over all paths, minus its count in the gold path.
func (d *Device) CRFBackward(dLogits, dTransitions, dLosses device.Buffer, op device.CRF) {
	rows, size, end := int(ints(op.Sequences.Starts)[op.Sequences.Count]), op.Classes+1, op.Classes
	clear(floats(dLogits)[:rows*len(op.Targets)*op.Classes])
	transitionGrads := make([]float64, size*size)
	eachGoldPath(op, func(p goldPath) {
		lattice, scale, last := p.chain.Lattice(p.logits), float64(floats(dLosses)[p.sequence]), len(p.classes)-1
		clear(transitionGrads)
		for word, gold := range p.classes {
			for class := range op.Classes {
				grad := lattice.Marginal(word, class)
				if class == gold {
					grad--
				}
				floats(dLogits)[p.offsets[word]+class] = float32(scale * grad)
				if word == 0 {
					transitionGrads[end*size+class] += grad
				}
				if word == last {
					transitionGrads[class*size+end] += grad
					continue
				}
				for next := range op.Classes {
					transitionGrads[class*size+next] += lattice.PairMarginal(word, class, next)
				}
			}
			if word < last {
				transitionGrads[gold*size+p.classes[word+1]]--
			}
		}
		for i, grad := range transitionGrads {
			floats(dTransitions)[p.transitions+i] += float32(scale * grad)
		}
	})
}
