package model

import (
	"slices"

	"github.com/medspan/medspan/internal/engine/nn"
)

// An encoder is the tree of one family's parameters. Shapes in comments use the
// letters of package nn.
type encoder interface {
	// Forward returns the last hidden states, T×H. Dropout masks depend on the
	// order in which it makes its ops, so a new order changes seeded training.
	Forward(g *nn.Graph, in inputs) *nn.Node
	// Params lists what lies below the layers, the table of words first, and then
	// what each layer has. Fingerprints and training checkpoints depend on the order.
	Params() (embeddings []*nn.Param, layers [][]*nn.Param)
}

// inputs are what an encoder's graph takes.
type inputs struct {
	ids, positions, types nn.Ints
	dropout               float32
	// firstOnly allows Forward to return only the states of the sequences' first
	// tokens, S×H, which spares most of the last layer.
	firstOnly bool
}

// narrow takes a layer's input and its attention's result. In the last layer, it
// keeps only the rows that the heads will read. It leaves the first layer whole,
// since DeBERTa-v2's convolution adds to all of that layer's rows.
func (in inputs) narrow(g *nn.Graph, x, attended *nn.Node, layer, layers int) (_, _ *nn.Node) {
	if in.firstOnly && layer == layers-1 && layer > 0 {
		attended, x = g.Pool(attended, false), g.Pool(x, false)
	}
	return x, attended
}

// allParams lists an encoder's parameters from the bottom up.
func allParams(e encoder) []*nn.Param {
	embeddings, layers := e.Params()
	return slices.Concat(embeddings, slices.Concat(layers...))
}

// present leaves out the optional parameters that a checkpoint lacks, which are zero.
func present(groups ...[]*nn.Param) []*nn.Param {
	return slices.DeleteFunc(slices.Concat(groups...), func(p *nn.Param) bool { return p.Cols == 0 })
}

func newTable(name string, rows, cols int) nn.Param {
	return nn.Param{Name: name + ".weight", Kind: nn.Table, Rows: rows, Cols: cols}
}
