package model

import (
	"context"
	"slices"

	"github.com/medspan/medspan/internal/engine/nn"
)

// An Example is a sequence with a class for each token, or -1 for none.
type Example struct {
	// Number identifies the example in its run, for the random draws.
	Number int
	// Targets holds the classes of each of the head's chains in turn.
	IDs, Targets []int32
}

// Classify adds to the parameters' gradients that of the batch's loss, and
// returns this loss: the negative log-likelihood of the targets over their
// number. A batch that is too large for the graph runs in parts, with the same
// result. The head must be a [Classifier].
func (t *Trainee) Classify(ctx context.Context, batch []Example, seed uint32) (loss float64, err error) {
	if t.pass == nil {
		if t.pass, err = t.newPass(nn.Training, t.rows, t.dropout, t.tagLoss); err != nil {
			return 0, err
		}
	}
	sequences, numbers, count := make([][]int32, len(batch)), make([]int, len(batch)), 0
	for i, example := range batch {
		sequences[i], numbers[i] = example.IDs, example.Number
		for _, target := range example.Targets {
			if target >= 0 {
				count++
			}
		}
	}
	share := 1 / float32(max(count, 1))
	shares := slices.Repeat([]float32{share}, t.rows) // enough for a loss of each token, or of each sequence
	for start, end := range t.pass.batches(sequences) {
		if err := t.setTargets(batch[start:end]); err != nil {
			return 0, err
		}
		losses, err := t.pass.run(ctx, sequences[start:end], nn.Batch{Seed: seed, Examples: numbers[start:end], OutputGrad: shares})
		if err != nil {
			return 0, err
		}
		for _, l := range losses {
			loss += float64(l) * float64(share)
		}
	}
	return loss, nil
}

func (t *Trainee) tagLoss(g *nn.Graph, logits *nn.Node) *nn.Node {
	t.targets = []nn.Ints{g.Ints()}
	crf := t.head.(*Classifier).crf
	if crf == nil {
		return g.CrossEntropy(logits, t.targets[0])
	}
	for range crf.Chains - 1 {
		t.targets = append(t.targets, g.Ints())
	}
	return g.CRF(logits, crf, t.targets)
}

func (t *Trainee) setTargets(part []Example) error {
	for chain, input := range t.targets {
		var packed []int32
		for _, example := range part {
			packed = append(packed, example.Targets[chain*len(example.IDs):][:len(example.IDs)]...)
		}
		if err := input.Set(packed); err != nil {
			return err
		}
	}
	return nil
}
