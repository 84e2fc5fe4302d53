package model

import (
	"encoding/json"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/medspan/medspan/internal/engine/device"
	"github.com/medspan/medspan/internal/engine/head"
	"github.com/medspan/medspan/internal/engine/nn"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

// A spanHead classifies spans by their states and by some features. No code
// outside this file knows it, which shows that a new head needs no edit elsewhere.
type spanHead struct {
	classes          int
	states, features nn.Linear
}

const (
	spanFeatures = 2
	spanKey      = head.KeyPrefix + "span_classes"
)

func newSpanHead(hiddenSize, classes int) *spanHead {
	return &spanHead{classes, nn.NewLinear("span.states", hiddenSize, classes), nn.NewLinear("span.features", spanFeatures, classes)}
}

func (h *spanHead) Params() []*nn.Param { return slices.Concat(h.states.Params(), h.features.Params()) }

func (h *spanHead) Forward(g *nn.Graph, hidden *nn.Node, dropout float32, in head.Inputs) *nn.Node {
	spans := g.Spans(in.Spans)
	states, features := g.Dropout(g.SpanMean(hidden, spans), dropout), g.Floats(spans, spanFeatures, in.Floats)
	return g.Add(g.Linear(states, &h.states), g.Linear(features, &h.features))
}

func (h *spanHead) Loss(g *nn.Graph, logits *nn.Node, in head.Inputs) *nn.Node {
	return g.CrossEntropy(logits, g.IntsFrom(logits.Rows(), in.Targets))
}

func (h *spanHead) LossWeight(batch []head.Input) float64 {
	spans := 0
	for _, input := range batch {
		spans += len(input.Spans)
	}
	return 1 / float64(max(spans, 1))
}

func (h *spanHead) Saved(int) (head.Saved, error) {
	return head.Saved{Class: "Model", Config: map[string]any{spanKey: h.classes}}, nil
}

func (h *spanHead) Traits() head.Traits { return head.Traits{} }

// newHeads returns heads over tokens, spans and sequences.
func newHeads(c Config) []head.Head {
	pooler := head.Pooler{Mean: true, Similarity: device.Similarity{Margin: 0.2, Alpha: 1, Beta: 60, Base: 0.5}}
	return []head.Head{head.NewClassifier(c.Hidden, []string{"O", "B", "I"}), newSpanHead(c.Hidden, 2), pooler}
}

// jointExamples has inputs for newHeads. Some examples have no spans, and some no
// tags. Each has its span twice, so only the features can tell the two classes apart.
func jointExamples(n int) (examples []Example) {
	for i := range n {
		var ids []int32
		var tags, spans head.Input
		for j := range 4 + i%7 {
			ids = append(ids, int32(5+(7*i+j*j)%30))
			if i%5 > 0 {
				tags.Targets = append(tags.Targets, ids[j]%3)
			}
		}
		if i%3 > 0 {
			span := nn.Span{Start: i % 2, End: 3}
			spans = head.Input{Spans: []nn.Span{span, span}, Floats: []float32{1, 0, 0, 1}, Targets: []int32{0, 1}}
		}
		examples = append(examples, Example{Number: i, IDs: ids, Inputs: []head.Input{tags, spans, {Targets: []int32{int32(i % 4)}}}})
	}
	return examples
}

func newTrainable(t *testing.T, source *Model, heads []head.Head, examples []Example, dropout float32) *Trainable {
	trainable, err := source.NewTrainable(heads, examples, dropout, 1)
	fixture.Check(t, err)
	t.Cleanup(func() { fixture.Check(t, trainable.Close()) })
	return trainable
}

// backward returns the loss on a batch, and the gradients of some parameters in a row.
func backward(t *testing.T, trainable *Trainable, batch []Example, params []*nn.Param) (loss float64, grads []float32) {
	optimizer, err := nn.NewAdamW(trainable.device, trainable.Params(), 0, 0)
	fixture.Check(t, err)
	defer optimizer.Close()
	defer trainable.closePasses() // they hold the optimizer's gradients
	loss, err = trainable.Backward(t.Context(), batch, 5)
	fixture.Check(t, err)
	for _, p := range params {
		grad, err := p.Read(trainable.device, p.Grad)
		fixture.Check(t, err)
		grads = append(grads, grad...)
	}
	return loss, grads
}

func allOutputs(t *testing.T, r *Runner, examples []Example) [][]float32 {
	all := make([][]float32, len(r.heads))
	fixture.Check(t, r.RunExamples(t.Context(), examples, func(_, _ int, outputs [][]float32) {
		for h, output := range outputs {
			all[h] = append(all[h], output...)
		}
	}))
	return all
}

// forHead returns the examples as a model with only one of the heads takes them.
func forHead(examples []Example, h int) []Example {
	examples = slices.Clone(examples)
	for i := range examples {
		examples[i].Inputs = examples[i].Inputs[h : h+1]
	}
	return examples
}

func TestHeadsTogetherGiveTheSumOfEachAlone(t *testing.T) {
	source, examples := load(t, fixture.Dir("deberta-v3"), head.Hidden{}), jointExamples(12)
	joint := newTrainable(t, source, newHeads(source.config), examples, 0)
	loss, grads := backward(t, joint, examples, allParams(joint.encoder))
	outputs := allOutputs(t, joint.Runner, examples)

	wantLoss, wantGrads := 0.0, make([]float32, len(grads))
	for h, single := range newHeads(source.config) {
		for i, p := range single.Params() {
			fixture.Check(t, p.CopyFrom(source.device, joint.heads[h].Params()[i]))
		}
		alone := newTrainable(t, source, []head.Head{single}, forHead(examples, h), 0)
		loss, grads := backward(t, alone, forHead(examples, h), allParams(alone.encoder))
		wantLoss += loss
		for i := range grads {
			wantGrads[i] += grads[i]
		}
		if loss == 0 || !slices.Equal(outputs[h], allOutputs(t, alone.Runner, forHead(examples, h))[0]) {
			t.Errorf("head %d has no loss, or another output when it runs alone", h)
		}
	}
	if e := fixture.RelativeError(grads, wantGrads); math.Abs(loss-wantLoss) > 1e-6 || e > 1e-5 {
		t.Errorf("the loss is %v, want %v, and the encoder's gradient is off by %g", loss, wantLoss, e)
	}
}

func TestHeadsTogetherDoNotDependOnHowABatchIsSplit(t *testing.T) {
	source, examples := load(t, fixture.Dir("bert"), head.Hidden{}), jointExamples(30)
	for _, heads := range []int{2, 3} { // the third head needs a replay
		joint := newTrainable(t, source, newHeads(source.config)[:heads], examples, 0.2)
		loss, want := backward(t, joint, examples, joint.Params())
		joint.rows = 10
		again, got := backward(t, joint, examples, joint.Params())
		if e := fixture.RelativeError(got, want); math.Abs(again-loss) > 1e-6 || e > 1e-5 {
			t.Errorf("%d heads: the loss goes from %v to %v, and the gradient moves by %g", heads, loss, again, e)
		}
	}
}

// An attentionCounter counts the attention ops that run.
type attentionCounter struct {
	device.Device
	count int
}

func (d *attentionCounter) Attention(y device.Buffer, op device.Attention) {
	d.count++
	d.Device.Attention(y, op)
}

func TestHeadsShareOneEncoderPass(t *testing.T) {
	source, examples := load(t, fixture.Dir("bert"), head.Hidden{}), jointExamples(6)
	joint := newTrainable(t, source, newHeads(source.config), examples, 0.1)
	counter := &attentionCounter{Device: joint.device}
	joint.device = counter
	backward(t, joint, examples, nil)
	allOutputs(t, joint.Runner, examples)
	if want := 2 * source.config.Layers; counter.count != want {
		t.Errorf("attention ran %d times in one step and one run, want %d", counter.count, want)
	}
}

func expectLearnt(t *testing.T, logits []float32, classes int, targets []int32) {
	t.Helper()
	if len(logits) != classes*len(targets) {
		t.Fatalf("%d logits for %d rows of %d", len(logits), len(targets), classes)
	}
	for i, target := range targets {
		if row := logits[i*classes:][:classes]; row[target] != slices.Max(row) {
			t.Errorf("row %d of class %d has the logits %v", i, target, row)
		}
	}
}

func TestANewHeadLearnsBesideAnotherAndIsSaved(t *testing.T) {
	source, examples := load(t, fixture.Dir("bert"), head.Hidden{}), jointExamples(15)
	joint := newTrainable(t, source, newHeads(source.config)[:2], examples, 0.05)
	optimizer, err := nn.NewAdamW(joint.device, joint.Params(), 0, 1)
	fixture.Check(t, err)
	defer optimizer.Close()
	for step := range uint32(80) {
		_, err := joint.Backward(t.Context(), examples, step)
		fixture.Check(t, err)
		fixture.Check(t, optimizer.Step(0.01))
	}
	trained, err := joint.Finish(1)
	fixture.Check(t, err)
	defer trained.Close()
	dir := t.TempDir()
	fixture.Check(t, trained.Save(dir, nil))

	checkpoint, err := Open(t.Context(), dir, Options{})
	fixture.Check(t, err)
	classifier, err := checkpoint.Classifier()
	fixture.Check(t, err)
	var saved struct {
		Classes int `json:"medspan_span_classes"`
	}
	fixture.Check(t, checkpoint.Decode(t.Context(), configFile, func(text []byte) error { return json.Unmarshal(text, &saved) }))
	loaded, err := checkpoint.Load(t.Context(), classifier, newSpanHead(checkpoint.Config.Hidden, saved.Classes))
	fixture.Check(t, err)
	defer loaded.Close()

	tagged := slices.DeleteFunc(examples, func(e Example) bool { return e.Inputs[0].Targets == nil })
	outputs := allOutputs(t, loaded.Runner, tagged)
	for h, classes := range []int{3, 2} {
		var targets []int32
		for _, example := range tagged {
			targets = append(targets, example.Inputs[h].Targets...)
		}
		expectLearnt(t, outputs[h], classes, targets)
	}

	other := t.TempDir()
	fixture.Check(t, load(t, dir, head.Pooler{}).Save(other, nil))
	var config map[string]any
	fixture.ReadJSON(t, filepath.Join(other, configFile), &config)
	if config[spanKey] != nil {
		t.Error("the span head's setting is saved without the head")
	}
}

func TestHeadsThatWouldOverwriteEachOtherAreNotSaved(t *testing.T) {
	source := load(t, fixture.Dir("bert"), head.Hidden{})
	twice := newTrainable(t, source, []head.Head{newSpanHead(24, 2), newSpanHead(24, 3)}, jointExamples(1), 0)
	expectError(t, twice.Save(t.TempDir(), nil), spanKey+" would be saved twice")
}
