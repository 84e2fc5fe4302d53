package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/medspan/medspan/internal/engine/nn"
)

var bertFamily = family{class: "Bert", prefix: "bert.", parse: func(c Config, text []byte) (architecture, error) {
	return parseBert(c, text)
}}

// robertaFamily is BERT with positions that start after pad_token_id.
func robertaFamily(class string) family {
	return family{class: class, prefix: "roberta.", parse: func(c Config, text []byte) (architecture, error) {
		b, err := parseBert(c, text)
		b.positionOffset = b.PadID + 1
		if err == nil && (b.positionOffset < 0 || b.positionOffset >= c.Positions) {
			err = fmt.Errorf("pad_token_id %d does not fit max_position_embeddings %d", b.PadID, c.Positions)
		}
		return b, err
	}}
}

// bertConfig holds BERT's own keys. The families that derive from it have them too.
type bertConfig struct {
	TokenTypes   int     `json:"type_vocab_size"`
	Epsilon      float32 `json:"layer_norm_eps"`
	PadID        int     `json:"pad_token_id"`
	Activation   string  `json:"hidden_act"`
	PositionKind string  `json:"position_embedding_type"`
	IsDecoder    bool    `json:"is_decoder"`

	positionOffset int
}

// bertDefaults returns transformers' defaults, but for the two that differ by family.
// Only RoBERTa reads PadID.
func bertDefaults(tokenTypes int, epsilon float32) bertConfig {
	return bertConfig{TokenTypes: tokenTypes, Epsilon: epsilon, PadID: 1, Activation: "gelu", PositionKind: "absolute"}
}

func parseBert(c Config, text []byte) (bertConfig, error) {
	b := bertDefaults(2, 1e-12)
	if err := json.Unmarshal(text, &b); err != nil {
		return b, err
	}
	if b.TokenTypes == 0 {
		return b, outOfRange("type_vocab_size", 0, 1, maxSize)
	}
	return b, b.validate(c)
}

func (b bertConfig) validate(c Config) error {
	switch {
	case b.TokenTypes < 0 || b.TokenTypes > maxSize:
		return outOfRange("type_vocab_size", b.TokenTypes, 0, maxSize)
	case b.Epsilon < 0:
		return fmt.Errorf("layer_norm_eps is %g, and cannot be negative", b.Epsilon)
	case b.Activation != "gelu":
		return fmt.Errorf("%w: %s is %q, and not gelu", errors.ErrUnsupported, c.family.key("hidden_act"), b.Activation)
	case b.PositionKind != "absolute":
		return fmt.Errorf("%w: position_embedding_type is %q, and not absolute", errors.ErrUnsupported, b.PositionKind)
	case b.IsDecoder:
		return fmt.Errorf("%w: is_decoder is set, and only encoders are run", errors.ErrUnsupported)
	}
	return nil
}

func (b bertConfig) firstPosition() int { return b.positionOffset }

func (b bertConfig) fingerprint(c Config) string {
	return fmt.Sprintln(c.Heads, b.Epsilon, b.positionOffset)
}

type bert struct {
	embeddings bertEmbeddings
	layers     []bertLayer
	heads      int
}

// bertEmbeddings sums the embeddings of a token. A checkpoint may lack positions or types.
type bertEmbeddings struct {
	words, positions, types nn.Param
	norm                    nn.Norm
}

type bertLayer struct {
	qkv    nn.Linear
	output bertOutput
}

// bertOutput is the part of a layer after attention, which takes each row alone.
type bertOutput struct {
	merge, up, down           nn.Linear
	attentionNorm, outputNorm nn.Norm
}

func (e *bert) Forward(g *nn.Graph, in inputs) *nn.Node {
	x := e.embeddings.Forward(g, in)
	for i := range e.layers {
		l := &e.layers[i]
		attended := g.Attention(g.Linear(x, &l.qkv), e.heads, in.dropout)
		x, attended = in.narrow(g, x, attended, i, len(e.layers))
		x = l.output.addAttention(g, x, attended, in.dropout)
		x = l.output.feedForward(g, x, in.dropout)
	}
	return x
}

func (e *bertEmbeddings) Forward(g *nn.Graph, in inputs) *nn.Node {
	tables, indices := []*nn.Param{&e.words}, []nn.Ints{in.ids}
	if e.types.Rows > 0 {
		tables, indices = append(tables, &e.types), append(indices, in.types)
	}
	if e.positions.Rows > 0 {
		tables, indices = append(tables, &e.positions), append(indices, in.positions)
	}
	return g.Dropout(g.Norm(g.Lookup(tables, indices), &e.norm), in.dropout)
}

// addAttention returns layernorm(x + dropout(merge(attended))).
func (o *bertOutput) addAttention(g *nn.Graph, x, attended *nn.Node, dropout float32) *nn.Node {
	return g.AddNorm(g.Linear(attended, &o.merge), x, &o.attentionNorm, dropout)
}

// feedForward returns layernorm(x + dropout(down(gelu(up(x))))).
func (o *bertOutput) feedForward(g *nn.Graph, x *nn.Node, dropout float32) *nn.Node {
	return g.AddNorm(g.Linear(g.LinearGELU(x, &o.up), &o.down), x, &o.outputNorm, dropout)
}

func (b bertConfig) newEncoder(c Config) encoder {
	e := &bert{embeddings: b.newEmbeddings(c), heads: c.Heads}
	for i := range c.Layers {
		path := fmt.Sprintf("encoder.layer.%d.", i)
		e.layers = append(e.layers, bertLayer{
			qkv:    nn.NewLinear(path+"attention.self.query+key+value", c.Hidden, 3*c.Hidden),
			output: b.newOutput(c, path),
		})
	}
	return e
}

func (b bertConfig) newEmbeddings(c Config) bertEmbeddings {
	e := bertEmbeddings{
		words:     newTable("embeddings.word_embeddings", c.Vocabulary, c.Hidden),
		positions: newTable("embeddings.position_embeddings", c.Positions, c.Hidden),
		norm:      nn.NewNorm("embeddings.LayerNorm", c.Hidden, b.Epsilon),
	}
	if b.TokenTypes > 0 {
		e.types = newTable("embeddings.token_type_embeddings", b.TokenTypes, c.Hidden)
	}
	return e
}

func (b bertConfig) newOutput(c Config, path string) bertOutput {
	return bertOutput{
		merge:         nn.NewLinear(path+"attention.output.dense", c.Hidden, c.Hidden),
		attentionNorm: nn.NewNorm(path+"attention.output.LayerNorm", c.Hidden, b.Epsilon),
		up:            nn.NewLinear(path+"intermediate.dense", c.Hidden, c.Intermediate),
		down:          nn.NewLinear(path+"output.dense", c.Intermediate, c.Hidden),
		outputNorm:    nn.NewNorm(path+"output.LayerNorm", c.Hidden, b.Epsilon),
	}
}

func (e *bert) Params() (embeddings []*nn.Param, layers [][]*nn.Param) {
	for i := range e.layers {
		l := &e.layers[i]
		layers = append(layers, slices.Concat(l.qkv.Params(), l.output.Params()))
	}
	return e.embeddings.Params(), layers
}

func (e *bertEmbeddings) Params() []*nn.Param {
	return present([]*nn.Param{&e.words, &e.positions, &e.types}, e.norm.Params())
}

func (o *bertOutput) Params() []*nn.Param {
	return slices.Concat(o.merge.Params(), o.attentionNorm.Params(), o.up.Params(), o.down.Params(), o.outputNorm.Params())
}
