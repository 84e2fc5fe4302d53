package model

import (
	"github.com/medspan/medspan/internal/engine/device"
	"github.com/medspan/medspan/internal/engine/nn"
)

// AddCRF divides the head's tags evenly among some chains, and gives each chain
// transitions, with no values yet. [device.CRF] explains the barriers.
func (c *Classifier) AddCRF(chains int, barriers []float32) {
	c.crf = nn.NewCRF("crf", chains, len(c.Tags)/chains, barriers)
}

// Transitions returns the squares of all chains, or nil for a plain head.
func (c *Classifier) Transitions(d device.Device) ([]float32, error) {
	if c.crf == nil {
		return nil, nil
	}
	return c.crf.Transitions.Read(d, c.crf.Transitions.Value)
}
