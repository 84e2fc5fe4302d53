package model

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/medspan/medspan/internal/engine/nn"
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
	// longest is the longest example, and rows the capacity for a training graph.
	longest []int32
	rows    int
	frozen  bool

	pass    *pass
	targets []nn.Ints
}

// NewTrainee copies the encoder, and puts head on it. The trainee takes over
// the head, whose parameters start at random if they have no values. It can run
// only the tokens of examples. The caller holds m until the trainee is finished.
func (m *Model) NewTrainee(head Head, examples []Example, dropout float32, seed uint64) (*Trainee, error) {
	if err := m.checkExact("trained"); err != nil {
		return nil, err
	}
	// Finish needs every word, and must not lose the run to a change of the file.
	if err := m.FetchAllWords(); err != nil {
		return nil, err
	}
	t := &Trainee{Model: newModel(m.config, m.tokenizer, m.device, head), source: m, dropout: dropout}
	t.threads = m.threads
	for _, example := range examples {
		if len(example.IDs) > len(t.longest) {
			t.longest = example.IDs
		}
	}
	_, rows := m.device.BatchRows()
	t.rows = max(rows, len(t.longest))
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

// Digest identifies the trainee's weights as they are now.
func (t *Trainee) Digest() (string, error) {
	fingerprint, err := t.takeFingerprint()
	return fingerprint.Weights, err
}

// Probe runs one example, and returns [nn.ErrNotFinite] if the output is not
// finite. No loss tells of the damage that a run's last step does.
func (t *Trainee) Probe(ctx context.Context) error {
	finite := true
	err := t.Run(ctx, [][]int32{t.longest}, func(_, _ int, output []float32) { finite = Finite(output) })
	if err == nil && !finite {
		return nn.ErrNotFinite
	}
	return err
}

// Finite reports whether no value is infinite or NaN.
func Finite(values []float32) bool {
	return !slices.ContainsFunc(values, func(x float32) bool { return !(math.Abs(float64(x)) <= math.MaxFloat32) })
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
	if !t.frozen {
		for i := range table {
			table[i] *= float32(decayed)
		}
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
