package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/medspan/medspan/cmd/medspan/internal/cli"
	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/embed"
	"github.com/medspan/medspan/internal/files/console"
	"github.com/medspan/medspan/internal/files/table"
)

const vectorsHelp = `
Examples:
  medspan vectors -train corpus/train -epochs 20 -o words.vec
  medspan vectors -near disnea words.vec

Usage: medspan vectors -train PATH [-fasttext] [flags] -o FILE
       medspan vectors -near WORD [-k N] FILE
       medspan vectors [-train PATH] -o NEW FILE

Vectors trains word2vec or fastText vectors, or lists the nearest words as
word<TAB>cosine lines. Given a FILE of vectors and -o, it converts them or, with
-train, goes on training them.

PATH is a folder of .txt files, a file in a format of -from, or
a plain-text file of any size, which may be compressed with gzip. FILE is in a
format of word2vec, GloVe or fastText. A name given to -o that ends in .bin gets
a binary format, any other gets text, and a further .gz compresses it. Only .bin
keeps fastText's n-grams, which give unknown words a vector. It takes 4 bytes
for each bucket and dimension, or 2.4 GB unless -buckets is lowered.
`

func runVectors(ctx context.Context, c *cli.Command) error {
	var paths, words console.Strings
	in := cli.InputFlags(c)
	c.Flags.Var(&paths, "train", "the `path` of a text to train on; may repeat")
	output := c.Flags.String("o", "", "the `file` to save the vectors in")
	c.Flags.Var(&words, "near", "the `word` to list neighbours of; may repeat, and each line then starts with it")
	k := c.Flags.Int("k", 10, "the `number` of neighbours")
	limit := c.Flags.Int("first-words", 0, "read only the first `N` words of FILE (default: all)")
	fastText := c.Flags.Bool("fasttext", false, "train fastText, with character n-grams, and not word2vec")
	endSection := c.Section(cli.RecipeSection)
	bindVectorsRecipe(c.Flags, embed.Word2VecRecipe())
	endSection()
	args, err := c.Parse()
	if err != nil {
		return err
	}
	switch {
	case len(args) > 1:
		return console.Usagef("unexpected argument %s: name one file of vectors, and give each text its own -train", args[1])
	case len(args)+len(paths) == 0:
		return console.Usagef("name a file of vectors, or a text with -train")
	case *output == "" && len(words) == 0:
		return console.Usagef("-o or -near is required")
	case *limit != 0 && len(args) == 0:
		return console.Usagef("-first-words is for a file of vectors: -max-words caps a new vocabulary")
	case *k < 1:
		return console.Usagef("-k is %d, and must be at least 1", *k)
	}
	if name := trainingFlag(c); name != "" && len(paths) == 0 {
		return console.Usagef("-%s is for training, and needs -train", name)
	}
	plain, corpora := partitionTexts(in, paths)
	if err := in.Files.AddInputs(in.Paths(slices.Concat(plain, corpora, args)...)...); err != nil {
		return err
	}
	outputs := []corpusio.Output{{Path: *output}}
	if len(words) > 0 {
		outputs = append(outputs, corpusio.Output{Path: corpusio.Standard})
	}
	if err := in.Files.Check(outputs...); err != nil {
		return console.Usagef("%w", err)
	}

	var vectors *embed.Vectors
	if len(args) > 0 {
		if vectors, err = cli.ReadVectors(ctx, args[0], &embed.ReadConfig{Limit: *limit, Progress: console.Progress()}); err != nil {
			return err
		}
	}
	if len(paths) > 0 {
		if vectors, err = trainVectors(ctx, c, vectors, in, plain, corpora, *fastText); err != nil {
			return err
		}
	}
	if *output != "" {
		if err := in.Files.WriteFile(*output, func(w io.Writer) error { return vectors.Write(ctx, w, vectors.FormatOf(*output)) }); err != nil {
			return err
		}
		console.Notef("saved %d words of %d dimensions in %s", vectors.Len(), vectors.Dimension(), *output)
	}
	return printNeighbors(ctx, vectors, *k, words)
}

func printNeighbors(ctx context.Context, vectors *embed.Vectors, k int, words []string) error {
	lists, err := vectors.Neighbors(ctx, k, words...)
	var unknown []string
	for i, neighbors := range lists {
		if vectors.Vector(words[i]) == nil {
			unknown = append(unknown, fmt.Sprintf("%q", words[i]))
		}
		for _, n := range neighbors {
			if len(words) > 1 {
				fmt.Print(table.Cell(words[i], '\t'), "\t")
			}
			fmt.Printf("%s\t%.6f\n", table.Cell(n.Word, '\t'), n.Cosine)
		}
	}
	if len(unknown) > 0 {
		return fmt.Errorf("no vector for %s: case and accents count", strings.Join(unknown, ", "))
	}
	return err
}
