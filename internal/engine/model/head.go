package model

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/medspan/medspan/internal/engine/device"
	"github.com/medspan/medspan/internal/engine/nn"
)

// A Head turns the encoder's last hidden states into a model's output.
type Head interface {
	Forward(g *nn.Graph, hidden *nn.Node, dropout float32) *nn.Node
	// Params lists the head's own parameters, under their names in a checkpoint.
	Params() []*nn.Param
}

// A Pooler is the head that gives one vector for a sequence, S×H.
type Pooler struct {
	// Mean takes the mean over all tokens, in place of the first token.
	Mean bool
	// Err says why the checkpoint's pooling cannot be followed. Such an encoder
	// gives no vectors, but is still a good start for a tagger.
	Err error
}

// Forward pools the hidden states.
func (p Pooler) Forward(g *nn.Graph, hidden *nn.Node, _ float32) *nn.Node {
	return g.Pool(hidden, p.Mean)
}

// Params returns none.
func (Pooler) Params() []*nn.Param { return nil }

// A Classifier is the head that scores every tag for every token, T×C.
type Classifier struct {
	Tags   []string
	linear nn.Linear
	// crf is nil in a plain head.
	crf *nn.CRF
}

const classifierClass = "ForTokenClassification"

// NewClassifier returns a head for the given tags, with no values yet.
func NewClassifier(c Config, tags []string) *Classifier {
	return &Classifier{Tags: tags, linear: nn.NewLinear("classifier", c.Hidden, len(tags))}
}

// Classifier returns the head that a checkpoint declares, with no values yet.
func (c Config) Classifier() (*Classifier, error) {
	classifies := func(class string) bool { return strings.HasSuffix(class, classifierClass) }
	if len(c.Labels) == 0 || len(c.Architectures) > 0 && !slices.ContainsFunc(c.Architectures, classifies) {
		return nil, errors.New("the checkpoint has no token-classification head: train a tagger from it first")
	}
	tags := make([]string, len(c.Labels))
	for id := range tags {
		if tags[id] = c.Labels[id]; tags[id] == "" {
			return nil, fmt.Errorf("%s: id2label has no label for %d", configFile, id)
		}
	}
	return NewClassifier(c, tags), nil
}

// Forward returns the logits.
func (c *Classifier) Forward(g *nn.Graph, hidden *nn.Node, dropout float32) *nn.Node {
	return g.Linear(g.Dropout(hidden, dropout), &c.linear)
}

// Params returns the weight and the bias, and the transitions of a CRF.
func (c *Classifier) Params() []*nn.Param {
	if c.crf == nil {
		return c.linear.Params()
	}
	return append(c.linear.Params(), &c.crf.Transitions)
}

// initialize gives a new weight the values that BERT starts with, and all else zeros.
func initialize(d device.Device, p *nn.Param, random *rand.Rand) error {
	const deviation = 0.02
	values := make([]float32, p.Rows*p.Cols)
	if p.Kind == nn.Weight {
		for i := range values {
			values[i] = float32(deviation * random.NormFloat64())
		}
	}
	return p.Set(d, values)
}
