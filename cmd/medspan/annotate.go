package main

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/cmd/medspan/internal/cli"
	"github.com/medspan/medspan/internal/files/console"
)

const annotateHelp = `
Examples:
  echo "Marie Curie lived in Paris." | medspan annotate -model dslim/bert-base-NER -
  medspan annotate -model models/symptoms -terms icd10.tsv -encoder models/sapbert -o notes.html notes
  medspan annotate -model models/symptoms -linker models/icd10 -resume -o tagged.jsonl archive.jsonl

Usage: medspan annotate -model M [-terms FILE... | -linker DIR] [-encoder M] [-o PATH] PATH...

Annotate finds the entities of documents, and links them to the codes of -terms
or of a saved -linker. Without -encoder, linking compares characters alone.
M is a folder or a Hugging Face id. PATH is a folder of .txt files, one .txt, a
file in a format of -from, or - for standard input. The output has only the
entities that the tagger finds; without -model, it has those of the input, linked.

A bad document is reported and left out, and the exit status is then 1. Results
are kept in PATH.partial until all are there, and -resume goes on from it.
`

func runAnnotate(ctx context.Context, c *cli.Command) error {
	in := cli.InputFlags(c)
	job, models := cli.JobFlags(c, in), cli.PipelineFlags(c, in)
	paths, err := c.Parse()
	if err != nil {
		return err
	}
	if err := cmp.Or(in.Declare(paths...), models.Declare()); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer job.Close()
	if err := job.Start(ctx, paths, models.Tags(), models.Outputs()...); err != nil {
		return err
	}
	stages, closeModels, err := models.Open(ctx, console.Progress())
	if err != nil {
		return err
	}
	defer closeModels()

	last := &relabeler{in: in, tags: models.Tags(), seen: map[string]bool{}}
	resumed, err := job.Run(ctx, append(stages, last), models.Identity())
	if !resumed && len(last.seen) > 0 {
		models.NoteUnusedLabels(slices.Collect(maps.Keys(last.seen)))
	}
	if !resumed && err == nil && !models.Tags() && len(last.seen) == 0 {
		console.Notef("there was no entity to link: name a tagger with -model to find them")
	}
	if !resumed {
		in.NoteAbsentLabels()
	}
	return err
}

// A relabeler notes the labels that the linker saw, and applies -rename and -labels to what a tagger found.
type relabeler struct {
	in   *cli.Input
	tags bool
	seen map[string]bool
}

func (r *relabeler) Annotate(_ context.Context, docs ...*medspan.Document) error {
	for _, doc := range docs {
		for _, e := range doc.Entities {
			r.seen[e.Label] = true
		}
		if r.tags {
			*doc = *r.in.Relabel(doc)
		}
	}
	return nil
}
