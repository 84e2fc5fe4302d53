package cpu

import (
	"math"

	"github.com/medspan/medspan/internal/engine/device"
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
	// width is n rounded up to whole panels: the row stride of the attention weights.
	width int
	scale float32
}

func (d *Device) newHead(op device.Attention, sequence, index int, scratch *arena) head {
	starts := ints(op.Sequences.Starts)
	first, n := int(starts[sequence]), int(starts[sequence+1]-starts[sequence])
	return head{d, op, scratch, index, first, n, roundUp(n, panelWidth), scoreScale(op.HeadSize)}
}

// scoreScale is 1/√products, which keeps a sum of that many products as large as one of them.
func scoreScale(products int) float32 { return float32(1 / math.Sqrt(float64(products))) }

func (d *Device) eachHead(op device.Attention, task func(h head)) {
	d.parallel(op.Sequences.Count*op.Heads, func(i int, scratch *arena) {
		task(d.newHead(op, i/op.Heads, i%op.Heads, scratch))
	})
}

// columns returns the head's n×HeadSize block of a buffer. Each row of the buffer
// has parts sections of the hidden size, and part picks one.
func (h *head) columns(b device.Buffer, part, parts int) matrix {
	hidden := h.op.Heads * h.op.HeadSize
	return rowMajor(floats(b)[(h.first*parts+part)*hidden+h.index*h.op.HeadSize:], parts*hidden)
}

func (h *head) split(qkv device.Buffer) (q, k, v matrix) {
	return h.columns(qkv, 0, 3), h.columns(qkv, 1, 3), h.columns(qkv, 2, 3)
}

func (h *head) pack(m matrix, rows int) matrix {
	return h.Device.pack(h.scratch.take(packedLen(rows, h.op.HeadSize)), m, rows, h.op.HeadSize)
}

func (h *head) packT(m matrix) matrix {
	return h.packTransposed(h.scratch.take(h.op.HeadSize*h.width), m, h.n, h.op.HeadSize)
}

// blocks calls task for each block of queries, and frees its scratch memory.
func (h *head) blocks(task func(start, rows int)) {
	mark := h.scratch.used
	for start := 0; start < h.n; start += queryBlock {
		task(start, min(queryBlock, h.n-start))
		h.scratch.used = mark
	}
}

// multiplyT returns base + a·bT, which is rows×n. bT is a packed transpose.
func (h *head) multiplyT(base, a, bT matrix, rows int) matrix {
	c := rowMajor(h.scratch.take(rows*h.width), h.width)
	h.run(product{rows: rows, cols: h.width, depth: h.op.HeadSize, a: a, b: bT, base: base, c: c}, h.scratch)
	return c
}

// weightedSum sets c to weights·b, for rows×n weights and a packed b.
func (h *head) weightedSum(c, weights, b matrix, rows int) {
	h.run(product{rows: rows, cols: h.op.HeadSize, depth: h.n, a: weights, b: b, base: zero, c: c}, h.scratch)
}

// weightedSumT sets c to base + weightsᵀ·b. weights is rows×cols, with its rows
// padded to whole panels, and b is not packed yet.
func (h *head) weightedSumT(c, base, weights, b matrix, rows, cols int) {
	width := weights.rowStep
	a := rowMajor(h.scratch.take(width*queryBlock), queryBlock)
	h.kernels.transpose(a.data, queryBlock, weights.data, width, rows, width)
	h.run(product{rows: cols, cols: h.op.HeadSize, depth: rows, a: a, b: h.pack(b, rows), base: base, c: c}, h.scratch)
}

// mask sets the padding after the first n scores of a row to −∞, so that it gets no weight.
func (h *head) mask(scores []float32) {
	for j := h.n; j < h.width; j++ {
		scores[j] = float32(math.Inf(-1))
	}
}

// noBias is the bias of plain attention.
func (h *head) noBias() matrix {
	bias := h.scratch.zeros(h.width)
	h.mask(bias)
	return repeated(bias)
}

// weights returns softmax(scale·(bias + q·kᵀ)), for a bias that is masked.
func (h *head) weights(bias, q, kT matrix, rows int) matrix {
	scores := h.multiplyT(bias, q, kT, rows)
	h.kernels.softmaxRows(scores.data, h.width, h.scale)
	return scores
}

// dropWeights applies the dropout of the block of queries from start, in place.
func (h *head) dropWeights(weights matrix, start, rows int) {
	for r := 0; r < rows && h.op.Dropout.Rate > 0; r++ {
		w := row(weights.data, r, h.width)
		h.drop(w, w, h.op.Dropout, h.first+start+r, h.index*h.n)
	}
}

// forward computes the head's columns of y. bias, n×n, is added to q·kᵀ.
func (h *head) forward(y device.Buffer, bias matrix) {
	q, k, v := h.split(h.op.QKV)
	kT, values := h.packT(k), h.pack(v, h.n)
	h.blocks(func(start, rows int) {
		weights := h.weights(bias.at(start, 0), q.at(start, 0), kT, rows)
		h.dropWeights(weights, start, rows)
		h.weightedSum(h.columns(y, 0, 1).at(start, 0), weights, values, rows)
	})
}

// backward computes the head's columns of dQKV, and dBias unless that is nil.
func (h *head) backward(dQKV, dy device.Buffer, bias matrix, dBias []float32) {
	q, k, v := h.split(h.op.QKV)
	dq, dk, dv := h.split(dQKV)
	keys, kT, vT := h.pack(k, h.n), h.packT(k), h.packT(v)
	dkSoFar, dvSoFar := zero, zero
	h.blocks(func(start, rows int) {
		dOut := h.columns(dy, 0, 1).at(start, 0)
		weights := h.weights(bias.at(start, 0), q.at(start, 0), kT, rows)

		dScores := h.multiplyT(zero, dOut, vT, rows)
		h.dropWeights(dScores, start, rows)
		for r := range rows {
			w, ds := row(weights.data, r, h.width), row(dScores.data, r, h.width)
			h.kernels.affine(ds, ds, h.scale, -h.scale*h.kernels.dot(w, ds))
			h.kernels.multiply(ds, ds, w)
		}
		if dBias != nil {
			copy(dBias[start*h.width:], dScores.data)
		}
		h.weightedSum(dq.at(start, 0), dScores, keys, rows)
		h.weightedSumT(dk, dkSoFar, dScores, q.at(start, 0), rows, h.n)

		h.dropWeights(weights, start, rows)
		h.weightedSumT(dv, dvSoFar, weights, dOut, rows, h.n)
		dkSoFar, dvSoFar = dk, dv
	})
}

// Attention computes [device.Attention].
func (d *Device) Attention(y device.Buffer, op device.Attention) {
	d.eachHead(op, func(h head) { h.forward(y, h.noBias()) })
}

// AttentionBackward computes the gradient of [device.Attention].
func (d *Device) AttentionBackward(dQKV, dy device.Buffer, op device.Attention) {
	d.eachHead(op, func(h head) { h.backward(dQKV, dy, h.noBias(), nil) })
}
