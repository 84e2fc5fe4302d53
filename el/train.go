package el

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/engine/bridge"
	"github.com/medspan/medspan/internal/engine/device"
	"github.com/medspan/medspan/internal/engine/head"
	"github.com/medspan/medspan/internal/engine/model"
	"github.com/medspan/medspan/internal/engine/train"
	"github.com/medspan/medspan/internal/text/fold"
	"github.com/medspan/medspan/transformer"
)

// A Report says how an encoder's training went.
type Report struct {
	// History has the accuracy of [Linker.Tune] as each epoch's dev score.
	medspan.History
	// Pairs is the number of examples.
	Pairs int
}

// Train fine-tunes a copy of the encoder to put the names of a concept close
// together, as SapBERT does. It keeps the epoch that links the validation
// mentions best. A nil recipe means [DefaultRecipe]. The caller closes the new
// encoder, and the old one stays as it is.
//
// If ctx ends or a training checkpoint cannot be written after the first epoch, Train
// returns the best encoder so far together with the error.
func Train(ctx context.Context, encoder *transformer.Encoder, data Data, recipe *Recipe) (*transformer.Encoder, *Report, error) {
	recipe = cmp.Or(recipe, DefaultRecipe())
	t, err := newTrainer(encoder, data, recipe)
	if err != nil {
		return nil, nil, err
	}
	return t.asBegun(train.IdentityOf(recipe.Checkpoint), data, recipe).train(ctx, recipe.Training)
}

// A trainer holds all that a training run needs but its settings.
type trainer struct {
	*embedder
	dataset
	constants device.Similarity
	// together is how many successive pairs always share a batch.
	together int
}

func newTrainer(encoder *transformer.Encoder, data Data, r *Recipe) (t trainer, err error) {
	if encoder == nil {
		return t, errors.New("training needs an encoder")
	}
	if err := r.Validate(); err != nil {
		return t, err
	}
	if t.embedder, err = newEmbedder(encoder, r.MaxTokens, nil); err != nil {
		return t, err
	}
	t.together = 1
	t.constants = device.Similarity{Margin: r.Margin, Alpha: r.Alpha, Beta: r.Beta, Base: r.Base}
	t.dataset, err = data.dataset(r)
	return t, err
}

// names returns every text that the run will see.
func (t trainer) names() (names []string) {
	for _, p := range t.Pairs {
		names = append(names, p.A, p.B)
	}
	if len(t.Dev) > 0 {
		for _, term := range slices.Concat(t.Dictionary, t.Dev) {
			names = append(names, term.Name)
		}
	}
	return names
}

func (t trainer) pooler() head.Pooler {
	pooler := t.model().Pooler
	pooler.Similarity = t.constants
	return pooler
}

// examples returns two for each pair. vocabulary has every sequence that the run will see.
func (t trainer) examples() (examples, vocabulary []model.Example) {
	byText, classes := map[string]model.Example{}, map[string]int32{}
	exampleOf := func(name string) model.Example {
		text := fold.Text(name, fold.Case) // as a linker gives it to the encoder
		if byText[text].IDs == nil {
			byText[text] = t.model().Example(text, t.maxTokens)
			vocabulary = append(vocabulary, byText[text])
		}
		return byText[text]
	}
	for _, name := range t.names() {
		exampleOf(name)
	}
	for _, p := range t.Pairs {
		class := p.class()
		if _, known := classes[class]; !known {
			classes[class] = int32(len(classes))
		}
		for _, name := range []string{p.A, p.B} {
			example, input := exampleOf(name), head.Input{Targets: []int32{classes[class]}}
			if len(example.Inputs) > 0 {
				input.Spans = example.Inputs[0].Spans
			}
			examples = append(examples, model.Example{Number: len(examples), IDs: example.IDs, Inputs: []head.Input{input}})
		}
	}
	return examples, vocabulary
}

// train returns a report of the finished epochs even with an error.
func (t trainer) train(ctx context.Context, settings transformer.Training) (*transformer.Encoder, *Report, error) {
	report := &Report{Pairs: len(t.Pairs)}
	release, err := t.model().Hold()
	if err != nil {
		return nil, report, err
	}
	defer release()
	t.embedder = t.embedderOf(settings.Checkpoint)
	examples, vocabulary := t.examples()
	pooler := t.pooler()
	trainable, err := t.model().NewTrainable([]head.Head{pooler}, vocabulary, float32(settings.Dropout), settings.Seed)
	if err != nil {
		return nil, report, err
	}
	defer trainable.Close()
	// asEncoder gives a model of this run its public form.
	asEncoder := func(m *model.Model) *transformer.Encoder {
		return bridge.Wrap(model.Embedder{Model: m, Pooler: pooler}).(*transformer.Encoder)
	}

	runs := slices.Collect(slices.Chunk(examples, 2*t.together))
	task := train.Task{Examples: len(runs)}
	settings.BatchSize /= t.together
	if settings.Checkpoint != "" {
		if task.Identity, err = t.identity(); err != nil {
			return nil, report, err
		}
	}
	task.Backward = func(ctx context.Context, picks []int, seed uint32) (loss float64, tokens int, err error) {
		var batch []model.Example
		for _, pick := range picks {
			batch = append(batch, runs[pick]...)
		}
		for _, example := range batch {
			tokens += len(example.IDs)
		}
		loss, err = trainable.Backward(ctx, batch, seed)
		return loss, tokens, err
	}
	var weights []float64 // the dense weights of the epochs that this call scores
	if len(t.Dev) > 0 {
		task.Score = func(ctx context.Context) (float64, error) {
			weight, accuracy, err := t.validate(ctx, asEncoder(trainable.Model))
			if err == nil {
				weights = append(weights, weight)
			}
			return accuracy, err
		}
	}
	trained, history, err := train.Run(ctx, trainable, task, settings)
	report.History = history
	if best := history.Best - 1 - (len(history.Epochs) - len(weights)); best >= 0 && best < len(weights) {
		report.DenseWeight = weights[best]
	} else if len(t.Dev) > 0 && trained != nil { // the best epoch ran before the run was resumed
		var failure error
		if report.DenseWeight, _, failure = t.validate(context.WithoutCancel(ctx), asEncoder(trained)); failure != nil {
			return nil, report, errors.Join(failure, trained.Close())
		}
	}
	if trained == nil {
		return nil, report, err
	}
	return asEncoder(trained), report, err
}

func (t trainer) validate(ctx context.Context, encoder *transformer.Encoder) (denseWeight, accuracy float64, err error) {
	linker, err := New(ctx, encoder, t.Dictionary, &Config{MaxTokens: t.maxTokens, Threads: t.model().Threads()})
	if err != nil {
		return 0, 0, err
	}
	defer linker.Close()
	return linker.bestWeight(ctx, newValidation(t.Dev))
}
