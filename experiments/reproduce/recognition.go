package main

import (
	"context"
	"fmt"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/eval"
	"github.com/medspan/medspan/ner"
)

// A task is one of the dissertation's NER tasks.
type task struct {
	corpus, language, label, model string
	read                           reading
	rules                          eval.Rules
	// sentences says that the training data has no documents.
	sentences bool
	// The published F1: with one label, with four, with synonyms at the threshold, and the shared task's best.
	plain, four, synonyms, threshold, official float64
}

// A reading returns the documents to train on, with all their labels, and the test set.
type reading func(*shelf) (train, texts medspan.Corpus, gold []medspan.Mention)

// prepare gives the table its exam, and returns the documents that may be trained on.
func (k task) prepare(l *lab, t *table) (medspan.Corpus, error) {
	s := &shelf{files: l.files, dir: l.data}
	all, texts, gold := k.read(s)
	if s.err != nil {
		return nil, s.err
	}
	l.sit(t, exam{texts, gold, k.rules, eval.NER, fmt.Sprintf("Strict micro F1. The shared task's best was %.4f.", k.official)})
	docs := unseenBy(all, texts)
	if leaked := len(all) - len(docs); leaked > 0 {
		t.differs = append(t.differs, fmt.Sprintf("Training leaves out the documents that are also in the test set (%d).", leaked))
	}
	return docs, nil
}

// run is tables 4.1 and 4.5 of the dissertation.
func (k task) run(ctx context.Context, l *lab, t *table) error {
	docs, err := k.prepare(l, t)
	if err != nil {
		return err
	}
	recipe := l.nerRecipe(t, ner.DissertationRecipe())
	if k.sentences {
		t.differs = append(t.differs, "The training text is rebuilt from CoNLL tokens, with a space between any two.")
		recipe.Passage, recipe.Context, recipe.BatchSize = 0, 0, max(recipe.BatchSize, 16)
	} else {
		t.differs = append(t.differs, "The dev set is a fifth of the documents, and not of the sentences.")
	}
	for _, model := range l.modelsOr(k.model) {
		if err := k.compare(ctx, l, t, model, docs, recipe); err != nil {
			return err
		}
	}
	return nil
}

func (k task) compare(ctx context.Context, l *lab, t *table, model string, docs medspan.Corpus, recipe ner.Recipe) error {
	const holdOut = 0.2
	plain, err := l.newTagger(ctx, model, k.corpus, docs.KeepLabels(k.label), holdOut, recipe)
	if err != nil {
		return err
	}
	if err := t.addTagger(ctx, row{name: "One label", published: k.plain, by: k.model}, plain, k.label); err != nil {
		return err
	}
	baseline := len(t.rows)

	if k.four > 0 {
		if l.ownRecipes {
			recipe.Head = ner.CRFPerLabel
		}
		four, err := l.newTagger(ctx, model, k.corpus, docs, holdOut, recipe)
		if err != nil {
			return err
		}
		r := row{name: "Four labels", published: k.four, by: k.model, against: baseline}
		r.differs = []string{"All four labels choose the epoch, and CardioCCC gives symptoms and procedures too, if it has them."}
		if err := t.addTagger(ctx, r, four, k.label); err != nil {
			return err
		}
	}

	more, err := plain.withSynonyms(ctx, k.language, k.threshold)
	if err != nil {
		return err
	}
	r := row{name: fmt.Sprint("Synonyms above ", k.threshold), published: k.synonyms, by: k.model, against: baseline}
	return t.addTagger(ctx, r, more, k.label)
}

// nerRecipe returns a paper's recipe, or under -recipe medspan the library's own.
func (l *lab) nerRecipe(t *table, published *ner.Recipe) ner.Recipe {
	if !l.ownRecipes {
		return *published
	}
	t.differs = append(t.differs, "The recipe is medspan's default: a CRF, in small batches at a high rate. Augmentation has its safeguards.")
	return *ner.DefaultRecipe()
}

// bestRecipe tries to beat the dissertation's best run on SympTEMIST.
func bestRecipe(ctx context.Context, l *lab, t *table) error {
	k := symptemist
	docs, err := k.prepare(l, t)
	if err != nil {
		return err
	}
	t.differs = append(t.differs, "The recipe is medspan's default, at a rate of 5e-5, with a tenth of the documents as dev and no augmentation.")
	recipe := *ner.DefaultRecipe()
	recipe.Epochs, recipe.LearningRate = 10, 5e-5 // the default rate is for a small encoder
	for _, model := range l.modelsOr(k.model) {
		tagger, err := l.newTagger(ctx, model, k.corpus, docs, 0.1, recipe)
		if err != nil {
			return err
		}
		if err := t.addTagger(ctx, row{name: "CRF over passages", published: k.synonyms, by: k.model}, tagger, k.label); err != nil {
			return err
		}
	}
	return nil
}
