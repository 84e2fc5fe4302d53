package main

import (
	"context"
	"flag"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/cmd/medspan/internal/cli"
	"github.com/medspan/medspan/internal/files/console"
	"github.com/medspan/medspan/ner"
)

// holdNothingOut is for -match. The matcher's marks make no dev documents: they would
// choose the epoch that has learnt least beyond the terminology.
func (t *training) holdNothingOut(c *cli.Command) (err error) {
	c.Flags.Visit(func(given *flag.Flag) {
		if given.Name == "search" || given.Name == "hold-out" && t.holdOut > 0 {
			err = console.Usagef("-%s needs a labelled corpus: leave it out with -match", given.Name)
		}
	})
	t.holdOut = 0
	return err
}

// teachTagger has the matcher mark the notes, and trains the model's encoder on them.
func (t *training) teachTagger(ctx context.Context, teacher *cli.Teacher, notes, dev medspan.Corpus, recipe *ner.Recipe) (*ner.Tagger, error) {
	if len(notes.Labels()) > 0 {
		console.Notef("with -match, the entities that -train already has are not used")
	}
	matcher, closeMatcher, err := teacher.Open(ctx, t.engine, recipe.Progress)
	if err != nil {
		return nil, err
	}
	defer closeMatcher()
	encoder, err := t.loadEncoder(ctx, recipe.Progress)
	if err != nil {
		return nil, err
	}
	defer encoder.Close()
	return ner.Teach(ctx, encoder, matcher, notes, dev, recipe)
}
