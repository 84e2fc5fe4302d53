package model

import (
	"fmt"

	"github.com/medspan/medspan/internal/engine/device"
	"github.com/medspan/medspan/internal/engine/nn"
)

// Budget makes the training graph small enough for its activations to fit in
// some bytes. It must come after the parameters get their gradients, and before
// the first batch.
func (t *Trainable) Budget(bytes int64) error {
	for {
		needed, err := t.activations(t.rows)
		switch {
		case err != nil || needed <= bytes:
			return err
		case t.rows == t.longest.rows():
			return fmt.Errorf("the memory budget is %d bytes, and must be at least %d (%d MB) for the longest example, of %d tokens",
				bytes, needed, (needed+1<<20-1)>>20, t.rows)
		}
		t.rows = max(t.longest.rows(), int(int64(t.rows)*bytes/needed))
	}
}

// activations compiles a training graph, to learn how many bytes it takes.
func (t *Trainable) activations(rows int) (int64, error) {
	counter := &countingDevice{Device: t.device}
	counted := &Model{config: t.config, device: counter, encoder: t.encoder}
	p, err := counted.newPass(passPlan{heads: t.heads, mode: nn.Training, rows: rows, dropout: t.dropout})
	p.close()
	return counter.bytes, err
}

// A countingDevice adds up the memory that it is asked for, and allocates none:
// the graph that it measures may not fit.
type countingDevice struct {
	device.Device
	bytes int64
}

// An emptyBuffer has a length, but no memory.
type emptyBuffer int

func (n emptyBuffer) Len() int { return int(n) }

func (d *countingDevice) Alloc(n int) (device.Buffer, error) {
	d.bytes += 4 * int64(n)
	return emptyBuffer(n), nil
}

func (*countingDevice) Write(device.Buffer, []float32) error { return nil }

func (*countingDevice) Free(device.Buffer) {}
