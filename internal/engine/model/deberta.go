package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/medspan/medspan/internal/engine/nn"
)

var debertaFamily = family{class: "Deberta", prefix: "deberta.", parse: func(c Config, text []byte) (architecture, error) {
	return parseDeberta(c, text)
}}

// debertaConfig holds the keys that all versions of DeBERTa have.
type debertaConfig struct {
	bertConfig
	Relative      bool     `json:"relative_attention"`
	Terms         wordList `json:"pos_att_type"`
	Reach         int      `json:"max_relative_positions"`
	AddsPositions bool     `json:"position_biased_input"`
	Embedding     int      `json:"embedding_size"`
	TalkingHead   bool     `json:"talking_head"`
}

// A wordList is sorted words, which a config gives as a list or as "a|b".
type wordList []string

func (w *wordList) UnmarshalJSON(text []byte) error {
	var joined string
	err := json.Unmarshal(text, &joined)
	*w = strings.Fields(strings.ReplaceAll(strings.ToLower(joined), "|", " "))
	if err != nil {
		err = json.Unmarshal(text, (*[]string)(w))
	}
	slices.Sort(*w)
	return err
}

func parseDeberta(c Config, text []byte) (debertaConfig, error) {
	d := debertaConfig{bertConfig: bertDefaults(0, 1e-7), AddsPositions: true, Embedding: c.Hidden}
	if err := json.Unmarshal(text, &d); err != nil {
		return d, err
	}
	if err := d.validate(c); err != nil {
		return d, err
	}
	if d.Reach < 1 {
		d.Reach = c.Positions
	}
	switch {
	case d.Reach > maxPositions:
		return d, outOfRange("max_relative_positions", d.Reach, 1, maxPositions)
	case !d.Relative || !slices.Equal(d.Terms, wordList{"c2p", "p2c"}):
		return d, fmt.Errorf("%w: relative_attention is %t and pos_att_type is %q, and not true with c2p and p2c", errors.ErrUnsupported, d.Relative, d.Terms)
	case d.Embedding != c.Hidden:
		return d, fmt.Errorf("%w: embedding_size differs from hidden_size", errors.ErrUnsupported)
	case d.TalkingHead:
		return d, fmt.Errorf("%w: talking_head is set", errors.ErrUnsupported)
	}
	return d, nil
}

// The 0 stands where later versions have their number of buckets.
func (d debertaConfig) fingerprint(c Config) string {
	return d.bertConfig.fingerprint(c) + fmt.Sprintln(0, d.Reach)
}

// distanceRow returns the row of the table of distances that stands for a
// query's position less a key's.
func (d debertaConfig) distanceRow(distance int) int {
	return min(max(d.Reach+distance, 0), 2*d.Reach-1)
}

// deberta is BERT with attention that also weighs the distance between tokens.
type deberta struct {
	embeddings bertEmbeddings
	// distances is a table of embeddings that all layers share.
	distances   nn.Param
	distanceRow func(distance int) int
	layers      []debertaLayer
	heads       int
}

type debertaLayer struct {
	// qkv has each head's query, key and value in turn, and no bias of its own.
	qkv                           nn.Linear
	queryBias, valueBias          nn.Param
	distanceQueries, distanceKeys nn.Linear
	output                        bertOutput
}

func (e *deberta) Forward(g *nn.Graph, in inputs) *nn.Node {
	x := e.embeddings.Forward(g, in)
	distances := g.Distances(&e.distances, e.distanceRow)
	for i := range e.layers {
		l := &e.layers[i]
		qkv := g.Regroup(g.Linear(x, &l.qkv), &l.queryBias, &l.valueBias, e.heads)
		d := g.Dropout(distances, in.dropout)
		projected := []*nn.Node{g.Linear(d, &l.distanceQueries), g.Linear(d, &l.distanceKeys)}
		attended := g.RelativeAttention(qkv, projected, e.heads, in.dropout)
		x, attended = in.narrow(g, x, attended, i, len(e.layers))
		x = l.output.addAttention(g, x, attended, in.dropout)
		x = l.output.feedForward(g, x, in.dropout)
	}
	return x
}

func (d debertaConfig) newEncoder(c Config) encoder {
	e := &deberta{
		embeddings:  d.newEmbeddings(c),
		distances:   newTable("encoder.rel_embeddings", 2*d.Reach, c.Hidden),
		distanceRow: d.distanceRow,
		heads:       c.Heads,
	}
	for i := range c.Layers {
		path := fmt.Sprintf("encoder.layer.%d.", i)
		self := path + "attention.self."
		e.layers = append(e.layers, debertaLayer{
			qkv:             nn.NewUnbiasedLinear(self+"in_proj", c.Hidden, 3*c.Hidden),
			queryBias:       nn.Param{Name: self + "q_bias", Kind: nn.Vector, Rows: 1, Cols: c.Hidden},
			valueBias:       nn.Param{Name: self + "v_bias", Kind: nn.Vector, Rows: 1, Cols: c.Hidden},
			distanceQueries: nn.NewLinear(self+"pos_q_proj", c.Hidden, c.Hidden),
			distanceKeys:    nn.NewUnbiasedLinear(self+"pos_proj", c.Hidden, c.Hidden),
			output:          d.newOutput(c, path),
		})
	}
	return e
}

func (d debertaConfig) newEmbeddings(c Config) bertEmbeddings {
	e := d.bertConfig.newEmbeddings(c)
	if !d.AddsPositions {
		e.positions = nn.Param{}
	}
	return e
}

func (e *deberta) Params() (embeddings []*nn.Param, layers [][]*nn.Param) {
	for i := range e.layers {
		l := &e.layers[i]
		layers = append(layers, present(l.qkv.Params(), []*nn.Param{&l.queryBias, &l.valueBias},
			l.distanceQueries.Params(), l.distanceKeys.Params(), l.output.Params()))
	}
	return append(e.embeddings.Params(), &e.distances), layers
}
