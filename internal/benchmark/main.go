//go:build linux

// Benchmark measures tagging and training beside PyTorch, on the sentences of an
// annotated brat corpus. docs/performance.md gives the method and the current figures.
//
//	go run ./internal/benchmark -python python3 CORPUS
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/brat"
)

var (
	python  = flag.String("python", "python3", "an interpreter with torch and transformers")
	threads = flag.Int("threads", 2, "threads for each side")
	rounds  = flag.Int("rounds", 3, "alternating rounds, of which the median counts")
	only    = flag.String("only", "", "tagging or training")
	serving = flag.Bool("worker", false, "be medspan's side, as the benchmark itself asks")
)

// A contest is one line of the table.
type contest struct {
	job
	// batches are the batch sizes from which PyTorch gets its best.
	batches []int
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	run := compare
	if *serving {
		run = serve
	}
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func compare(ctx context.Context) error {
	if flag.NArg() != 1 || *rounds < 1 {
		return errors.New("usage: benchmark [flags] CORPUS")
	}
	corpus, err := brat.ReadDir(os.DirFS(flag.Arg(0)), nil)
	if err != nil {
		return err
	}
	if len(corpus.Labels()) == 0 {
		return errors.New("training needs a corpus with .ann files")
	}
	sentences := sample(corpus.Sentences(), 6, 32)
	fmt.Println("| Work | Tokens | PyTorch's best batch | PyTorch, tokens/s | medspan, tokens/s | Ratio | PyTorch's peak | medspan's peak |")
	fmt.Println("|---|---|---|---|---|---|---|---|")
	for _, c := range []contest{
		{job{"tagging", "dslim/bert-base-NER", *threads, sentences}, []int{2, 4, 8, 16, 32}},
		{job{"training", "google-bert/bert-base-cased", *threads, sentences}, []int{8, 16, 32}},
	} {
		if cmp.Or(*only, c.Task) == c.Task {
			if err := c.run(ctx); err != nil {
				return fmt.Errorf("%s: %w", c.Task, err)
			}
		}
	}
	return nil
}

// sample takes runs of neighbours at even steps through the sentences, sorted by
// length. It has the corpus's lengths, and lets PyTorch batch with as little
// padding as it would have on the whole corpus.
func sample(sentences medspan.Corpus, runs, size int) (picked medspan.Corpus) {
	slices.SortStableFunc(sentences, func(a, b *medspan.Document) int { return len(a.Text) - len(b.Text) })
	for i := range runs {
		start := (2*i + 1) * len(sentences) / (2 * runs)
		picked = append(picked, sentences[start:min(start+size, len(sentences))]...)
	}
	return picked
}

func (c contest) run(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	peer, ours := start(ctx, c.job, *python, "-c", peerScript), start(ctx, c.job, self, "-worker")

	var best timing
	var batch int
	for _, size := range c.batches {
		t := peer.time(size)
		if log.Printf("%s: PyTorch at batch %d: %.1f s", c.Task, size, t.Seconds); batch == 0 || t.Seconds < best.Seconds {
			best, batch = t, size
		}
	}
	var theirs, mine []float64
	for range *rounds {
		theirs, mine = append(theirs, peer.time(batch).Seconds), append(mine, ours.time(batch).Seconds)
		log.Printf("%s: PyTorch %.1f s, medspan %.1f s", c.Task, theirs, mine)
	}
	peerPeak, ourPeak := peer.stop(), ours.stop()
	if err := errors.Join(peer.err, ours.err); err != nil {
		return err
	}
	tokens := float64(best.Tokens)
	fmt.Printf("| %s, %s | %d | %d | %.0f | %.0f | %.2f | %d MB | %d MB |\n", c.Task, c.Model, best.Tokens, batch,
		tokens/median(theirs), tokens/median(mine), median(theirs)/median(mine), peerPeak, ourPeak)
	return nil
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
