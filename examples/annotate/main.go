// Annotate finds the entities of documents, and links them to a terminology.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/el"
	"github.com/medspan/medspan/examples/internal/cli"
	"github.com/medspan/medspan/ner"
	"github.com/medspan/medspan/transformer"
)

const usage = `
Usage: annotate -model M [-terms FILE -encoder M] [-to FORMAT] [-o PATH] PATH...

Annotate finds the entities of documents, and with -terms links them to codes.
M is a folder or a Hugging Face id. PATH is a folder of .txt files, one .txt, or
a JSONL, CoNLL or PubTator file. The output has only the entities that the
tagger finds; without -model, it has those of the input, linked.

  annotate -model dslim/bert-base-NER news.txt
  annotate -model models/symptoms -terms icd10.tsv -encoder models/sapbert -o notes.html notes
`

// group is how many documents go into one call: enough to fill the batches.
const group = 16

var poolings = map[string]transformer.Pooling{"": transformer.DeclaredPooling, "cls": transformer.CLSPooling, "mean": transformer.MeanPooling}

func main() { cli.Main(run) }

func run(ctx context.Context) error {
	var termPaths cli.Strings
	in, out, progress := cli.InputFlags(), cli.OutputFlags(), cli.Progress()
	taggerName := flag.String("model", "", "the `tagger`")
	flag.Var(&termPaths, "terms", "a terminology `file`, as code||name lines or a table of code and term; may repeat")
	termsFormat := cli.SideFlags("terms")
	encoderName := flag.String("encoder", "", "the `encoder` that compares mentions with the terms")
	pooling := flag.String("pooling", "", "cls or mean (default: what the encoder declares)")
	candidates := flag.Int("candidates", 3, "the most links for an entity")
	threads := flag.Int("threads", 0, "cores to use (default: all)")
	paths := cli.Parse(usage)
	_, knownPooling := poolings[*pooling]
	switch {
	case !knownPooling:
		return cli.Usagef("-pooling is cls or mean, not %q", *pooling)
	case *taggerName == "" && len(termPaths) == 0:
		return cli.Usagef("name a tagger with -model")
	case (len(termPaths) == 0) != (*encoderName == ""):
		return cli.Usagef("linking needs both -terms and -encoder")
	}
	if err := out.Check(slices.Concat(paths, termPaths)...); err != nil {
		return err
	}
	corpus, err := in.Read(paths...)
	if err != nil {
		return err
	}
	var terms []medspan.Term
	err = in.ReadFiles(termsFormat, termPaths, func(r io.Reader, skip func(error)) error {
		more, err := el.ReadTerms(r, &el.TermsConfig{Skip: skip})
		terms = append(terms, more...)
		return err
	})
	if err != nil {
		return err
	}

	var pipeline medspan.Pipeline
	if *taggerName != "" {
		tagger, err := ner.Load(ctx, *taggerName, &ner.Config{Threads: *threads, Progress: progress})
		if err != nil {
			return err
		}
		defer tagger.Close()
		corpus, pipeline = corpus.Unannotated(), append(pipeline, tagger)
	}
	if *encoderName != "" {
		encoder, err := transformer.Load(ctx, *encoderName, &transformer.Config{Pooling: poolings[*pooling], Threads: *threads, Progress: progress})
		if err != nil {
			return err
		}
		defer encoder.Close()
		linker, err := el.New(ctx, encoder, terms, &el.Config{Candidates: *candidates, Progress: progress})
		if err != nil {
			return err
		}
		defer linker.Close()
		pipeline = append(pipeline, linker)
	}

	failed, err := annotate(ctx, pipeline, corpus, progress)
	if err != nil {
		return err
	}
	if *taggerName != "" {
		corpus = in.Relabel(corpus)
	}
	if err = out.Write(corpus); failed > 0 {
		return errors.Join(err, fmt.Errorf("%d of %d documents failed, and are written as they were", failed, len(corpus)))
	}
	return err
}

// annotate reports a document that fails, and goes on with the others.
func annotate(ctx context.Context, annotator medspan.Annotator, corpus medspan.Corpus, progress func(medspan.Progress)) (failed int, err error) {
	status := medspan.Progress{Task: "annotating", Total: int64(len(corpus)), Unit: "documents"}
	for docs := range slices.Chunk(corpus, group) {
		progress(status)
		err := annotator.Annotate(ctx, docs...)
		failures, only := medspan.DocumentErrors(err)
		if !only {
			return failed, err
		}
		for _, failure := range failures {
			cli.Notef("%v", failure)
		}
		failed, status.Done = failed+len(failures), status.Done+int64(len(docs))
	}
	progress(status)
	return failed, nil
}
