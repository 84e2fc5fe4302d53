//go:build gpu

package cuda

import "github.com/medspan/medspan/internal/engine/device"

// Lookup computes [device.Lookup].
func (d *Device) Lookup(y device.Buffer, op device.Lookup) {
	d.enqueue(func(q *queue) {
		for t, table := range op.Tables {
			q.launch("lookup", blocks(op.Rows), y, table, op.Indices[t], op.Cols, t > 0)
		}
	})
}

// LookupBackward computes the gradients of [device.Lookup].
func (d *Device) LookupBackward(dTables []device.Buffer, dy device.Buffer, op device.Lookup) {
	d.enqueue(func(q *queue) {
		order := q.take(op.Rows)
		for t, dTable := range dTables {
			q.launch("sortRows", blocks(op.Rows), order, op.Indices[t], op.Rows)
			q.launch("lookupBackward", grid{op.Rows, ceilDiv(op.Cols, blockThreads), 1, blockThreads}, dTable, dy, op.Indices[t], order, op.Rows, op.Cols)
		}
	})
}

// Pool computes [device.Pool].
func (d *Device) Pool(y device.Buffer, op device.Pool) {
	d.enqueue(func(q *queue) {
		q.launch("pool", blocks(op.Sequences.Count), y, op.X, op.Sequences.Starts, op.Cols, op.Mean)
	})
}

// PoolBackward computes the gradient of [device.Pool].
func (d *Device) PoolBackward(dx, dy device.Buffer, op device.Pool) {
	d.enqueue(func(q *queue) {
		q.launch("poolBackward", blocks(op.Sequences.Count), dx, dy, op.Sequences.Starts, op.Cols, op.Mean)
	})
}

// Regroup computes [device.Regroup].
func (d *Device) Regroup(y device.Buffer, op device.Regroup) {
	d.enqueue(func(q *queue) {
		q.launch("regroup", blocks(op.Rows), y, op.X, op.QueryBias, op.ValueBias, op.Heads*op.HeadSize, op.HeadSize)
	})
}

// RegroupBackward computes the gradients of [device.Regroup].
func (d *Device) RegroupBackward(dx, dQueryBias, dValueBias, dy device.Buffer, op device.Regroup) {
	hidden := op.Heads * op.HeadSize
	d.enqueue(func(q *queue) {
		q.launch("regroupBackward", blocks(op.Rows), dx, dy, hidden, op.HeadSize)
		q.addColumnSums(dQueryBias, rowMajor(dy, 3*hidden), op.Rows, hidden)
		q.addColumnSums(dValueBias, matrix{start: addressOf(dy).plus(2 * hidden), step: 3 * hidden}, op.Rows, hidden)
	})
}

// Unfold computes [device.Unfold].
func (d *Device) Unfold(y device.Buffer, op device.Unfold) {
	s := op.Sequences
	d.enqueue(func(q *queue) { q.launch("unfold", blocks(s.Rows), y, op.X, s.Starts, s.Count, op.Cols, op.Width) })
}

// UnfoldBackward computes the gradient of [device.Unfold].
func (d *Device) UnfoldBackward(dx, dy device.Buffer, op device.Unfold) {
	s := op.Sequences
	d.enqueue(func(q *queue) {
		q.launch("unfoldBackward", blocks(s.Rows), dx, dy, s.Starts, s.Count, op.Cols, op.Width)
	})
}
