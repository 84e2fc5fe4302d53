//go:build linux

package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/medspan/medspan/embed"
	"github.com/medspan/medspan/internal/files/save"
)

const dimension = 300

func compareLoading(ctx context.Context, dir string) error {
	path := filepath.Join(dir, "large.vec")
	if err := save.File(path, generate); err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	var costs []cost
	for _, side := range [][]string{{"medspan", self, "-load", path}, {"gensim", *python, "-c", peerScript, "load", path}} {
		c, err := timed(ctx, side[1], side[2:]...)
		if err != nil {
			return err
		}
		fmt.Printf("loading: %s %.1f s, %.1f CPU seconds, %.0f MB, %.3f times the vectors' size\n",
			side[0], c.seconds, c.cpuSeconds, c.megabytes, c.megabytes/(float64(*words)*dimension*4/1e6))
		costs = append(costs, c)
	}
	fmt.Printf("loading: ratio %.1f, and %.1f in CPU time\n", costs[1].seconds/costs[0].seconds, costs[1].cpuSeconds/costs[0].cpuSeconds)
	return nil
}

// generate writes a .vec with four decimals, as fastText's published ones have.
func generate(w io.Writer) error {
	random, values := rand.New(rand.NewPCG(1, 2)), make([]string, 1<<12)
	for i := range values {
		values[i] = fmt.Sprintf(" %.4f", random.NormFloat64()/10)
	}
	line := fmt.Appendf(nil, "%d %d\n", *words, dimension)
	for i := range *words {
		line = fmt.Appendf(line, "término%d", i)
		for range dimension {
			line = append(line, values[random.IntN(len(values))]...)
		}
		if _, err := w.Write(append(line, '\n')); err != nil {
			return err
		}
		line = line[:0]
	}
	return nil
}

// load is medspan's side.
func load(ctx context.Context, path string) error {
	start := time.Now()
	_, err := embed.Load(ctx, path, nil)
	fmt.Println(time.Since(start).Seconds())
	return err
}
