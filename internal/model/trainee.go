package model

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/medspan/medspan/internal/nn"
)

// A Trainee is a copy of a model that is being trained.
//
// Its word table has only the rows of the tokens that the run will see. In a
// multilingual model the others are most of the parameters, and all that AdamW
// does to them is weight decay, which [Trainee.Finish] applies at once.
type Trainee struct {
	*Model
	source  *Model
	dropout float32

	pass    *pass
	targets nn.Ints
}

// NewTrainee copies the encoder, and puts head on it. The trainee takes over
// the head, whose parameters start at random if they have no values. It can run
// only the tokens of examples. The caller holds m until the trainee is finished.
func (m *Model) NewTrainee(head Head, examples []Example, dropout float32, seed uint64) (*Trainee, error) {
	t := &Trainee{Model: newModel(m.config, m.tokenizer, m.device, head), source: m, dropout: dropout}
	err := t.copyWords(examples)
	sources := m.encoder.params()[1:]
	for i, p := range t.encoder.params()[1:] {
		err = errors.Join(err, p.CopyFrom(m.device, sources[i]))
	}
	random := rand.New(rand.NewPCG(seed, 0))
	for _, p := range head.Params() {
		if p.Value == nil {
			err = errors.Join(err, initialize(m.device, p, random))
		}
	}
	if err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

func (t *Trainee) copyWords(examples []Example) error {
	var ids []int32
	t.rowOf = map[int32]int32{}
	for _, example := range examples {
		for _, id := range example.IDs {
			if _, seen := t.rowOf[id]; !seen {
				t.rowOf[id], ids = int32(len(ids)), append(ids, id)
			}
		}
	}
	return t.encoder.words.CopyRows(t.device, &t.source.encoder.words, ids)
}

// An Example is a sequence with a class for each token, or -1 for none.
type Example struct {
	// Number identifies the example in its run, for the random draws.
	Number       int
	IDs, Targets []int32
}

// Classify adds to the parameters' gradients that of the batch's mean
// cross-entropy, and returns this loss. A batch that is too large for the graph
// runs in parts, with the same result.
func (t *Trainee) Classify(ctx context.Context, batch []Example, seed uint32) (loss float64, err error) {
	if t.pass == nil {
		t.pass, err = t.newPass(nn.Training, trainingRows, t.dropout, func(g *nn.Graph, logits *nn.Node) *nn.Node {
			t.targets = g.Ints()
			return g.CrossEntropy(logits, t.targets)
		})
		if err != nil {
			return 0, err
		}
	}
	sequences, targets, numbers := make([][]int32, len(batch)), make([][]int32, len(batch)), make([]int, len(batch))
	count := 0
	for i, example := range batch {
		sequences[i], targets[i], numbers[i] = example.IDs, example.Targets, example.Number
		for _, target := range example.Targets {
			if target >= 0 {
				count++
			}
		}
	}
	share := 1 / float32(max(count, 1))
	for start, end := range t.pass.batches(sequences) {
		packed := slices.Concat(targets[start:end]...)
		if err := t.targets.Set(packed); err != nil {
			return 0, err
		}
		losses, err := t.pass.run(ctx, sequences[start:end],
			nn.Batch{Seed: seed, Examples: numbers[start:end], OutputGrad: slices.Repeat([]float32{share}, len(packed))})
		if err != nil {
			return 0, err
		}
		for _, l := range losses {
			loss += float64(l) * float64(share)
		}
	}
	return loss, nil
}

// Finish ends the training and returns the model, with its whole vocabulary
// again. decayed is what weight decay did to the rows that were left out.
func (t *Trainee) Finish(decayed float64) (*Model, error) {
	t.pass.close()
	t.pass = nil
	t.dropPasses()

	words, source := &t.encoder.words, &t.source.encoder.words
	trained, err := words.Read(t.device, words.Value)
	if err != nil {
		return nil, err
	}
	table, err := source.Read(t.device, source.Value)
	if err != nil {
		return nil, err
	}
	for i := range table {
		table[i] *= float32(decayed)
	}
	for id, row := range t.rowOf {
		copy(table[int(id)*words.Cols:], trained[int(row)*words.Cols:][:words.Cols])
	}
	words.Free(t.device)
	if words.Value, err = t.device.Share(table); err != nil {
		return nil, err
	}
	finished := t.Model
	words.Rows, finished.rowOf, t.Model = source.Rows, nil, nil
	return finished, nil
}

// Close frees a trainee that was not finished, and does nothing to one that was.
func (t *Trainee) Close() error {
	if t.Model == nil {
		return nil
	}
	t.pass.close()
	t.pass = nil
	return t.Model.Close()
}
