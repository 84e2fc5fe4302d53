package cpu

import (
	"math"

	"github.com/medspan/medspan/internal/device"
)

// queryBlock is how many rows' attention weights exist at a time. The backward
// pass computes them again, so memory stays linear in a sequence's length.
const queryBlock = 8 * stripRows

// A head is one attention head over one sequence of n rows.
type head struct {
	*Device
	op       device.Attention
	scratch  *arena
	index    int
	first, n int
	// width is n in whole panels, the row step of the attention weights.
	width int
	scale float32
}

func (d *Device) eachHead(op device.Attention, task func(h head)) {
	starts := ints(op.Sequences.Starts)
	scale := float32(1 / math.Sqrt(float64(op.HeadSize)))
	d.parallel(op.Sequences.Count*op.Heads, func(i int, scratch *arena) {
		sequence := i / op.Heads
		first, n := int(starts[sequence]), int(starts[sequence+1]-starts[sequence])
		task(head{d, op, scratch, i % op.Heads, first, n, roundUp(n, panelWidth), scale})
	})
}

// columns returns the head's n×HeadSize share of one of a buffer's parts.
func (h head) columns(b device.Buffer, part, parts int) matrix {
	hidden := h.op.Heads * h.op.HeadSize
	return rowMajor(floats(b)[(h.first*parts+part)*hidden+h.index*h.op.HeadSize:], parts*hidden)
}

func (h head) split(qkv device.Buffer) (q, k, v matrix) {
	return h.columns(qkv, 0, 3), h.columns(qkv, 1, 3), h.columns(qkv, 2, 3)
}

func (h head) pack(m matrix, rows int) matrix {
	return pack(h.scratch.take(packedLen(rows, h.op.HeadSize)), m, rows, h.op.HeadSize)
}

func (h head) packT(m matrix) matrix {
	return h.packTransposed(h.scratch.take(h.op.HeadSize*h.width), m, h.n, h.op.HeadSize)
}

// blocks calls task for each block of queries, and frees its scratch memory.
func (h head) blocks(task func(start, rows int)) {
	mark := h.scratch.used
	for start := 0; start < h.n; start += queryBlock {
		task(start, min(queryBlock, h.n-start))
		h.scratch.used = mark
	}
}

// against returns the rows×n product of a with a packed transpose.
func (h head) against(a, bT matrix, rows int) matrix {
	c := rowMajor(h.scratch.take(rows*h.width), h.width)
	h.run(product{rows: rows, cols: h.width, depth: h.op.HeadSize, a: a, b: bT, base: zero, c: c}, h.scratch)
	return c
}

// mix sets c to the sums of b's packed rows by the rows×n weights.
func (h head) mix(c, weights, b matrix, rows int) {
	h.run(product{rows: rows, cols: h.op.HeadSize, depth: h.n, a: weights, b: b, base: zero, c: c}, h.scratch)
}

// mixTransposed is c = base + weightsᵀ·b, for a b that is not packed yet.
func (h head) mixTransposed(c, base, weights, b matrix, rows int) {
	a := rowMajor(h.scratch.take(h.width*queryBlock), queryBlock)
	h.kernels.transpose(a.data, queryBlock, weights.data, h.width, rows, h.width)
	h.run(product{rows: h.n, cols: h.op.HeadSize, depth: rows, a: a, b: h.pack(b, rows), base: base, c: c}, h.scratch)
}

// weights returns softmax(scale·q·kᵀ), with zeros after column n.
func (h head) weights(q, kT matrix, rows int) matrix {
	scores := h.against(q, kT, rows)
	for r := range rows {
		s := row(scores.data, r, h.width)
		for j := h.n; j < h.width; j++ {
			s[j] = float32(math.Inf(-1))
		}
		h.softmax(s, s, h.scale)
	}
	return scores
}

// dropWeights applies the dropout of the block of queries from start, in place.
func (h head) dropWeights(weights matrix, start, rows int) {
	for r := range rows {
		w := row(weights.data, r, h.width)
		h.drop(w, w, h.op.Dropout, h.first+start+r, h.index*h.n)
	}
}

// Attention computes [device.Attention].
func (d *Device) Attention(y device.Buffer, op device.Attention) {
	d.eachHead(op, func(h head) {
		q, k, v := h.split(op.QKV)
		kT, values := h.packT(k), h.pack(v, h.n)
		h.blocks(func(start, rows int) {
			weights := h.weights(q.at(start, 0), kT, rows)
			h.dropWeights(weights, start, rows)
			h.mix(h.columns(y, 0, 1).at(start, 0), weights, values, rows)
		})
	})
}

// AttentionBackward computes the gradient of [device.Attention].
func (d *Device) AttentionBackward(dQKV, dy device.Buffer, op device.Attention) {
	d.eachHead(op, func(h head) {
		q, k, v := h.split(op.QKV)
		dq, dk, dv := h.split(dQKV)
		keys, kT, vT := h.pack(k, h.n), h.packT(k), h.packT(v)
		dkSoFar, dvSoFar := zero, zero
		h.blocks(func(start, rows int) {
			dOut := h.columns(dy, 0, 1).at(start, 0)
			weights := h.weights(q.at(start, 0), kT, rows)

			dScores := h.against(dOut, vT, rows)
			h.dropWeights(dScores, start, rows)
			for r := range rows {
				w, ds := row(weights.data, r, h.width), row(dScores.data, r, h.width)
				d.kernels.affine(ds, ds, h.scale, -h.scale*d.kernels.dot(w, ds))
				d.kernels.multiply(ds, ds, w)
			}
			h.mix(dq.at(start, 0), dScores, keys, rows)
			h.mixTransposed(dk, dkSoFar, dScores, q.at(start, 0), rows)

			h.dropWeights(weights, start, rows)
			h.mixTransposed(dv, dvSoFar, weights, dOut, rows)
			dkSoFar, dvSoFar = dk, dv
		})
	})
}
