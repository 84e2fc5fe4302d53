package model

import (
	"fmt"
	"slices"

	"github.com/medspan/medspan/internal/nn"
)

// An encoder is the tree of a BERT's parameters. Shapes use the letters of
// package nn.
type encoder struct {
	words, positions, types nn.Param
	norm                    nn.Norm
	layers                  []layer
}

type layer struct {
	heads                     int
	qkv, merge, up, down      nn.Linear
	attentionNorm, outputNorm nn.Norm
}

// tokens are the inputs of a graph.
type tokens struct{ ids, positions, types nn.Ints }

// forward returns the last hidden states, T×H.
func (e *encoder) forward(g *nn.Graph, in tokens, dropout float32) *nn.Node {
	x := g.Lookup([]*nn.Param{&e.words, &e.types, &e.positions}, []nn.Ints{in.ids, in.types, in.positions})
	x = g.Dropout(g.Norm(x, &e.norm), dropout)
	for i := range e.layers {
		x = e.layers[i].forward(g, x, dropout)
	}
	return x
}

func (l *layer) forward(g *nn.Graph, x *nn.Node, dropout float32) *nn.Node {
	attended := g.Attention(g.Linear(x, &l.qkv), l.heads, dropout)
	x = g.AddNorm(g.Linear(attended, &l.merge), x, &l.attentionNorm, dropout)
	expanded := g.LinearGELU(x, &l.up)
	return g.AddNorm(g.Linear(expanded, &l.down), x, &l.outputNorm, dropout)
}

// newEncoder returns the tree with its shapes, and with the names that the
// parameters have in a checkpoint. It has no values yet.
func newEncoder(c Config) *encoder {
	table := func(name string, rows int) nn.Param {
		return nn.Param{Name: "embeddings." + name + "_embeddings.weight", Kind: nn.Table, Rows: rows, Cols: c.Hidden}
	}
	e := &encoder{
		words:     table("word", c.Vocabulary),
		positions: table("position", c.Positions),
		types:     table("token_type", c.TokenTypes),
		norm:      nn.NewNorm("embeddings.LayerNorm", c.Hidden, c.Epsilon),
	}
	for i := range c.Layers {
		name := layerName(i)
		e.layers = append(e.layers, layer{
			heads:         c.Heads,
			qkv:           nn.NewLinear(name+"attention.self."+stacked, c.Hidden, 3*c.Hidden),
			merge:         nn.NewLinear(name+"attention.output.dense", c.Hidden, c.Hidden),
			attentionNorm: nn.NewNorm(name+"attention.output.LayerNorm", c.Hidden, c.Epsilon),
			up:            nn.NewLinear(name+"intermediate.dense", c.Hidden, c.Intermediate),
			down:          nn.NewLinear(name+"output.dense", c.Intermediate, c.Hidden),
			outputNorm:    nn.NewNorm(name+"output.LayerNorm", c.Hidden, c.Epsilon),
		})
	}
	return e
}

func layerName(i int) string { return fmt.Sprintf("encoder.layer.%d.", i) }

// params lists the parameters, the table of words first.
func (e *encoder) params() []*nn.Param {
	all := append([]*nn.Param{&e.words, &e.positions, &e.types}, e.norm.Params()...)
	for i := range e.layers {
		l := &e.layers[i]
		all = slices.Concat(all, l.qkv.Params(), l.merge.Params(), l.attentionNorm.Params(),
			l.up.Params(), l.down.Params(), l.outputNorm.Params())
	}
	return all
}
