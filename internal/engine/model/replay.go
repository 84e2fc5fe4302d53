package model

import (
	"context"
	"errors"
	"slices"

	"github.com/medspan/medspan/internal/engine/device"
	"github.com/medspan/medspan/internal/engine/nn"
)

// A Metric trains a pooled encoder to put the sequences of one class together.
//
// Its loss needs all of a batch's vectors at once. When the batch does not fit
// in a graph, it runs in parts without gradients, takes the loss's gradient for
// each vector, and replays the parts with those. Dropout draws the same both times.
type Metric struct {
	trainee   *Trainee
	constants device.Similarity

	// whole ends in the loss, and the other two in the vectors.
	whole, rehearsal, replay *pass
	classes                  nn.Ints
}

// A Member is a sequence of some class.
type Member struct {
	// Number identifies the sequence in its run, for the random draws.
	Number int
	IDs    []int32
	Class  int32
}

// Metric returns the metric learning of a trainee whose head is a [Pooler].
func (t *Trainee) Metric(constants device.Similarity) *Metric {
	return &Metric{trainee: t, constants: constants}
}

// Close frees the graphs.
func (m *Metric) Close() {
	for _, p := range []*pass{m.whole, m.rehearsal, m.replay} {
		p.close()
	}
	m.whole, m.rehearsal, m.replay = nil, nil, nil
}

// Learn adds to the parameters' gradients that of the batch's mean loss, and
// returns this loss.
func (m *Metric) Learn(ctx context.Context, members []Member, seed uint32) (loss float64, err error) {
	sequences, classes, batch, rows := make([][]int32, len(members)), make([]int32, len(members)), nn.Batch{Seed: seed}, 0
	for i, member := range members {
		sequences[i], classes[i], batch.Examples = member.IDs, member.Class, append(batch.Examples, member.Number)
		rows += len(member.IDs)
	}
	batch.OutputGrad = slices.Repeat([]float32{1 / float32(len(members))}, len(members))

	learn := m.learnWhole
	if rows > m.trainee.rows {
		learn = m.learnInParts
	}
	losses, err := learn(ctx, sequences, classes, batch)
	for _, l := range losses {
		loss += float64(l) / float64(len(losses))
	}
	return loss, err
}

// compile makes a graph unless it exists.
func (m *Metric) compile(p **pass, mode nn.Mode, tail func(*nn.Graph, *nn.Node) *nn.Node) (err error) {
	if *p == nil {
		*p, err = m.trainee.newPass(mode, m.trainee.rows, m.trainee.dropout, tail)
	}
	return err
}

func (m *Metric) learnWhole(ctx context.Context, sequences [][]int32, classes []int32, batch nn.Batch) ([]float32, error) {
	if m.whole == nil {
		m.Close() // one set of activations at a time
	}
	err := m.compile(&m.whole, nn.Training, func(g *nn.Graph, vectors *nn.Node) *nn.Node {
		m.classes = g.Ints()
		return g.MultiSimilarity(vectors, m.classes, m.constants)
	})
	if err != nil {
		return nil, err
	}
	if err := m.classes.Set(classes); err != nil {
		return nil, err
	}
	return m.whole.run(ctx, sequences, batch)
}

func (m *Metric) learnInParts(ctx context.Context, sequences [][]int32, classes []int32, batch nn.Batch) ([]float32, error) {
	if m.replay == nil {
		m.Close()
	}
	if err := errors.Join(m.compile(&m.rehearsal, nn.Rehearsal, nil), m.compile(&m.replay, nn.Training, nil)); err != nil {
		return nil, err
	}
	var vectors []float32
	for start, end := range m.rehearsal.batches(sequences) {
		part, err := m.rehearsal.run(ctx, sequences[start:end], nn.Batch{Seed: batch.Seed, Examples: batch.Examples[start:end]})
		if err != nil {
			return nil, err
		}
		vectors = append(vectors, part...)
	}
	losses, grads, err := m.lossOf(ctx, vectors, classes, batch)
	if err != nil {
		return nil, err
	}
	hidden := m.trainee.config.Hidden
	for start, end := range m.replay.batches(sequences) {
		part := nn.Batch{Seed: batch.Seed, Examples: batch.Examples[start:end], OutputGrad: grads[start*hidden : end*hidden]}
		if _, err := m.replay.run(ctx, sequences[start:end], part); err != nil {
			return nil, err
		}
	}
	return losses, nil
}

// lossOf runs the loss alone, in a graph where the vectors are a parameter.
func (m *Metric) lossOf(ctx context.Context, vectors []float32, classes []int32, batch nn.Batch) (losses, grads []float32, err error) {
	d := m.trainee.device
	table := &nn.Param{Name: "vectors", Kind: nn.Table, Rows: len(classes), Cols: len(vectors) / len(classes)}
	defer func() { table.Free(d); d.Free(table.Grad) }()
	if table.Grad, err = d.Alloc(len(vectors)); err != nil {
		return nil, nil, err
	}
	if err := table.Set(d, vectors); err != nil {
		return nil, nil, err
	}
	var rowsIn, classesIn nn.Ints
	graph, err := nn.Compile(d, nn.Training, len(classes), func(g *nn.Graph) *nn.Node {
		rowsIn, classesIn = g.Ints(), g.Ints()
		return g.MultiSimilarity(g.Lookup([]*nn.Param{table}, []nn.Ints{rowsIn}), classesIn, m.constants)
	})
	if err != nil {
		return nil, nil, err
	}
	defer graph.Close()

	rows := make([]int32, len(classes))
	for i := range rows {
		rows[i] = int32(i)
	}
	if err := errors.Join(rowsIn.Set(rows), classesIn.Set(classes)); err != nil {
		return nil, nil, err
	}
	batch.Lengths = slices.Repeat([]int{1}, len(classes))
	if losses, err = graph.Run(ctx, batch); err != nil {
		return nil, nil, err
	}
	grads, err = table.Read(d, table.Grad)
	return losses, grads, err
}
