package model

import (
	"fmt"
	"slices"

	"github.com/medspan/medspan/internal/engine/device"
	"github.com/medspan/medspan/internal/engine/nn"
)

// Freeze returns the parameters that are left to train, when the embeddings and
// some layers keep their weights. With no layer frozen, that is all of them.
// The backward pass stops at the first parameter that has a gradient.
func (t *Trainee) Freeze(layers int) ([]*nn.Param, error) {
	params, most := t.Params(), len(t.encoder.layers)
	if len(t.head.Params()) == 0 {
		most-- // something must learn
	}
	switch t.frozen = layers > 0; {
	case layers > most:
		return nil, fmt.Errorf("the number of frozen layers is %d, and must be at most %d for this model", layers, most)
	case layers == 0:
		return params, nil
	case layers == len(t.encoder.layers):
		return t.head.Params(), nil
	}
	return params[slices.Index(params, &t.encoder.layers[layers].qkv.Weight):], nil
}

// Budget makes the training graph small enough for its activations to fit in
// some bytes. It must come after the parameters get their gradients, and before
// the first batch.
func (t *Trainee) Budget(bytes int64) error {
	for {
		needed, err := t.activations(t.rows)
		switch {
		case err != nil || needed <= bytes:
			return err
		case t.rows == len(t.longest):
			return fmt.Errorf("the memory budget is %d bytes, and must be at least %d (%d MB) for the longest example, of %d tokens",
				bytes, needed, (needed+1<<20-1)>>20, t.rows)
		}
		t.rows = max(len(t.longest), int(int64(t.rows)*bytes/needed))
	}
}

// activations compiles a training graph, to learn how many bytes it takes.
func (t *Trainee) activations(rows int) (int64, error) {
	counter := &meter{Device: t.device}
	metered := &Model{config: t.config, device: counter, encoder: t.encoder, head: t.head}
	p, err := metered.newPass(nn.Training, rows, t.dropout, nil)
	p.close()
	return counter.bytes, err
}

// A meter is a device that counts what it is asked for, and allocates nothing:
// the graph that it measures may not fit.
type meter struct {
	device.Device
	bytes int64
}

// A length is a buffer with no memory.
type length int

func (n length) Len() int { return int(n) }

func (m *meter) Alloc(n int) (device.Buffer, error) {
	m.bytes += 4 * int64(n)
	return length(n), nil
}

func (*meter) Write(device.Buffer, []float32) error { return nil }

func (*meter) Free(device.Buffer) {}
