package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/medspan/medspan/internal/engine/nn"
)

// DeBERTa-v3 is of this family too: it differs only in how it was trained.
var debertaV2Family = family{class: "DebertaV2", prefix: "deberta.", parse: parseDebertaV2}

type debertaV2Config struct {
	debertaConfig
	Buckets      int      `json:"position_buckets"`
	SharesKeys   bool     `json:"share_att_key"`
	DistanceNorm wordList `json:"norm_rel_ebd"`

	ConvolutionWidth      int    `json:"conv_kernel_size"`
	ConvolutionGroups     int    `json:"conv_groups"`
	ConvolutionActivation string `json:"conv_act"`
}

const maxConvolutionWidth = 63

func parseDebertaV2(c Config, text []byte) (_ architecture, err error) {
	d := debertaV2Config{ConvolutionGroups: 1, ConvolutionActivation: "tanh"}
	if err := json.Unmarshal(text, &d); err != nil {
		return nil, err
	}
	if d.debertaConfig, err = parseDeberta(c, text); err != nil {
		return nil, err
	}
	switch width := d.ConvolutionWidth; {
	case d.Buckets == 1 || d.Buckets > 0 && d.Buckets/2 >= d.Reach-1:
		return nil, outOfRange("position_buckets", d.Buckets, 2, 2*d.Reach-3)
	case width > maxConvolutionWidth:
		return nil, outOfRange("conv_kernel_size", width, 0, maxConvolutionWidth)
	case width > 0 && (width%2 == 0 || d.ConvolutionGroups != 1 || d.ConvolutionActivation != "gelu"):
		return nil, fmt.Errorf("%w: the convolution needs an odd conv_kernel_size, conv_groups 1 and conv_act gelu", errors.ErrUnsupported)
	}
	return d, nil
}

func (d debertaV2Config) fingerprint(c Config) string {
	return d.bertConfig.fingerprint(c) + fmt.Sprintln(max(d.Buckets, 0), d.Reach)
}

// halfTable is half the rows of the table of distances.
func (d debertaV2Config) halfTable() int {
	if d.Buckets > 0 {
		return d.Buckets
	}
	return d.Reach
}

// distanceRow returns the row that stands for a query's position less a key's.
// With buckets, near distances have a row each, and far ones share rows on a
// logarithmic scale.
func (d debertaV2Config) distanceRow(distance int) int {
	if near, size := d.Buckets/2, max(distance, -distance); near > 0 && size > near {
		// In float32, as in transformers, since rounding can decide the bucket.
		log := func(n int) float32 { return float32(math.Log(float64(float32(n) / float32(near)))) }
		distance = distance / size * (near + int(math.Ceil(float64(log(size)/log(d.Reach-1)*float32(near-1)))))
	}
	return min(max(d.halfTable()+distance, 0), 2*d.halfTable()-1)
}

// debertaV2 has optional parameters. Those that its config leaves out stay zero.
type debertaV2 struct {
	config     debertaV2Config
	embeddings bertEmbeddings
	// distances is a table of embeddings that all layers share.
	distances    nn.Param
	distanceNorm nn.Norm
	// The convolution runs beside the first layer.
	convolution     nn.Linear
	convolutionNorm nn.Norm
	layers          []debertaV2Layer
	heads           int
}

type debertaV2Layer struct {
	qkv nn.Linear
	// With shared keys, distances go through qkv in place of these two.
	distanceQueries, distanceKeys nn.Linear
	output                        bertOutput
}

func (d debertaV2Config) normalizesDistances() bool {
	return slices.Contains(d.DistanceNorm, "layer_norm")
}

func (e *debertaV2) Forward(g *nn.Graph, in inputs) *nn.Node {
	embedded := e.embeddings.Forward(g, in)
	distances := g.Distances(&e.distances, e.config.distanceRow)
	if e.config.normalizesDistances() {
		distances = g.Norm(distances, &e.distanceNorm)
	}
	x := embedded
	for i := range e.layers {
		l := &e.layers[i]
		qkv := g.Linear(x, &l.qkv)
		projected := e.project(g, l, g.Dropout(distances, in.dropout))
		attended := g.RelativeAttention(qkv, projected, e.heads, in.dropout)
		x, attended = in.narrow(g, x, attended, i, len(e.layers))
		x = l.output.addAttention(g, x, attended, in.dropout)
		x = l.output.feedForward(g, x, in.dropout)
		if i == 0 && e.config.ConvolutionWidth > 0 {
			// transformers drops values before the GELU, not after. The same ones become zero.
			convolved := g.LinearGELU(g.Unfold(embedded, e.config.ConvolutionWidth), &e.convolution)
			x = g.AddNorm(convolved, x, &e.convolutionNorm, in.dropout)
		}
	}
	return x
}

// project returns the queries and the keys of the distances.
func (e *debertaV2) project(g *nn.Graph, l *debertaV2Layer, distances *nn.Node) []*nn.Node {
	if e.config.SharesKeys {
		return []*nn.Node{g.Linear(distances, &l.qkv)}
	}
	return []*nn.Node{g.Linear(distances, &l.distanceQueries), g.Linear(distances, &l.distanceKeys)}
}

func (d debertaV2Config) newEncoder(c Config) encoder {
	e := &debertaV2{
		config:     d,
		embeddings: d.newEmbeddings(c),
		distances:  newTable("encoder.rel_embeddings", 2*d.halfTable(), c.Hidden),
		heads:      c.Heads,
	}
	if d.normalizesDistances() {
		e.distanceNorm = nn.NewNorm("encoder.LayerNorm", c.Hidden, d.Epsilon)
	}
	if width := d.ConvolutionWidth; width > 0 {
		e.convolution = nn.NewLinear("encoder.conv.conv", c.Hidden*width, c.Hidden)
		e.convolution.Weight.FileShape = []int{c.Hidden, c.Hidden, width}
		e.convolutionNorm = nn.NewNorm("encoder.conv.LayerNorm", c.Hidden, d.Epsilon)
	}
	for i := range c.Layers {
		path := fmt.Sprintf("encoder.layer.%d.", i)
		self := path + "attention.self."
		l := debertaV2Layer{
			qkv:    nn.NewLinear(self+"query_proj+key_proj+value_proj", c.Hidden, 3*c.Hidden),
			output: d.newOutput(c, path),
		}
		if !d.SharesKeys {
			l.distanceQueries = nn.NewLinear(self+"pos_query_proj", c.Hidden, c.Hidden)
			l.distanceKeys = nn.NewLinear(self+"pos_key_proj", c.Hidden, c.Hidden)
		}
		e.layers = append(e.layers, l)
	}
	return e
}

func (e *debertaV2) Params() (embeddings []*nn.Param, layers [][]*nn.Param) {
	for i := range e.layers {
		l := &e.layers[i]
		layers = append(layers, present(l.qkv.Params(), l.distanceQueries.Params(), l.distanceKeys.Params(), l.output.Params()))
	}
	embeddings = present(e.embeddings.Params(), []*nn.Param{&e.distances},
		e.distanceNorm.Params(), e.convolution.Params(), e.convolutionNorm.Params())
	return embeddings, layers
}
