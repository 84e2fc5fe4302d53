// Linker measures a saved linker of a million names beside faiss's exact flat
// index, and what quantising its vectors costs in accuracy.
package main

import (
	"bufio"
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/medspan/medspan/el"
	"github.com/medspan/medspan/internal/search/index"
	"github.com/medspan/medspan/transformer"
)

//go:embed peer.py
var peerScript string

const candidates, rounds = 5, 3

var (
	python  = flag.String("python", "python3", "an interpreter with faiss-cpu")
	model   = flag.String("model", "google-bert/bert-base-cased", "the encoder, which gives the dimension")
	words   = flag.String("terms", "", "a terminology, whose words make up the names")
	dir     = flag.String("dir", "", "a folder for the linker, which is built unless it exists")
	queries = flag.String("queries", "", "code||mention lines: only compare the accuracy of float32 and int8 on -terms")
	names   = flag.Int("names", 1_000_000, "names in the index")
	batch   = flag.Int("batch", 512, "queries in a search")
	threads = flag.Int("threads", 2, "cores")
)

func main() {
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	encoder, err := transformer.Load(ctx, *model, &transformer.Config{Threads: *threads})
	if err != nil {
		return err
	}
	defer encoder.Close()
	if *queries != "" {
		return compareAccuracy(ctx, encoder)
	}
	path := filepath.Join(*dir, "index.bin")
	if _, err := os.Stat(path); err != nil {
		return build(ctx, encoder, path)
	}
	return errors.Join(measureOpening(ctx, encoder, path), measureSearch(ctx, path))
}

func measureOpening(ctx context.Context, encoder *transformer.Encoder, path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	fmt.Printf("size: %.3f GB\n", float64(info.Size())/1e9)
	for _, what := range []string{"open, with a new encoder", "open again"} {
		start := time.Now()
		linker, err := el.Load(ctx, *dir, encoder, &el.Config{Always: true})
		if err != nil {
			return err
		}
		defer linker.Close()
		fmt.Printf("%s: %v\n", what, time.Since(start))
		for _, mention := range []string{"first mention", "second mention"} {
			start = time.Now()
			if _, err := linker.Link(ctx, mention); err != nil {
				return err
			}
			fmt.Printf("  link the %s: %v\n", mention, time.Since(start))
		}
	}
	return nil
}

// measureSearch alternates our searches with faiss's. Neither side embeds the queries.
func measureSearch(ctx context.Context, path string) error {
	x, err := index.Open(path)
	if err != nil {
		return err
	}
	defer x.Close()
	if err := x.Verify(); err != nil {
		return err
	}
	search := index.Search{Candidates: candidates, Threads: *threads}
	for i := range *batch {
		search.Texts, search.Vectors = append(search.Texts, x.Name(i)+"s"), append(search.Vectors, randomVector(x.Vectors.Dimension))
	}

	peer := exec.CommandContext(ctx, *python, "-c", peerScript,
		fmt.Sprint(x.Names()), fmt.Sprint(x.Vectors.Dimension), fmt.Sprint(*batch), fmt.Sprint(candidates), fmt.Sprint(*threads))
	peer.Stderr = os.Stderr
	ask, errIn := peer.StdinPipe()
	answers, errOut := peer.StdoutPipe()
	if err := errors.Join(errIn, errOut, peer.Start()); err != nil {
		return err
	}
	defer ask.Close()

	seconds, lines := map[string][]float64{}, bufio.NewReader(answers)
	for range rounds {
		var theirs float64
		fmt.Fprintln(ask)
		if _, err := fmt.Fscanln(lines, &theirs); err != nil {
			return fmt.Errorf("faiss: %w", err)
		}
		seconds["faiss"] = append(seconds["faiss"], theirs)
		for kind, weight := range map[string]float64{"dense": 1, "hybrid": 0.5, "lexical": 0} {
			start := time.Now()
			search.DenseWeight = weight
			if _, err := x.Search(ctx, search); err != nil {
				return err
			}
			seconds[kind] = append(seconds[kind], time.Since(start).Seconds())
		}
	}
	for _, kind := range []string{"faiss", "dense", "hybrid", "lexical"} {
		slices.Sort(seconds[kind])
		fmt.Printf("%s: %.0f queries/s\n", kind, float64(*batch)/seconds[kind][rounds/2])
	}
	return nil
}
