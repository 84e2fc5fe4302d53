package main

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/cmd/medspan/internal/cli"
	"github.com/medspan/medspan/conll"
	"github.com/medspan/medspan/eval"
	"github.com/medspan/medspan/internal/files/console"
)

const convertHelp = `
Examples:
  medspan convert -to conll -o train.conll corpus/train
  medspan convert -to brat -texts corpus/test -o gold corpus/test.tsv
  medspan convert -to fhir -patient P7 -o conditions.ndjson tagged.jsonl
  medspan convert -stats -note-codes corpus/train

Usage: medspan convert [-to FORMAT] [-o PATH] [flags] PATH...

Convert writes a corpus in another format. PATH is a folder of .txt and .ann
files, one .txt, a file in a format of -from, or - for standard input. Several
are merged. What the new format cannot hold is counted on standard error.
`

func runConvert(ctx context.Context, c *cli.Command) error {
	in := cli.InputFlags(c)
	out := cli.OutputFlags(c)
	out.EHRFlags(c)
	endSection := c.Section(cli.OutputSection)
	c.Flags.TextVar(&out.CoNLL.Layout, "layout", conll.Offsets, "CoNLL output `layout`: offsets (four columns), documents (-DOCSTART-) or sentences")
	c.Flags.StringVar(&out.CoNLL.Scheme, "scheme", "IOB2", "CoNLL output `tags`: IOB1, IOB2, IOBES or BILOU")
	c.Flags.BoolVar(&out.CoNLL.Pretokenized, "pretokenized", false, "cut CoNLL tokens at blank space and sentences at line breaks only")
	c.Flags.TextVar(&out.TSV.Rules, "rules", eval.DefaultRules, "write a TSV for this `scorer`: symptemist, multicardioner or cantemist")
	c.Flags.BoolVar(&out.Brat.CodesInNotes, "to-note-codes", false, "write brat codes as annotator notes, as CANTEMIST has them")
	endSection()
	merge := c.Flags.Bool("merge", false, "merge the documents that one corpus holds twice")
	sentences := c.Flags.Bool("sentences", false, "cut the documents into sentences")
	stats := c.Flags.Bool("stats", false, "write the corpus's statistics instead")
	paths, err := c.Parse()
	if err != nil {
		return err
	}
	if err := in.Declare(paths...); err != nil {
		return err
	}
	replaceable := in.Paths(paths...)
	if *stats { // statistics must never replace the corpus
		out.Plain, replaceable = true, nil
	}
	if err := out.Check(replaceable); err != nil {
		return err
	}

	if out.IsEHR() {
		if *merge || *sentences {
			return console.Usagef("-merge and -sentences are not for -to %s, which writes each note as it comes", out.Format)
		}
		return out.WriteEHR(ctx, in, paths)
	}
	corpus, err := in.Read(paths...)
	if err != nil {
		return err
	}
	if !*stats && (*sentences || out.DropsCustom()) {
		corpus = cli.WithoutUnreached(corpus)
	}
	if *merge {
		if corpus, err = medspan.Merge(corpus); err != nil {
			return err
		}
	}
	if *sentences {
		if slices.ContainsFunc(corpus, func(doc *medspan.Document) bool { return len(doc.Extra) > 0 }) {
			console.Notef("sentences have no place for relations and other records, which are left out")
		}
		corpus = corpus.Sentences()
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if *stats {
		return out.Stream(func(w io.Writer) error {
			_, err := fmt.Fprint(w, corpus.Stats())
			return err
		})
	}
	return out.Write(corpus)
}
