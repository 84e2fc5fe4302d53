package cpu

import (
	"github.com/medspan/medspan/internal/engine/device"
	"github.com/medspan/medspan/internal/text/tags"
)

// A goldPath is one chain's targets in one sequence.
type goldPath struct {
	chain tags.Chain
	// sequence and transitions say where its loss and its chain's square are.
	sequence, transitions int
	// Each word has a class, some logits, and the offset of those in the matrix.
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

// CRFBackward computes the gradients of [device.CRF]. That of each score is how
// often the paths are expected to use it, less how often the targets do.
func (d *Device) CRFBackward(dLogits, dTransitions, dLosses device.Buffer, op device.CRF) {
	rows, size, end := int(ints(op.Sequences.Starts)[op.Sequences.Count]), op.Classes+1, op.Classes
	clear(floats(dLogits)[:rows*len(op.Targets)*op.Classes])
	uses := make([]float64, size*size)
	eachGoldPath(op, func(p goldPath) {
		lattice, scale, last := p.chain.Lattice(p.logits), float64(floats(dLosses)[p.sequence]), len(p.classes)-1
		clear(uses)
		for word, gold := range p.classes {
			for class := range op.Classes {
				surplus := lattice.Marginal(word, class)
				if class == gold {
					surplus--
				}
				floats(dLogits)[p.offsets[word]+class] = float32(scale * surplus)
				if word == 0 {
					uses[end*size+class] += surplus
				}
				if word == last {
					uses[class*size+end] += surplus
					continue
				}
				for next := range op.Classes {
					uses[class*size+next] += lattice.PairMarginal(word, class, next)
				}
			}
			if word < last {
				uses[gold*size+p.classes[word+1]]--
			}
		}
		for i, surplus := range uses {
			floats(dTransitions)[p.transitions+i] += float32(scale * surplus)
		}
	})
}
