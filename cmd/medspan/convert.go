// Convert writes a corpus in another format, or counts what it holds.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/conll"
	"github.com/medspan/medspan/eval"
	"github.com/medspan/medspan/examples/internal/cli"
)

const usage = `
Usage: convert [-to FORMAT] [-o PATH] [flags] PATH...

Convert writes a corpus in another format. PATH is a folder of .txt and .ann
files, one .txt, a file in a format of -from, or - for standard input. Several
are merged. What the new format cannot hold is counted on standard error.

  convert -to conll -o train.conll corpus/train
  convert -to brat -texts corpus/test -o gold corpus/test.tsv
  convert -stats -note-codes corpus/train
`

func main() { cli.Main(run) }

func run(ctx context.Context) error {
	in := cli.InputFlags()
	out := cli.OutputFlags(in)
	flag.TextVar(&out.CoNLL.Layout, "layout", conll.Offsets, "CoNLL output `layout`: offsets (four columns), documents (-DOCSTART-) or sentences")
	flag.StringVar(&out.CoNLL.Scheme, "scheme", "IOB2", "CoNLL output `tags`: IOB1, IOB2, IOBES or BILOU")
	flag.BoolVar(&out.CoNLL.Pretokenized, "pretokenized", false, "cut CoNLL tokens at blank space and sentences at line breaks only")
	flag.TextVar(&out.TSV.Rules, "rules", eval.DefaultRules, "write a TSV for this `scorer`: symptemist, multicardioner or cantemist")
	flag.BoolVar(&out.Brat.CodesInNotes, "to-note-codes", false, "write brat codes as annotator notes, as CANTEMIST has them")
	merge := flag.Bool("merge", false, "merge the documents that one corpus holds twice")
	sentences := flag.Bool("sentences", false, "cut the documents into sentences")
	stats := flag.Bool("stats", false, "write the corpus's statistics instead")
	paths := cli.Parse(usage)
	if err := in.Declare(paths...); err != nil {
		return err
	}
	out.Plain = *stats
	if err := out.Check(in.Paths(paths...)); err != nil {
		return err
	}

	corpus, err := in.Read(paths...)
	if err != nil {
		return err
	}
	if *merge {
		if corpus, err = medspan.Merge(corpus); err != nil {
			return err
		}
	}
	if *sentences {
		if slices.ContainsFunc(corpus, func(doc *medspan.Document) bool { return len(doc.Extra) > 0 }) {
			cli.Notef("sentences have no place for relations and other records, which are left out")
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
