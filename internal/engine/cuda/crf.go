//go:build gpu

package cuda

import (
	"github.com/medspan/medspan/internal/engine/cpu"
	"github.com/medspan/medspan/internal/engine/device"
)

// A CRF is small, and goes word by word, so the host computes it.
var host = cpu.New(1)

// A hostCopy is the host's copy of the start of a buffer.
type hostCopy struct {
	device.Buffer
	values   []float32
	original pointer
}

func (q *queue) newHostCopy(b device.Buffer, n int) hostCopy {
	values := make([]float32, n)
	copyToHost(q, values, addressOf(b))
	shared, _ := host.Share(values) // the CPU's never fails
	return hostCopy{shared, values, addressOf(b)}
}

func (t hostCopy) writeBack(q *queue) { copyToDevice(q, t.original, t.values) }

func logitsLen(op device.CRF) int { return op.Sequences.Rows * len(op.Targets) * op.Classes }

func (q *queue) crfOnHost(op device.CRF) device.CRF {
	whole := func(b device.Buffer) device.Buffer { return q.newHostCopy(b, b.Len()).Buffer }
	moved := device.CRF{
		Logits: q.newHostCopy(op.Logits, logitsLen(op)).Buffer, Transitions: whole(op.Transitions), Barriers: whole(op.Barriers),
		Sequences: op.Sequences, Classes: op.Classes,
	}
	moved.Sequences.Starts = q.newHostCopy(op.Sequences.Starts, op.Sequences.Count+1).Buffer
	for _, targets := range op.Targets {
		moved.Targets = append(moved.Targets, q.newHostCopy(targets, op.Sequences.Rows).Buffer)
	}
	return moved
}

// CRF computes [device.CRF].
func (d *Device) CRF(losses device.Buffer, op device.CRF) {
	d.enqueue(func(q *queue) {
		op, losses := q.crfOnHost(op), q.newHostCopy(losses, op.Sequences.Count)
		if q.err == nil {
			host.CRF(losses.Buffer, op)
			losses.writeBack(q)
		}
	})
}

// CRFBackward computes the gradients of [device.CRF].
func (d *Device) CRFBackward(dLogits, dTransitions, dLosses device.Buffer, op device.CRF) {
	d.enqueue(func(q *queue) {
		dLogits, dTransitions := q.newHostCopy(dLogits, logitsLen(op)), q.newHostCopy(dTransitions, dTransitions.Len())
		op, dLosses := q.crfOnHost(op), q.newHostCopy(dLosses, op.Sequences.Count)
		if q.err == nil {
			host.CRFBackward(dLogits.Buffer, dTransitions.Buffer, dLosses.Buffer, op)
			dLogits.writeBack(q)
			dTransitions.writeBack(q)
		}
	})
}
