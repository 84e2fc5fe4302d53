// Confidence fits the linker's default weights, and measures the linker on public corpora.
// docs/linking-results.md has its figures.
//
//	confidence -data corpora -encoder M -o internal/text/confidence/weights.json fit
//	confidence -data corpora [-encoder M] dev|test [TASK...]
//
// fit uses only training and dev data. It also prints how well each terminology does with
// weights that were fitted on the others. A TASK is the start of a row's name.
package main

import (
	"context"
	"errors"
	"flag"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/medspan/medspan/el"
	"github.com/medspan/medspan/transformer"
)

func main() {
	log.SetFlags(0)
	if err := run(context.Background(), os.Args[1:], os.Stdout); err != nil {
		log.Fatal("confidence: ", err)
	}
}

// A setup says how linkers are made.
type setup struct {
	encoder *transformer.Encoder
	config  el.Config
}

func run(ctx context.Context, args []string, out io.Writer) error {
	flags := flag.NewFlagSet("confidence", flag.ContinueOnError)
	dir := flags.String("data", "", "the `folder` of the public corpora")
	terms := flags.String("quickstart", "examples/quickstart/sample/icd10.tsv", "the quickstart's `terms`")
	model := flags.String("encoder", "", "an `encoder`, which runs in int8 (default: characters alone)")
	cache := flags.String("cache", "", "a `folder` that keeps the names' vectors between runs")
	threads := flags.Int("threads", 0, "cores to use (default: all)")
	weights := flags.String("o", "", "the `file` for the weights of fit. Without -encoder, the encoder's stay as they are")
	if err := flags.Parse(args); err != nil {
		return err
	}
	command := flags.Arg(0)
	if *dir == "" || !slices.Contains([]string{"fit", "dev", "test"}, command) {
		return errors.New("give -data, and then fit, dev or test")
	}
	s := setup{config: el.Config{Threads: *threads}}
	if *model != "" {
		encoder, err := transformer.Load(ctx, *model, &transformer.Config{Threads: *threads, Precision: transformer.Int8})
		if err != nil {
			return err
		}
		defer encoder.Close()
		s.encoder = encoder
	}
	if *model != "" && *cache != "" {
		s.config.Cache = filepath.Join(*cache, filepath.Base(*model))
	}
	d := &data{dir: *dir, quickstart: *terms}
	tasks := d.devTasks()
	if command == "test" {
		tasks = d.testTasks()
	}
	tasks = slices.DeleteFunc(tasks, func(t task) bool {
		named := func(start string) bool { return strings.HasPrefix(t.name, start) }
		return flags.NArg() > 1 && !slices.ContainsFunc(flags.Args()[1:], named)
	})
	if command == "fit" {
		return s.fit(ctx, d, tasks, *weights, out)
	}
	return s.score(ctx, d, tasks, out)
}
