//go:build linux

package main

import (
	"context"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/embed"
	"github.com/medspan/medspan/internal/text/segment"
)

const window, minCount = 10, 5

// A corpus is a file of shuffled lines with spaces between their words, so that every side sees the same words.
type corpus struct {
	path  string
	words float64 // that a run trains on: those in the vocabulary, in all epochs
}

func writeCorpus(dir string) (corpus, error) {
	var lines []string
	counts, all := map[string]int{}, 0
	for _, folder := range flag.Args() {
		err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".txt" {
				return err
			}
			text, err := os.ReadFile(path)
			for line := range strings.Lines(string(text)) {
				var words []string
				for _, span := range segment.Words(line) {
					words = append(words, line[span.Start:span.End])
					counts[line[span.Start:span.End]]++
				}
				all += len(words)
				if len(words) > 0 {
					lines = append(lines, strings.Join(words, " ")+"\n")
				}
			}
			return err
		})
		if err != nil {
			return corpus{}, err
		}
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	c, vocabulary := corpus{path: filepath.Join(dir, "corpus.txt")}, 0
	for _, count := range counts {
		if count >= minCount {
			c.words, vocabulary = c.words+float64(count**epochs), vocabulary+1
		}
	}
	fmt.Printf("corpus: %d words, and a vocabulary of %d\n", all, vocabulary)
	return c, os.WriteFile(c.path, []byte(strings.Join(lines, "")), 0o600)
}

// train returns our vectors, and the seconds of their epochs.
func (c corpus) train(ctx context.Context, recipe *embed.Recipe, seed uint64) (v *embed.Vectors, seconds float64, err error) {
	recipe.Window, recipe.MinCount, recipe.Epochs, recipe.Threads, recipe.Seed = window, minCount, *epochs, *threads, seed
	recipe.Progress = func(p medspan.Progress) {
		if p.Epoch != nil {
			seconds += p.Epoch.Duration.Seconds()
		}
	}
	v, err = embed.Train(ctx, embed.Files(c.path), recipe)
	return v, seconds, err
}

func compareWord2Vec(ctx context.Context, dir string) error {
	c, err := writeCorpus(dir)
	if err != nil {
		return err
	}
	var ours, theirs [2]*embed.Vectors
	for i := range ours {
		path := filepath.Join(dir, "gensim.bin")
		peer, err := timed(ctx, *python, "-c", peerScript, "train", c.path, path, fmt.Sprint(*epochs), fmt.Sprint(*threads), fmt.Sprint(i+1))
		if err != nil {
			return err
		}
		if theirs[i], err = embed.Load(ctx, path, nil); err != nil {
			return err
		}
		var own float64
		if ours[i], own, err = c.train(ctx, embed.Word2VecRecipe(), uint64(i+1)); err != nil {
			return err
		}
		fmt.Printf("word2vec, seed %d: gensim %.0f words/s, medspan %.0f; ratio %.2f\n", i+1, c.words/peer.seconds, c.words/own, peer.seconds/own)
	}
	return printAgreement(ctx, "gensim", theirs[:], ours[:])
}

var fastTextRate = regexp.MustCompile(`100\.0% words/sec/thread: *(\d+)[^%]*$`)

func compareFastText(ctx context.Context, dir string) error {
	c, err := writeCorpus(dir)
	if err != nil {
		return err
	}
	args := strings.Fields(fmt.Sprint("skipgram -dim ", dimension, " -ws ", window, " -minCount ", minCount, " -epoch ", *epochs, " -thread ", *threads))
	stem := filepath.Join(dir, "fasttext")
	output, err := exec.CommandContext(ctx, "fasttext", append(args, "-input", c.path, "-output", stem)...).CombinedOutput()
	match := fastTextRate.FindSubmatch(output)
	if err != nil || match == nil {
		return fmt.Errorf("fasttext gave no rate (%w): %s", err, output)
	}
	perThread, _ := strconv.ParseFloat(string(match[1]), 64) // digits alone
	theirs, err := embed.Load(ctx, stem+".vec", nil)
	if err != nil {
		return err
	}
	ours, seconds, err := c.train(ctx, embed.FastTextRecipe(), 1)
	if err != nil {
		return err
	}
	peer := perThread * float64(*threads)
	fmt.Printf("fastText: the program %.0f words/s, medspan %.0f; ratio %.2f\n", peer, c.words/seconds, c.words/seconds/peer)
	return printAgreement(ctx, "fasttext", []*embed.Vectors{theirs}, []*embed.Vectors{ours})
}

// printAgreement gives, for each pair of runs, the share of the ten nearest neighbours that both list.
func printAgreement(ctx context.Context, peer string, theirs, ours []*embed.Vectors) error {
	const k = 10
	queries := slices.Collect(ours[0].Words())
	frequent := min(1000, len(queries))
	var names []string
	var lists [][][]medspan.Neighbor
	for i, v := range slices.Concat(theirs, ours) {
		list, err := v.Neighbors(ctx, k, queries...)
		if err != nil {
			return err
		}
		name := fmt.Sprint([]string{peer, "medspan"}[i/len(theirs)], " ", i%len(theirs)+1)
		for j, other := range lists {
			fmt.Printf("agreement of %s and %s: %.3f for the %d most frequent words, %.3f for all\n",
				names[j], name, overlap(other[:frequent], list), frequent, overlap(other, list))
		}
		names, lists = append(names, name), append(lists, list)
	}
	return nil
}

func overlap(a, b [][]medspan.Neighbor) float64 {
	var both, all float64
	for i, list := range a {
		for _, n := range list {
			all++
			if slices.ContainsFunc(b[i], func(m medspan.Neighbor) bool { return m.Word == n.Word }) {
				both++
			}
		}
	}
	return both / all
}
