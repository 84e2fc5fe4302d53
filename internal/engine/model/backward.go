package model

import (
	"context"
	"slices"

	"github.com/medspan/medspan/internal/engine/head"
	"github.com/medspan/medspan/internal/engine/nn"
)

// Backward adds to the parameters' gradients that of the batch's loss, and
// returns this loss. It is the weighted sum of all heads' losses, from one pass
// of the encoder. A batch that is too large for the graph runs in parts, with the
// same result.
func (t *Trainable) Backward(ctx context.Context, batch []Example, seed uint32) (loss float64, err error) {
	rows := 0
	for _, example := range batch {
		rows += example.rows()
	}
	if rows > t.rows && slices.ContainsFunc(t.heads, comparesRows) {
		return t.backwardByReplay(ctx, batch, seed)
	}
	if t.direct == nil {
		t.closePasses() // one set of activations at a time
		if t.direct, err = t.newPass(t.plan(nn.Training, func(head.Head) bool { return true })); err != nil {
			return 0, err
		}
	}
	return t.backwardInParts(ctx, t.direct, batch, seed, nil)
}

func comparesRows(h head.Head) bool { return h.Traits().ComparesRows }

func (t *Trainable) plan(mode nn.Mode, endsInLoss func(head.Head) bool) passPlan {
	return passPlan{heads: t.heads, mode: mode, rows: t.rows, dropout: t.dropout, endsInLoss: endsInLoss}
}

func (t *Trainable) closePasses() {
	for _, p := range []*pass{t.direct, t.forwardOnly, t.replay} {
		p.close()
	}
	t.direct, t.forwardOnly, t.replay = nil, nil, nil
}

// backwardInParts runs a training pass over a batch, and returns the weighted sum
// of its losses. known has, by head, the whole batch's gradient for each output
// that is not a loss.
func (t *Trainable) backwardInParts(ctx context.Context, p *pass, batch []Example, seed uint32, known map[int][]float32) (loss float64, err error) {
	weights, grads := make([]float64, len(t.heads)), make([][]float32, len(t.heads))
	for h := range t.heads {
		if grad, ok := known[h]; ok {
			grads[h] = grad
			continue
		}
		weights[h] = t.heads[h].LossWeight(inputsOf(batch, h))
		grads[h] = slices.Repeat([]float32{float32(weights[h])}, t.rows) // enough for rows of any kind
	}
	for part := range p.parts(batch) {
		outputs, err := p.run(ctx, part, seed, grads)
		if err != nil {
			return 0, err
		}
		for h, output := range outputs {
			if _, ok := known[h]; ok {
				grads[h] = grads[h][len(output):]
			} else {
				loss = addWeighted(loss, output, weights[h])
			}
		}
	}
	return loss, nil
}

func inputsOf(batch []Example, h int) []head.Input {
	inputs := make([]head.Input, len(batch))
	for i, example := range batch {
		inputs[i] = example.input(h)
	}
	return inputs
}

func addWeighted(sum float64, losses []float32, weight float64) float64 {
	for _, loss := range losses {
		sum += float64(loss) * weight
	}
	return sum
}
