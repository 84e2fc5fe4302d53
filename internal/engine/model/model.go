// Package model is a BERT-family encoder with a head: it loads one from a
// Hugging Face checkpoint, runs it, copies it for training, and saves it.
package model

import (
	"slices"
	"sync"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/engine/device"
	"github.com/medspan/medspan/internal/engine/nn"
	"github.com/medspan/medspan/internal/hf/tokenizer"
	"github.com/medspan/medspan/internal/hf/weights"
)

// A Model is safe for concurrent use. Its fields are private because the public
// encoder is defined as this type.
type Model struct {
	config    Config
	tokenizer *tokenizer.Tokenizer
	device    device.Device
	encoder   *encoder
	head      Head
	threads   int
	// file backs the word table of a model that was loaded on the CPU.
	file *weights.File
	// rowOf maps a token's id to its row of the word table. It is nil when the
	// table is whole.
	rowOf map[int32]int32

	// passes holds one slot for each run at a time. A slot is nil until it is first used.
	passes chan *pass
	queue  queue

	// checksums are those of the loaded parameters that need no second reading.
	checksums      map[*nn.Param]uint32
	fingerprinted  sync.Once
	fingerprint    Fingerprint
	fingerprintErr error

	mu     sync.Mutex
	closed bool
	users  sync.WaitGroup
}

func newModel(c Config, t *tokenizer.Tokenizer, d device.Device, head Head) *Model {
	m := &Model{config: c, tokenizer: t, device: d, encoder: newEncoder(c), head: head, passes: make(chan *pass, d.Streams())}
	for range cap(m.passes) {
		m.passes <- nil
	}
	return m
}

// Config returns the model's configuration.
func (m *Model) Config() Config { return m.config }

// Tokenizer returns the model's tokenizer.
func (m *Model) Tokenizer() *tokenizer.Tokenizer { return m.tokenizer }

// Device returns the device that holds the model.
func (m *Model) Device() device.Device { return m.device }

// Threads returns the most cores that one call should use, on any device.
func (m *Model) Threads() int { return m.threads }

// Head returns the model's head.
func (m *Model) Head() Head { return m.head }

// Params lists the encoder's parameters, then the head's. The word table of a loaded
// model has all its values only after [Model.FetchAllWords].
func (m *Model) Params() []*nn.Param { return slices.Concat(m.encoder.params(), m.head.Params()) }

// Hold keeps the model open until release is called. Every public call that
// reads the weights holds the model once, from its start to its end.
func (m *Model) Hold() (release func(), err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return nil, medspan.ErrClosed
	}
	m.users.Add(1)
	return m.users.Done, nil
}

// Close waits for those who hold the model, and frees it. It may be repeated.
func (m *Model) Close() error {
	m.mu.Lock()
	again := m.closed
	m.closed = true
	m.mu.Unlock()
	m.users.Wait()
	if again {
		return nil
	}

	m.dropPasses()
	for _, p := range m.Params() {
		p.Free(m.device)
	}
	if m.file != nil {
		return m.file.Close()
	}
	return nil
}
