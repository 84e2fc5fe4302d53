// Annotate finds the entities of documents, and links them to a terminology.
package main

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/examples/internal/cli"
	"github.com/medspan/medspan/examples/internal/linking"
)

const usage = `
Usage: annotate -model M [-terms FILE... | -linker DIR] [-encoder M] [-to FORMAT] [-o PATH [-resume]] PATH...

Annotate finds the entities of documents, and links them to the codes of -terms
or of a saved -linker. Without -encoder, linking compares characters alone.
M is a folder or a Hugging Face id. PATH is a folder of .txt files, one .txt, a
file in a format of -from, or - for standard input. The output has only the
entities that the tagger finds; without -model, it has those of the input, linked.

A bad document is reported and left out, and the exit status is then 1. Results
are kept in PATH.partial until all are there, and -resume goes on from it.

  annotate -model dslim/bert-base-NER news.txt
  annotate -model models/symptoms -terms icd10.tsv -encoder models/sapbert -o notes.html notes
  annotate -model models/symptoms -linker models/icd10 -resume -o tagged.jsonl archive.jsonl
`

func main() { cli.Main(run) }

func run(ctx context.Context) error {
	in, progress := cli.InputFlags(), cli.Progress()
	job, models := cli.JobFlags(in), linking.PipelineFlags(in)
	paths := cli.Parse(usage)
	defer job.Close()
	if err := cmp.Or(in.Declare(paths...), models.Declare()); err != nil {
		return err
	}
	if err := job.Start(in.Scan(paths, models.Tags(), job.Report), in.Paths(paths...), models.Outputs()...); err != nil {
		return err
	}
	pipeline, closeModels, err := models.Open(ctx, progress)
	if err != nil {
		return err
	}
	defer closeModels()
	pending, err := job.Pending(func() (map[string]string, error) { return models.Contents(ctx) })
	if err != nil {
		return err
	}

	status, labels := medspan.Progress{Task: "annotating", Unit: "documents"}, map[string]bool{}
	progress(status)
	for doc, failure := range pipeline.Stream(ctx, pending) {
		if doc == nil { // it is not one document that failed
			return failure
		}
		for _, e := range doc.Entities {
			labels[e.Label] = true
		}
		if models.Tags() {
			doc = in.Relabel(doc)
		}
		if err := job.Add(doc, failure); err != nil {
			return err
		}
		status.Done++
		progress(status)
	}
	status.Total = status.Done
	progress(status)

	if job.Resumed > 0 {
		cli.Notef("kept %d documents of the interrupted run", job.Resumed)
	} else {
		models.NoteUnusedLabels(slices.Collect(maps.Keys(labels)))
		in.NoteAbsentLabels()
	}
	return job.Finish()
}
