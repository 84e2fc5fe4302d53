package head

import "github.com/medspan/medspan/internal/engine/nn"

// Hidden is the head whose output is the hidden states themselves, T×H.
type Hidden struct{}

// Params returns none.
func (Hidden) Params() []*nn.Param { return nil }

// Forward returns hidden.
func (Hidden) Forward(_ *nn.Graph, hidden *nn.Node, _ float32, _ Inputs) *nn.Node { return hidden }

// Loss returns nil: there is nothing to learn.
func (Hidden) Loss(*nn.Graph, *nn.Node, Inputs) *nn.Node { return nil }

// LossWeight returns 0.
func (Hidden) LossWeight([]Input) float64 { return 0 }

// Saved describes a bare encoder.
func (Hidden) Saved(int) (Saved, error) { return Saved{Class: "Model"}, nil }

// Traits returns none.
func (Hidden) Traits() Traits { return Traits{} }
