package model

import (
	"context"
	"slices"

	"github.com/medspan/medspan/internal/engine/head"
	"github.com/medspan/medspan/internal/engine/nn"
)

// backwardByReplay is [Trainable.Backward] for a batch that does not fit in the
// graph, where some loss needs all of the batch's rows at once. It runs the parts
// forward only, takes that loss's gradient for each row, and replays the parts
// with those gradients. Dropout draws the same both times.
func (t *Trainable) backwardByReplay(ctx context.Context, batch []Example, seed uint32) (loss float64, err error) {
	if t.replay == nil {
		t.closePasses() // one set of activations at a time
		if t.forwardOnly, err = t.newPass(t.plan(nn.ForwardOnly, nil)); err != nil {
			return 0, err
		}
		if t.replay, err = t.newPass(t.plan(nn.Training, func(h head.Head) bool { return !comparesRows(h) })); err != nil {
			return 0, err
		}
	}
	outputs, err := t.collectOutputs(ctx, batch, seed)
	if err != nil {
		return 0, err
	}
	grads := map[int][]float32{}
	for h, output := range outputs {
		if !comparesRows(t.heads[h]) {
			continue
		}
		weight := t.heads[h].LossWeight(inputsOf(batch, h))
		var losses []float32
		if losses, grads[h], err = t.lossAlone(ctx, t.heads[h], output, float32(weight)); err != nil {
			return 0, err
		}
		loss = addWeighted(loss, losses, weight)
	}
	others, err := t.backwardInParts(ctx, t.replay, batch, seed, grads)
	return loss + others, err
}

// A batchOutput is one head's output for a whole batch.
type batchOutput struct {
	values []float32
	cols   int
	// rows and inputs have an entry for each example that has any rows.
	rows   []int
	inputs []head.Input
}

// collectOutputs returns the outputs of the heads that compare rows. The others' stay empty.
func (t *Trainable) collectOutputs(ctx context.Context, batch []Example, seed uint32) ([]batchOutput, error) {
	all := make([]batchOutput, len(t.heads))
	for part := range t.forwardOnly.parts(batch) {
		outputs, err := t.forwardOnly.run(ctx, part, seed, nil)
		if err != nil {
			return nil, err
		}
		for h, node := range t.forwardOnly.graph.Outputs() {
			if !comparesRows(t.heads[h]) {
				continue
			}
			o := &all[h]
			o.values, o.cols = append(o.values, outputs[h]...), node.Cols()
			for i, example := range part {
				if rows := node.Rows().Of(i); rows > 0 {
					o.rows, o.inputs = append(o.rows, rows), append(o.inputs, example.input(h))
				}
			}
		}
	}
	return all, nil
}

// lossAlone returns a head's losses, and their gradient for its output. It runs a
// graph in which the output is a table of parameters, and each of its rows a token.
func (t *Trainable) lossAlone(ctx context.Context, h head.Head, output batchOutput, weight float32) (losses, grads []float32, err error) {
	if len(output.values) == 0 {
		return nil, nil, nil
	}
	d, rows := t.device, len(output.values)/output.cols
	table := &nn.Param{Name: "output", Kind: nn.Table, Rows: rows, Cols: output.cols}
	defer func() { table.Free(d); d.Free(table.Grad) }()
	if table.Grad, err = d.Alloc(len(output.values)); err != nil {
		return nil, nil, err
	}
	if err := table.Set(d, output.values); err != nil {
		return nil, nil, err
	}
	var picks nn.Ints
	graph, err := nn.Compile(d, nn.Training, rows, func(g *nn.Graph) []*nn.Node {
		picks = g.Ints()
		x := g.Lookup([]*nn.Param{table}, []nn.Ints{picks})
		return []*nn.Node{h.Loss(g, x, func(sequence int) head.Input { return output.inputs[sequence] })}
	})
	if err != nil {
		return nil, nil, err
	}
	defer graph.Close()

	everyRow := make([]int32, rows)
	for i := range everyRow {
		everyRow[i] = int32(i)
	}
	if err := picks.Set(everyRow); err != nil {
		return nil, nil, err
	}
	results, err := graph.Run(ctx, nn.Batch{
		Lengths:     output.rows,
		Examples:    make([]int, len(output.rows)), // only dropout reads them
		OutputGrads: [][]float32{slices.Repeat([]float32{weight}, rows)},
	})
	if err != nil {
		return nil, nil, err
	}
	grads, err = table.Read(d, table.Grad)
	return results[0], grads, err
}
