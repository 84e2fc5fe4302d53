// Assertion times the rules of package assertion on one core, and medspaCy beside them.
//
//	go run ./bench/assertion -python venv/bin/python DATA/assertion/e3c/en
//
// The corpus must have entities, and be English for medspaCy, which venv has. Each
// side starts from the raw texts and the entities' offsets. Loading is not timed,
// and the fastest round counts.
package main

import (
	"bytes"
	"context"
	_ "embed"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"runtime"
	"time"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/assertion"
	"github.com/medspan/medspan/corpusio"
)

//go:embed peer.py
var peer string

// A timing is a side's fastest round. The count of negated entities shows that it did the work.
type timing struct {
	seconds float64
	negated int
}

func main() {
	log.SetFlags(0)
	python := flag.String("python", "", "an `interpreter` that has medspacy (default: time the rules alone)")
	rounds := flag.Int("rounds", 3, "rounds for medspaCy; the rules get ten times as many")
	flag.Parse()
	if flag.NArg() == 0 || *rounds < 1 {
		log.Fatal("assertion: name a corpus, and at least one round")
	}
	runtime.GOMAXPROCS(1)
	if err := run(context.Background(), flag.Args(), *python, *rounds); err != nil {
		log.Fatal("assertion: ", err)
	}
}

func run(ctx context.Context, paths []string, python string, rounds int) error {
	var files corpusio.Files
	corpus, err := files.Read(nil, paths...)
	if err != nil {
		return err
	}
	megabytes, entities := 0.0, 0
	for _, doc := range corpus {
		megabytes, entities = megabytes+float64(len(doc.Text))/1e6, entities+len(doc.Entities)
	}
	fmt.Printf("%d documents, %.2f MB, %d entities\n", len(corpus), megabytes, entities)

	ours, err := timeRules(ctx, corpus, 10*rounds)
	if err != nil {
		return err
	}
	fmt.Printf("medspan   %7.3f MB/s, %d negated\n", megabytes/ours.seconds, ours.negated)
	if python == "" {
		return nil
	}
	theirs, err := timePeer(ctx, python, corpus, rounds)
	if err != nil {
		return err
	}
	fmt.Printf("medspaCy  %7.3f MB/s, %d negated\nmedspan is %.0f times as fast\n", megabytes/theirs.seconds, theirs.negated, theirs.seconds/ours.seconds)
	return nil
}

func timeRules(ctx context.Context, corpus medspan.Corpus, rounds int) (timing, error) {
	best := timing{seconds: math.Inf(1)}
	rules, err := assertion.NewRules(nil)
	if err != nil {
		return best, err
	}
	for range rounds {
		start := time.Now()
		if err := rules.Annotate(ctx, corpus...); err != nil {
			return best, err
		}
		best.seconds = min(best.seconds, time.Since(start).Seconds())
	}
	for _, doc := range corpus {
		for _, e := range doc.Entities {
			if e.Assertion != nil && e.Assertion.Negated {
				best.negated++
			}
		}
	}
	return best, nil
}

func timePeer(ctx context.Context, python string, corpus medspan.Corpus, rounds int) (best timing, err error) {
	var documents bytes.Buffer
	if err := medspan.WriteJSONL(&documents, corpus...); err != nil {
		return best, err
	}
	command := exec.CommandContext(ctx, python, "-c", peer, fmt.Sprint(rounds))
	command.Stdin, command.Stderr = &documents, os.Stderr
	output, err := command.Output()
	if err != nil {
		return best, fmt.Errorf("medspaCy: %w", err)
	}
	_, err = fmt.Sscan(string(output), &best.seconds, &best.negated)
	return best, err
}
