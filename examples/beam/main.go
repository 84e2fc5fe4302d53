// Beam annotates JSONL files with Apache Beam, on as many machines as its runner has.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/textio"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/x/beamx"

	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/examples/internal/cli"
	"github.com/medspan/medspan/examples/internal/engine"
)

const usage = `
Usage: beam -model M [-linker DIR] -input GLOB -o FILE [-failed FILE] [Beam's flags]

Beam annotates the documents of JSONL files as annotate does, in any order. Every
worker must find M and DIR: see docs/beam.md. link -save makes a linker.

The default runner, Prism, listens on all network interfaces and runs any job
that it is sent. Use it only on a network that you trust, or on none.

  beam -model models/symptoms -linker models/icd10 -input 'notes/*.jsonl' -o tagged.jsonl
`

func main() { cli.Main(run) }

func run(ctx context.Context) error {
	var models Models
	flag.StringVar(&models.Tagger, "model", "", "the `tagger`")
	flag.StringVar(&models.Linker, "linker", "", "`folder` of a saved linker")
	input := flag.String("input", "", "the JSONL files to read, as a `pattern`")
	outputPath := flag.String("o", "", "the JSONL `file` to write")
	failedPath := flag.String("failed", "", "the `file` for the documents that fail (default: that of -o, with .failed added)")
	runs, limits := engine.Flags(), cli.LimitsFlag()
	args := cli.Parse(usage)
	beam.Init() // on a worker it does not return
	if len(args) > 0 || *input == "" || *outputPath == "" || models.Tagger == "" && models.Linker == "" {
		return cli.Usagef("give -model, one -input in quotes, and -o")
	}
	cfg := runs.Tagger(nil)
	models.Device, models.Precision, models.Threads, models.Limits = cfg.Device, cfg.Precision, cfg.Threads, *limits
	models.BatchTokens = cfg.BatchTokens
	*failedPath = cmp.Or(*failedPath, *outputPath+".failed")

	if *failedPath == *outputPath {
		return cli.Usagef("-o and -failed name the same file")
	}
	var files corpusio.Files
	if err := checkOutputs(&files, models, *input, *outputPath, *failedPath); err != nil {
		return err
	}
	results, err := newOutput(&files, *outputPath)
	if err != nil {
		return err
	}
	defer results.discardDraft()
	rejects, err := newOutput(&files, *failedPath)
	if err != nil {
		return err
	}
	defer rejects.discardDraft()

	pipeline, s := beam.NewPipelineWithRoot()
	annotated, failed := Annotate(s, models, textio.Read(s, *input))
	textio.Write(s, results.draft, annotated)
	textio.Write(s, rejects.draft, failed)

	result, err := beamx.RunWithMetrics(ctx, pipeline)
	if err != nil || result == nil {
		return err
	}
	if err := results.publish(&files); err != nil {
		return err
	}
	n := Failures(result)
	if n == 0 {
		return rejects.remove(ctx) // an earlier run's holds notes
	}
	return cmp.Or(rejects.publish(&files), fmt.Errorf("%d documents failed, and are in %s", n, *failedPath))
}
