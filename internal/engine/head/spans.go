package head

import (
	"math"
	"slices"
	"strings"

	"github.com/medspan/medspan/internal/engine/device"
	"github.com/medspan/medspan/internal/engine/nn"
)

// A SpanClassifier is the head that scores every class for every span, P×C, from
// the mean of the span's states. Its loss is the cross-entropy. A model has one for
// each property of a span that it predicts.
//
// An [Input]'s Targets hold a class for each of its Spans, or -1 for none.
type SpanClassifier struct {
	name   string
	linear nn.Linear
}

const spanClass = "ForSpanClassification"

// DeclaresSpans reports whether a checkpoint has such heads, from the key architectures of its config.
func DeclaresSpans(architectures []string) bool {
	return slices.ContainsFunc(architectures, func(class string) bool { return strings.HasSuffix(class, spanClass) })
}

// NewSpanClassifier returns a head with no values yet. Its name must be its own in the model.
func NewSpanClassifier(name string, hiddenSize, classes int) *SpanClassifier {
	return &SpanClassifier{name: name, linear: nn.NewLinear(name, hiddenSize, classes)}
}

// SetPrior makes a new head start from how often each class occurs. Most classes
// are rare, and at an encoder's learning rate a bias hardly moves.
func (c *SpanClassifier) SetPrior(d device.Device, counts []int) error {
	bias := make([]float32, len(counts))
	for class, count := range counts {
		bias[class] = float32(math.Log(float64(count + 1)))
	}
	return c.linear.Bias.Set(d, bias)
}

// Params returns the weight and the bias.
func (c *SpanClassifier) Params() []*nn.Param { return c.linear.Params() }

// Forward returns the logits.
func (c *SpanClassifier) Forward(g *nn.Graph, hidden *nn.Node, dropout float32, in Inputs) *nn.Node {
	return g.Linear(g.Dropout(g.SpanMean(hidden, g.Spans(in.Spans)), dropout), &c.linear)
}

// Loss returns the negative log-likelihood of each span's target.
func (c *SpanClassifier) Loss(g *nn.Graph, logits *nn.Node, in Inputs) *nn.Node {
	return g.CrossEntropy(logits, in.targetColumns(g, logits.Rows(), 1)[0])
}

// LossWeight makes the loss a mean over the targets.
func (c *SpanClassifier) LossWeight(batch []Input) float64 { return meanOverTargets(batch) }

// Saved gives the number of classes.
func (c *SpanClassifier) Saved(int) (Saved, error) {
	return Saved{Class: spanClass, Config: map[string]any{KeyPrefix + c.name + "_classes": c.linear.Weight.Rows}}, nil
}

// Traits returns none.
func (c *SpanClassifier) Traits() Traits { return Traits{} }
