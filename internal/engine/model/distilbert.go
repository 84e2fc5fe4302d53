package model

import (
	"encoding/json"
	"fmt"

	"github.com/medspan/medspan/internal/engine/nn"
)

var distilbertFamily = family{class: "DistilBert", prefix: "distilbert.", parse: parseDistilbert, keys: map[string]string{
	"hidden_size":         "dim",
	"intermediate_size":   "hidden_dim",
	"num_hidden_layers":   "n_layers",
	"num_attention_heads": "n_heads",
	"hidden_act":          "activation",
	"type_vocab_size":     "",
	"layer_norm_eps":      "",
}}

type distilbertConfig struct{ bertConfig }

func parseDistilbert(c Config, text []byte) (architecture, error) {
	d := distilbertConfig{bertDefaults(0, 1e-12)}
	if err := json.Unmarshal(text, &d); err != nil {
		return nil, err
	}
	return d, d.validate(c)
}

// distilbert has BERT's parameters without the token types, and one dropout less.
type distilbert struct{ bert }

func (e *distilbert) Forward(g *nn.Graph, in inputs) *nn.Node {
	x := e.embeddings.Forward(g, in)
	for i := range e.layers {
		l := &e.layers[i]
		attended := g.Attention(g.Linear(x, &l.qkv), e.heads, in.dropout)
		x, attended = in.narrow(g, x, attended, i, len(e.layers))
		x = l.output.addAttention(g, x, attended, 0) // no dropout follows the merging of the heads
		x = l.output.feedForward(g, x, in.dropout)
	}
	return x
}

func (d distilbertConfig) newEncoder(c Config) encoder {
	e := &distilbert{bert{embeddings: d.newEmbeddings(c), heads: c.Heads}}
	for i := range c.Layers {
		path := fmt.Sprintf("transformer.layer.%d.", i)
		e.layers = append(e.layers, bertLayer{
			qkv: nn.NewLinear(path+"attention.q_lin+k_lin+v_lin", c.Hidden, 3*c.Hidden),
			output: bertOutput{
				merge:         nn.NewLinear(path+"attention.out_lin", c.Hidden, c.Hidden),
				attentionNorm: nn.NewNorm(path+"sa_layer_norm", c.Hidden, d.Epsilon),
				up:            nn.NewLinear(path+"ffn.lin1", c.Hidden, c.Intermediate),
				down:          nn.NewLinear(path+"ffn.lin2", c.Intermediate, c.Hidden),
				outputNorm:    nn.NewNorm(path+"output_layer_norm", c.Hidden, d.Epsilon),
			},
		})
	}
	return e
}
