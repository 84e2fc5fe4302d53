package nn

import (
	"errors"

	"github.com/medspan/medspan/internal/engine/device"
)

// A Kind says how a parameter is stored and whether it decays.
type Kind int

const (
	// Vector is a bias or a gain, with one row. It takes no weight decay.
	Vector Kind = iota
	// Table is a matrix whose rows are looked up.
	Table
	// Weight is a [Linear]'s out×in matrix, in the device's layout.
	Weight
)

// A Param is a learned matrix.
type Param struct {
	Name       string
	Kind       Kind
	Rows, Cols int
	Value      device.Buffer
	// Grad is set while the parameter is being trained, and has Value's layout.
	Grad device.Buffer
	// RateScale multiplies the parameter's learning rate. 0 is the same as 1.
	RateScale float32
	// FileShape is the shape of its tensor in a checkpoint, if that has more than two dimensions.
	FileShape []int
}

// Set gives the parameter row-major values.
func (p *Param) Set(d device.Device, values []float32) error {
	if err := p.alloc(d); err != nil {
		return err
	}
	if p.Kind == Weight {
		return d.WriteWeight(p.Value, values, p.Rows, p.Cols)
	}
	return d.Write(p.Value, values)
}

// CopyFrom gives the parameter the values of another of its shape.
func (p *Param) CopyFrom(d device.Device, source *Param) error {
	if err := p.alloc(d); err != nil {
		return err
	}
	d.Copy(p.Value, source.Value)
	return nil
}

// CopyRows makes a table with no values yet out of some rows of another.
func (p *Param) CopyRows(d device.Device, source *Param, rows []int32) error {
	p.Rows = len(rows)
	indices, err := d.Alloc(len(rows))
	if err != nil {
		return err
	}
	defer d.Free(indices)
	if err := errors.Join(p.alloc(d), d.WriteInts(indices, rows)); err != nil {
		return err
	}
	d.Lookup(p.Value, device.Lookup{Tables: buffers{source.Value}, Indices: buffers{indices}, Rows: p.Rows, Cols: p.Cols})
	return nil
}

func (p *Param) alloc(d device.Device) (err error) {
	switch {
	case p.Value != nil:
	case p.Kind == Weight:
		p.Value, err = d.Alloc(d.WeightLen(p.Rows, p.Cols))
	default:
		p.Value, err = d.Alloc(p.Rows * p.Cols)
	}
	return err
}

// Read returns the row-major form of from, which is p.Value or p.Grad.
func (p *Param) Read(d device.Device, from device.Buffer) ([]float32, error) {
	values := make([]float32, p.Rows*p.Cols)
	if p.Kind == Weight {
		return values, d.ReadWeight(values, from, p.Rows, p.Cols)
	}
	return values, d.Read(values, from)
}

// Free releases the parameter's values.
func (p *Param) Free(d device.Device) {
	d.Free(p.Value)
	p.Value = nil
}

// Linear holds the parameters of [Graph.Linear].
type Linear struct{ Weight, Bias Param }

// NewLinear returns a layer with its shapes, and no values yet.
func NewLinear(name string, in, out int) Linear {
	return Linear{
		Weight: Param{Name: name + ".weight", Kind: Weight, Rows: out, Cols: in},
		Bias:   Param{Name: name + ".bias", Kind: Vector, Rows: 1, Cols: out},
	}
}

// NewUnbiasedLinear is [NewLinear] for a layer with no bias, whose Bias is the zero Param.
func NewUnbiasedLinear(name string, in, out int) Linear {
	return Linear{Weight: NewLinear(name, in, out).Weight}
}

// Params lists the layer's parameters.
func (l *Linear) Params() []*Param { return []*Param{&l.Weight, &l.Bias} }

// Norm holds the parameters of [Graph.Norm].
type Norm struct {
	Gain, Bias Param
	Epsilon    float32
}

// NewNorm returns a layer with its shapes, and no values yet.
func NewNorm(name string, size int, epsilon float32) Norm {
	return Norm{
		Gain:    Param{Name: name + ".weight", Kind: Vector, Rows: 1, Cols: size},
		Bias:    Param{Name: name + ".bias", Kind: Vector, Rows: 1, Cols: size},
		Epsilon: epsilon,
	}
}

// Params lists the layer's parameters.
func (n *Norm) Params() []*Param { return []*Param{&n.Gain, &n.Bias} }
