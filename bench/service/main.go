//go:build linux

// Service measures what a service or a batch job needs to know. Run it from the
// module's folder.
//
//	service -model M [-terms FILE [-encoder M]] TEXTS   32 callers against one large call
//	service -growth                                     annotate's time and memory on large inputs
//	service -memory [-only REGEXP]                      each job's peak memory, as a multiple of a 10 MB document
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/bench/internal/termfile"
	"github.com/medspan/medspan/brat"
	"github.com/medspan/medspan/el"
	"github.com/medspan/medspan/ner"
	"github.com/medspan/medspan/transformer"
)

var (
	growth      = flag.Bool("growth", false, "measure medspan annotate on large inputs")
	memory      = flag.Bool("memory", false, "measure the memory that each job takes for a large document")
	only        = new(regexp.Regexp)
	taggerName  = flag.String("model", "internal/testkit/fixture/testdata/tagger-version1", "the tagger")
	termsPath   = flag.String("terms", "", "a terminology to link to")
	encoderName = flag.String("encoder", "", "the linker's encoder")
	sentences   = flag.Int("sentences", 192, "sentences in a pass")
	rounds      = flag.Int("rounds", 3, "passes of each kind")
)

func main() {
	flag.TextVar(only, "only", regexp.MustCompile(""), "measure only the rows whose names match")
	flag.Parse()
	run := compareCallers
	switch {
	case *growth:
		run = measureGrowth
	case *memory:
		run = measureMemory
	}
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func openLinker(ctx context.Context) (*el.Linker, error) {
	terms, err := termfile.Read(*termsPath)
	var encoder *transformer.Encoder
	if err == nil && *encoderName != "" {
		encoder, err = transformer.Load(ctx, *encoderName, nil)
	}
	if err != nil {
		return nil, err
	}
	return el.New(ctx, encoder, terms, &el.Config{Always: true})
}

func compareCallers(ctx context.Context) error {
	corpus, err := brat.ReadDir(os.DirFS(flag.Arg(0)), nil)
	if err != nil {
		return err
	}
	var sample medspan.Corpus
	for all, i := corpus.Sentences(), 0; i < *sentences; i++ {
		sample = append(sample, all[i*len(all) / *sentences])
	}
	tagger, err := ner.Load(ctx, *taggerName, nil)
	if err != nil {
		return err
	}
	pipeline := medspan.Pipeline{tagger}
	if *termsPath != "" {
		linker, err := openLinker(ctx)
		if err != nil {
			return err
		}
		pipeline = append(pipeline, linker)
	}

	kinds, speeds := []int{0, 32, 1}, map[int][]float64{}
	for round := range 1 + *rounds { // the first warms up
		for _, callers := range kinds {
			docs, start := sample.Unannotated(), time.Now()
			if err := annotate(ctx, pipeline, docs, callers); err != nil {
				return err
			}
			if round > 0 {
				speeds[callers] = append(speeds[callers], float64(len(docs))/time.Since(start).Seconds())
			}
		}
	}
	median := func(callers int) float64 { return slices.Sorted(slices.Values(speeds[callers]))[*rounds/2] }
	for _, callers := range kinds {
		name := cmp.Or(map[int]string{0: "one large call", 1: "one caller"}[callers], fmt.Sprint(callers, " callers"))
		fmt.Printf("%-15s %7.1f sentences/s, ratio %.2f, of %.1f\n", name, median(callers), median(callers)/median(0), speeds[callers])
	}
	return nil
}

// annotate passes all docs in one call if callers is 0. Otherwise that many
// goroutines pass one document at a time.
func annotate(ctx context.Context, pipeline medspan.Pipeline, docs medspan.Corpus, callers int) error {
	if callers == 0 {
		return pipeline.Annotate(ctx, docs...)
	}
	var next atomic.Int64
	var running sync.WaitGroup
	errs := make([]error, len(docs))
	for range callers {
		running.Go(func() {
			for i := next.Add(1) - 1; int(i) < len(docs); i = next.Add(1) - 1 {
				errs[i] = pipeline.Annotate(ctx, docs[i])
			}
		})
	}
	running.Wait()
	return errors.Join(errs...)
}
