package nn

import (
	"cmp"
	"errors"
	"math"

	"github.com/medspan/medspan/internal/engine/device"
)

// ErrNotFinite is the cause of errors about a loss or a gradient that is
// infinite or NaN.
var ErrNotFinite = errors.New("not finite")

// PyTorch's defaults.
const (
	beta1, beta2 = 0.9, 0.999
	adamEpsilon  = 1e-8
	clipEpsilon  = 1e-6
)

// AdamW is the optimiser of Loshchilov and Hutter, as PyTorch has it.
type AdamW struct {
	device  device.Device
	params  []*Param
	grads   buffers
	means   buffers
	squares buffers

	weightDecay, maxGradNorm float64
	Counters
}

// Counters are the state of [AdamW] beside its moments.
type Counters struct {
	Steps float64
	// Decayed is the factor by which the steps so far have shrunk a weight whose
	// gradient was always zero.
	Decayed float64
}

// NewAdamW starts to train params, and gives each a gradient until Close. The
// gradients are clipped to maxGradNorm together, unless it is 0.
func NewAdamW(d device.Device, params []*Param, weightDecay, maxGradNorm float64) (*AdamW, error) {
	o := &AdamW{device: d, params: params, weightDecay: weightDecay, maxGradNorm: maxGradNorm, Counters: Counters{Decayed: 1}}
	for i, p := range params {
		for _, state := range []*buffers{&o.grads, &o.means, &o.squares} {
			b, err := d.Alloc(p.Value.Len())
			if err != nil {
				o.Close()
				return nil, err
			}
			*state = append(*state, b)
		}
		p.Grad = o.grads[i]
	}
	return o, nil
}

// Step updates the parameters by their gradients, and clears those. If one is
// not finite, it changes nothing and returns [ErrNotFinite].
func (o *AdamW) Step(learningRate float64) error {
	squares, err := o.device.SumOfSquares(o.grads)
	if err != nil {
		return err
	}
	if math.IsNaN(squares) || math.IsInf(squares, 0) {
		return ErrNotFinite
	}
	scale := 1.0
	if o.maxGradNorm > 0 {
		scale = min(1, o.maxGradNorm/(math.Sqrt(squares)+clipEpsilon))
	}

	o.Steps++
	decay := float32(1 - learningRate*o.weightDecay)
	o.Decayed *= float64(decay)
	op := device.AdamW{
		GradScale: float32(scale), MeanRate: 1 - beta1, VarianceRate: 1 - beta2, Epsilon: adamEpsilon,
		RootScale: float32(1 / math.Sqrt(1-math.Pow(beta2, o.Steps))),
	}
	stepSize := float32(learningRate / (1 - math.Pow(beta1, o.Steps)))
	for i, p := range o.params {
		op.StepSize = stepSize * cmp.Or(p.RateScale, 1)
		op.Decay = decay
		if p.Kind == Vector {
			op.Decay = 1
		}
		o.device.AdamW(p.Value, p.Grad, o.means[i], o.squares[i], op)
	}
	return nil
}

// Moments returns views of the two moments of each parameter.
func (o *AdamW) Moments() (moments []*Param) {
	for i, p := range o.params {
		for _, b := range (buffers{o.means[i], o.squares[i]}) {
			moments = append(moments, &Param{Kind: p.Kind, Rows: p.Rows, Cols: p.Cols, Value: b})
		}
	}
	return moments
}

// Close frees the gradients and the moments.
func (o *AdamW) Close() {
	for _, state := range []buffers{o.grads, o.means, o.squares} {
		for _, b := range state {
			o.device.Free(b)
		}
	}
	for _, p := range o.params {
		p.Grad = nil
	}
}
