// Beam annotates JSONL files with Apache Beam, on as many machines as its runner has.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/textio"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/options/jobopts"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/x/beamx"

	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/transformer"
)

const usage = `
Usage: beam (-bundle FILE | -model M [-linker DIR]) -input GLOB -o FILE [-failed FILE] [Beam's flags]

Beam annotates the documents of JSONL files as annotate does, in any order. Every
worker must find the bundle, or M and DIR: see docs/beam.md. medspan bundle makes
a bundle, and medspan link -save a linker.

With no -runner, the job runs in this process and opens no port.

  beam -model models/symptoms -linker models/icd10 -input 'notes/*.jsonl' -o tagged.jsonl
`

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "beam:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	var models Models
	flag.StringVar(&models.Bundle, "bundle", "", "a `file` from medspan bundle, in place of -model, -linker and -assert")
	flag.StringVar(&models.Tagger, "model", "", "the `tagger`")
	flag.StringVar(&models.Linker, "linker", "", "`folder` of a saved linker")
	flag.BoolVar(&models.Assert, "assert", true, "say whether each entity is negated, uncertain, hypothetical, historical or a relative's")
	input := flag.String("input", "", "the JSONL files to read, as a `pattern`")
	outputPath := flag.String("o", "", "the JSONL `file` to write")
	failedPath := flag.String("failed", "", "the `file` for the documents that fail (default: that of -o, with .failed added)")
	flag.StringVar(&models.Device, "device", "cpu", "the `device` that runs the models: cpu, cuda, or cuda:N for GPU number N")
	flag.IntVar(&models.BatchTokens, "batch-tokens", 0, "the most `tokens` that a GPU takes at once (default: by its memory)")
	flag.IntVar(&models.Threads, "threads", 0, "cores to use (default: all)")
	flag.Func("limits", "change limits on input, as a `list` such as document=64MB,nesting=500", models.Limits.Set)
	tf32 := flag.Bool("tf32", false, "on a GPU, round the factors of products to TF32, which is faster")
	quantize := flag.Bool("int8", false, "on the CPU, keep the weights in 8 bits, which is faster and takes less memory")
	flag.Usage = func() {
		fmt.Fprintf(flag.CommandLine.Output(), "%s\n\nFlags:\n", strings.TrimSpace(usage))
		flag.PrintDefaults()
	}
	flag.Parse()
	beam.Init() // on a worker it does not return
	if *runners.Runner == "" && *jobopts.Endpoint == "" {
		*runners.Runner = "direct" // Beam's own default, Prism, runs any job that the network sends it
	}
	switch {
	case flag.NArg() > 0 || *input == "" || *outputPath == "" || models.Bundle+models.Tagger+models.Linker == "":
		return errors.New("give -bundle or -model, one -input in quotes, and -o")
	case models.Bundle != "" && (models.Tagger+models.Linker != "" || !models.Assert):
		return errors.New("-bundle has its own models and settings: leave out -model, -linker and -assert")
	case *tf32 && *quantize:
		return errors.New("choose one of -tf32 and -int8")
	case *tf32:
		models.Precision = transformer.TF32
	case *quantize:
		models.Precision = transformer.Int8
	}
	*failedPath = cmp.Or(*failedPath, *outputPath+".failed")

	if *failedPath == *outputPath {
		return errors.New("-o and -failed name the same file")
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
