package model

import (
	"fmt"
	"slices"

	"github.com/medspan/medspan/internal/engine/nn"
	"github.com/medspan/medspan/internal/hf/weights"
)

// An encoder is the tree of a BERT's parameters. A part that a checkpoint lacks
// stays zero. Shapes use the letters of package nn.
type encoder struct {
	words, positions, types nn.Param
	norm                    nn.Norm

	// DeBERTa's embeddings of the distances between tokens, which all layers share.
	distances    nn.Param
	distanceNorm nn.Norm
	distanceRow  func(distance int) int
	// DeBERTa-v2's convolution, which runs beside the first layer.
	convolution     nn.Linear
	convolutionNorm nn.Norm

	layers []layer

	// table holds the values of words if they are read as they are needed. Whatever
	// reads that parameter fetches its rows first.
	table *weights.Table
}

type layer struct {
	heads                     int
	keepsAttention            bool
	qkv, merge, up, down      nn.Linear
	attentionNorm, outputNorm nn.Norm

	queryBias, valueBias nn.Param
	// Without these two, distances go through qkv.
	distanceQueries, distanceKeys nn.Linear
}

func present(p *nn.Param) bool { return p.Cols > 0 }

// tokens are the inputs of a graph.
type tokens struct{ ids, positions, types nn.Ints }

// forward returns the last hidden states, T×H. With firstOnly it may return just
// those of the sequences' first tokens, S×H, which spares most of the last layer.
func (e *encoder) forward(g *nn.Graph, in tokens, dropout float32, firstOnly bool) *nn.Node {
	embedded, distances := g.Dropout(e.embed(g, in), dropout), e.embedDistances(g)
	x := embedded
	for i := range e.layers {
		l := &e.layers[i]
		attended := l.attend(g, x, distances, dropout)
		if firstOnly && i == len(e.layers)-1 && i > 0 {
			attended, x = g.Pool(attended, false), g.Pool(x, false)
		}
		x = l.digest(g, x, attended, dropout)
		if weight := &e.convolution.Weight; i == 0 && present(weight) {
			// transformers drops values before the GELU, not after. The same ones become zero.
			convolved := g.LinearGELU(g.Unfold(embedded, weight.Cols/weight.Rows), &e.convolution)
			x = g.AddNorm(convolved, x, &e.convolutionNorm, dropout)
		}
	}
	return x
}

func (e *encoder) embed(g *nn.Graph, in tokens) *nn.Node {
	tables, indices := []*nn.Param{&e.words}, []nn.Ints{in.ids}
	if present(&e.types) {
		tables, indices = append(tables, &e.types), append(indices, in.types)
	}
	if present(&e.positions) {
		tables, indices = append(tables, &e.positions), append(indices, in.positions)
	}
	return g.Norm(g.Lookup(tables, indices), &e.norm)
}

// embedDistances returns D×H, or nil if attention takes no note of distances.
func (e *encoder) embedDistances(g *nn.Graph) *nn.Node {
	if !present(&e.distances) {
		return nil
	}
	distances := g.Distances(&e.distances, e.distanceRow)
	if present(&e.distanceNorm.Gain) {
		return g.Norm(distances, &e.distanceNorm)
	}
	return distances
}

func (l *layer) attend(g *nn.Graph, x, distances *nn.Node, dropout float32) *nn.Node {
	qkv := g.Linear(x, &l.qkv)
	if present(&l.queryBias) {
		qkv = g.Regroup(qkv, &l.queryBias, &l.valueBias, l.heads)
	}
	if distances == nil {
		return g.Attention(qkv, l.heads, dropout)
	}
	distances = g.Dropout(distances, dropout)
	if !present(&l.distanceKeys.Weight) {
		return g.RelativeAttention(qkv, []*nn.Node{g.Linear(distances, &l.qkv)}, l.heads, dropout)
	}
	return g.RelativeAttention(qkv, []*nn.Node{g.Linear(distances, &l.distanceQueries), g.Linear(distances, &l.distanceKeys)}, l.heads, dropout)
}

