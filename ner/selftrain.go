package ner

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/transformer"
)

// SelfTraining holds the inputs of [SelfTrain].
type SelfTraining struct {
	// Training and Dev are labelled, as for [Train].
	Training, Dev medspan.Corpus
	// Notes need no labels, and their own entities are not used. A note that shares text with a
	// dev document is left out.
	Notes medspan.Corpus
	// Teacher marks the notes. It is a tagger, or a [Vote] of several. If it is nil, a
	// tagger is first trained on Training.
	Teacher medspan.Annotator
}

// SelfTrain trains a tagger for one epoch on notes that a teacher has marked, and then on the labelled
// corpus, as the recipe says. A nil recipe means [DefaultRecipe]. The tagger's report covers only the
// last stage. If that stage is stopped, a tagger may come with the error, as in [Train].
//
// With a Checkpoint in the recipe, the same call goes on in whatever stage it was
// stopped. The earlier stages are kept in the [SelfTrainingFiles].
func SelfTrain(ctx context.Context, encoder *transformer.Encoder, data SelfTraining, recipe *Recipe) (*Tagger, error) {
	recipe = cmp.Or(recipe, DefaultRecipe())
	if encoder == nil {
		return nil, errNoEncoder
	}
	if err := errors.Join(recipe.Validate(), checkCorpora(data.Training, data.Dev), checkNotes(data.Notes)); err != nil {
		return nil, err
	}
	marked, err := data.markNotes(ctx, encoder, recipe)
	if err != nil {
		return nil, err
	}
	first, second := recipe.forStage("learning from the notes", notesSuffix), *recipe
	first.Epochs, first.Spacing, second.NewHead = 1, AsWritten, false
	if recipe.Spacing.spacesOut(data.Training) { // both stages must read alike
		first.Spacing = SpacedOut
	}
	student, err := finished(Train(ctx, encoder, marked, nil, first))
	if err != nil {
		return nil, fmt.Errorf("learning from the notes: %w", err)
	}
	defer student.Close()
	return Continue(ctx, student, data.Training, data.Dev, &second)
}

const teacherSuffix, marksSuffix, notesSuffix = ".teacher", ".marks", ".notes"

// SelfTrainingFiles returns the files that [SelfTrain] or [Distill] may write beside a training
// checkpoint. They stay, as the checkpoint does: remove them all once the tagger is saved.
func SelfTrainingFiles(checkpoint string) []string {
	if checkpoint == "" {
		return nil
	}
	return []string{checkpoint + teacherSuffix, checkpoint + marksSuffix, checkpoint + notesSuffix}
}

// markNotes returns copies of the notes, with the teacher's mentions of the training labels.
func (s SelfTraining) markNotes(ctx context.Context, encoder *transformer.Encoder, recipe *Recipe) (medspan.Corpus, error) {
	notes, err := notesApart(s.Notes, s.Dev)
	if err != nil {
		return nil, err
	}
	if s.Teacher == nil {
		teacher, err := finished(Train(ctx, encoder, s.Training, s.Dev, recipe.forStage("training the teacher", teacherSuffix)))
		if err != nil {
			return nil, fmt.Errorf("training the teacher: %w", err)
		}
		defer teacher.Close()
		s.Teacher = teacher
	}
	marked, err := mark(ctx, s.Teacher, notes, recipe.forStage("marking the notes", marksSuffix).Training)
	if err != nil {
		return nil, fmt.Errorf("marking the notes: %w", err)
	}
	labels, found := s.Training.Labels(), marked.Labels()
	if len(found) == 0 {
		return nil, fmt.Errorf("the teacher found no mention in the %d notes: train it for longer, or on more documents", len(notes))
	}
	if len(without(found, labels)) == len(found) {
		return nil, fmt.Errorf("the teacher gave the %d notes the labels %v, and none of the training corpus's %v", len(notes), found, labels)
	}
	return marked.KeepLabels(labels...), nil
}

// notesApart returns the notes that have no text of a dev document.
func notesApart(notes, dev medspan.Corpus) (medspan.Corpus, error) {
	apart := notes.WithoutLeaks(dev)
	if len(apart) == 0 && len(notes) > 0 {
		return nil, errors.New("every note has text of a dev document, so there are none to learn from")
	}
	return apart, nil
}

// forStage returns a copy of the recipe with a checkpoint and a name of its own.
func (r Recipe) forStage(task, suffix string) *Recipe {
	if r.Checkpoint != "" {
		r.Checkpoint += suffix
	}
	if report := r.Progress; report != nil {
		r.Progress = func(p medspan.Progress) { p.Task = task; report(p) }
	}
	return &r
}

// finished closes the tagger of a run that was stopped, which no later stage may start from.
func finished(tagger *Tagger, err error) (*Tagger, error) {
	if err != nil && tagger != nil {
		return nil, errors.Join(err, tagger.Close())
	}
	return tagger, err
}
