package el

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/engine/device"
	"github.com/medspan/medspan/internal/engine/model"
	"github.com/medspan/medspan/internal/engine/train"
	"github.com/medspan/medspan/internal/text/segment"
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
// If ctx ends or a checkpoint cannot be written after the first epoch, Train
// returns the best encoder so far together with the error.
func Train(ctx context.Context, encoder *transformer.Encoder, data Data, recipe *Recipe) (*transformer.Encoder, *Report, error) {
	recipe = cmp.Or(recipe, DefaultRecipe())
	s, err := newStudy(encoder, data, recipe)
	if err != nil {
		return nil, nil, err
	}
	return s.train(ctx, recipe.Training)
}

// A study is all of a training run but its settings.
type study struct {
	*embedder
	course
	constants device.Similarity
}

func newStudy(encoder *transformer.Encoder, data Data, r *Recipe) (s study, err error) {
	if encoder == nil {
		return s, errors.New("training needs an encoder")
	}
	if err := r.Validate(); err != nil {
		return s, err
	}
	if s.embedder, err = newEmbedder(encoder, r.MaxTokens); err != nil {
		return s, err
	}
	s.constants = device.Similarity{Margin: r.Margin, Alpha: r.Alpha, Beta: r.Beta, Base: r.Base}
	s.course, err = data.course(r)
	return s, err
}

// identity stands for the study in a checkpoint or a search's log.
func (s study) identity() (string, error) {
	origin, err := s.origin()
	return digest(origin, s.course, s.constants), err
}

// members returns two for each pair, and all the sequences that the run will see.
func (s study) members() (members []model.Member, vocabulary []model.Example) {
	sequences, classes := map[string][]int32{}, map[string]int32{}
	sequence := func(text string) []int32 {
		if sequences[text] == nil {
			sequences[text] = s.model().Sequence(text, s.maxTokens)
			vocabulary = append(vocabulary, model.Example{IDs: sequences[text]})
		}
		return sequences[text]
	}
	for _, p := range s.Pairs {
		class := p.class()
		if _, known := classes[class]; !known {
			classes[class] = int32(len(classes))
		}
		for _, name := range []string{p.A, p.B} {
			members = append(members, model.Member{Number: len(members), IDs: sequence(name), Class: classes[class]})
		}
	}
	if len(s.Dev) > 0 {
		for _, term := range slices.Concat(s.Dictionary, s.Dev) {
			sequence(segment.Fold(term.Name))
		}
	}
	return members, vocabulary
}

// train returns a report of the finished epochs even with an error.
func (s study) train(ctx context.Context, settings transformer.Training) (*transformer.Encoder, *Report, error) {
	report := &Report{Pairs: len(s.Pairs)}
	release, err := s.model().Hold()
	if err != nil {
		return nil, report, err
	}
	defer release()
	members, vocabulary := s.members()
	trainee, err := s.model().NewTrainee(s.model().Head(), vocabulary, float32(settings.Dropout), settings.Seed)
	if err != nil {
		return nil, report, err
	}
	defer trainee.Close()
	metric := trainee.Metric(s.constants)
	defer metric.Close()

	task := train.Task{Examples: len(s.Pairs)}
	if settings.Checkpoint != "" {
		if task.Identity, err = s.identity(); err != nil {
			return nil, report, err
		}
	}
	task.Backward = func(ctx context.Context, picks []int, seed uint32) (loss float64, tokens int, err error) {
		var batch []model.Member
		for _, pick := range picks {
			batch = append(batch, members[2*pick], members[2*pick+1])
			tokens += len(members[2*pick].IDs) + len(members[2*pick+1].IDs)
		}
		loss, err = metric.Learn(ctx, batch, seed)
		return loss, tokens, err
	}
	var weights []float64 // of the epochs that are scored in this process
	if len(s.Dev) > 0 {
		task.Score = func(ctx context.Context) (float64, error) {
			weight, accuracy, err := s.validate(ctx, trainee.Model)
			if err == nil {
				weights = append(weights, weight)
			}
			return accuracy, err
		}
	}
	trained, history, err := train.Run(ctx, trainee, task, train.Settings(settings))
	report.History = history
	if best := history.Best - 1 - (len(history.Epochs) - len(weights)); best >= 0 && best < len(weights) {
		report.DenseWeight = weights[best]
	} else if len(s.Dev) > 0 && trained != nil { // the best epoch is a checkpoint's
		var failure error
		if report.DenseWeight, _, failure = s.validate(context.WithoutCancel(ctx), trained); failure != nil {
			return nil, report, errors.Join(failure, trained.Close())
		}
	}
	return (*transformer.Encoder)(trained), report, err
}

func (s study) validate(ctx context.Context, m *model.Model) (denseWeight, accuracy float64, err error) {
	linker, err := New(ctx, (*transformer.Encoder)(m), s.Dictionary, &Config{MaxTokens: s.maxTokens, Threads: m.Threads()})
	if err != nil {
		return 0, 0, err
	}
	defer linker.Close()
	return linker.Tune(ctx, s.Dev)
}
