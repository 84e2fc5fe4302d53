package model

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/medspan/medspan/internal/engine/nn"
)

// A pass is a compiled graph of the model, with its inputs.
type pass struct {
	model    *Model
	graph    *nn.Graph
	in       tokens
	capacity int

	ids, positions []int32
	lengths        []int
}

// newPass compiles the model, followed by tail if that is not nil. No sequence
// may be longer than rows.
func (m *Model) newPass(mode nn.Mode, rows int, dropout float32, tail func(*nn.Graph, *nn.Node) *nn.Node) (*pass, error) {
	p := &pass{model: m, capacity: rows}
	pooler, pooled := m.head.(Pooler)
	firstOnly := pooled && !pooler.Mean && mode == nn.Inference // dropout draws for tokens, not for sequences
	var err error
	p.graph, err = nn.Compile(m.device, mode, p.capacity, func(g *nn.Graph) *nn.Node {
		p.in = tokens{ids: g.Ints(), positions: g.Ints(), types: g.Ints()} // every type stays 0
		output := m.head.Forward(g, m.encoder.forward(g, p.in, dropout, firstOnly), dropout)
		if tail != nil {
			output = tail(g, output)
		}
		return output
	})
	if err != nil {
		return nil, err
	}
	return p, nil
}

func (p *pass) close() {
	if p != nil {
		p.graph.Close()
	}
}

// batches yields the ranges of sequences that fill the graph in turn.
func (p *pass) batches(sequences [][]int32) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start, end := 0, 0; start < len(sequences); start = end {
			rows := len(sequences[start])
			for end++; end < len(sequences) && rows+len(sequences[end]) <= p.capacity; end++ {
				rows += len(sequences[end])
			}
			if !yield(start, end) {
				return
			}
		}
	}
}

// run packs the sequences into batch and runs it.
func (p *pass) run(ctx context.Context, sequences [][]int32, batch nn.Batch) ([]float32, error) {
	config, rowOf := p.model.config, p.model.rowOf
	p.ids, p.positions, p.lengths = p.ids[:0], p.positions[:0], p.lengths[:0]
	for _, sequence := range sequences {
		if len(sequence) > config.Window() {
			return nil, fmt.Errorf("a sequence of %d tokens is longer than the model's %d", len(sequence), config.Window())
		}
		for i, id := range sequence {
			if rowOf != nil {
				row, ok := rowOf[id]
				if !ok {
					return nil, fmt.Errorf("token %d is not in the vocabulary of the training run", id)
				}
				id = row
			}
			p.ids, p.positions = append(p.ids, id), append(p.positions, int32(config.firstPosition()+i))
		}
		p.lengths = append(p.lengths, len(sequence))
	}
	if err := errors.Join(p.model.fetchWords(p.ids), p.in.ids.Set(p.ids), p.in.positions.Set(p.positions)); err != nil {
		return nil, err
	}
	batch.Lengths = p.lengths
	return p.graph.Run(ctx, batch)
}