// digest is the part of a layer after attention, which takes each row alone.
func (l *layer) digest(g *nn.Graph, x, attended *nn.Node, dropout float32) *nn.Node {
	mergeDropout := dropout
	if l.keepsAttention {
		mergeDropout = 0
	}
	x = g.AddNorm(g.Linear(attended, &l.merge), x, &l.attentionNorm, mergeDropout)
	expanded := g.LinearGELU(x, &l.up)
	return g.AddNorm(g.Linear(expanded, &l.down), x, &l.outputNorm, dropout)
}

// newEncoder returns the tree with its shapes, and with the names that the
// parameters have in a checkpoint. It has no values yet.
func newEncoder(c Config) *encoder {
	table := func(name string, rows int) nn.Param {
		return nn.Param{Name: name + "_embeddings.weight", Kind: nn.Table, Rows: rows, Cols: c.Hidden}
	}
	e := &encoder{words: table("embeddings.word", c.Vocabulary), norm: nn.NewNorm("embeddings.LayerNorm", c.Hidden, c.Epsilon)}
	if c.TokenTypes > 0 {
		e.types = table("embeddings.token_type", c.TokenTypes)
	}
	if c.deberta.AddsPositions {
		e.positions = table("embeddings.position", c.Positions)
	}
	if c.family.relative {
		e.distances, e.distanceRow = table("encoder.rel", 2*c.deberta.span()), c.deberta.distanceRow
	}
	if c.deberta.normalizesDistances() {
		e.distanceNorm = nn.NewNorm("encoder.LayerNorm", c.Hidden, c.Epsilon)
	}
	if width := c.deberta.ConvolutionWidth; width > 0 {
		e.convolution = nn.NewLinear(convolutionName, c.Hidden*width, c.Hidden)
		e.convolutionNorm = nn.NewNorm("encoder.conv.LayerNorm", c.Hidden, c.Epsilon)
	}
	for i := range c.Layers {
		e.layers = append(e.layers, newLayer(c, i))
	}
	return e
}

func newLayer(c Config, number int) layer {
	names := c.family.names
	path := fmt.Sprint(names.layer, number, ".")
	self := path + names.self
	l := layer{
		heads: c.Heads, keepsAttention: c.family.keepsAttention,
		qkv:           nn.NewLinear(self+names.qkv, c.Hidden, 3*c.Hidden),
		merge:         nn.NewLinear(path+names.merge, c.Hidden, c.Hidden),
		attentionNorm: nn.NewNorm(path+names.attentionNorm, c.Hidden, c.Epsilon),
		up:            nn.NewLinear(path+names.up, c.Hidden, c.Intermediate),
		down:          nn.NewLinear(path+names.down, c.Intermediate, c.Hidden),
		outputNorm:    nn.NewNorm(path+names.outputNorm, c.Hidden, c.Epsilon),
	}
	if c.family.relative && !c.deberta.SharesKeys {
		l.distanceQueries = nn.NewLinear(self+names.distanceQueries, c.Hidden, c.Hidden)
		l.distanceKeys = nn.NewLinear(self+names.distanceKeys, c.Hidden, c.Hidden)
	}
	if names.queryBias != "" {
		l.queryBias = nn.Param{Name: self + names.queryBias, Kind: nn.Vector, Rows: 1, Cols: c.Hidden}
		l.valueBias = nn.Param{Name: self + names.valueBias, Kind: nn.Vector, Rows: 1, Cols: c.Hidden}
		l.qkv.Bias, l.distanceKeys.Bias = nn.Param{}, nn.Param{}
	}
	return l
}

// params lists the parameters from the bottom up, the table of words first.
func (e *encoder) params() []*nn.Param {
	all := slices.Concat([]*nn.Param{&e.words, &e.positions, &e.types}, e.norm.Params(),
		[]*nn.Param{&e.distances}, e.distanceNorm.Params(), e.convolution.Params(), e.convolutionNorm.Params())
	for i := range e.layers {
		l := &e.layers[i]
		all = slices.Concat(all, l.qkv.Params(), []*nn.Param{&l.queryBias, &l.valueBias}, l.distanceQueries.Params(), l.distanceKeys.Params(),
			l.merge.Params(), l.attentionNorm.Params(), l.up.Params(), l.down.Params(), l.outputNorm.Params())
	}
	return slices.DeleteFunc(all, func(p *nn.Param) bool { return !present(p) })
}
