package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/medspan/medspan/cmd/medspan/internal/cli"
	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/embed"
	"github.com/medspan/medspan/internal/files/console"
)

func bindVectorsRecipe(flags *flag.FlagSet, r *embed.Recipe) {
	flags.IntVar(&r.Dimension, "dim", r.Dimension, "values in a vector")
	flags.BoolVar(&r.CBOW, "cbow", r.CBOW, "train CBOW, and not skip-gram")
	flags.IntVar(&r.Window, "window", r.Window, "context words on each side; 5 with -fasttext")
	flags.IntVar(&r.Negatives, "negatives", r.Negatives, "random words for each true one")
	flags.Float64Var(&r.Subsampling, "sample", r.Subsampling, "the `share` of the text above which a word is often skipped; 0.0001 with -fasttext")
	flags.IntVar(&r.MinCount, "min-count", r.MinCount, "occurrences that a word needs")
	flags.IntVar(&r.MaxWords, "max-words", r.MaxWords, "the most words to take from the text; 0, as with -fasttext, takes all")
	flags.IntVar(&r.Buckets, "buckets", r.Buckets, "rows that n-grams are hashed into (default 2000000 with -fasttext)")
	flags.IntVar(&r.ShortestGram, "minn", r.ShortestGram, "characters in the shortest n-gram (default 3 with -fasttext)")
	flags.IntVar(&r.LongestGram, "maxn", r.LongestGram, "characters in the longest n-gram (default 6 with -fasttext)")
	flags.IntVar(&r.Epochs, "epochs", r.Epochs, "passes over the text")
	flags.Float64Var(&r.LearningRate, "lr", r.LearningRate, "first learning `rate`; 0.05 with -fasttext")
	flags.Uint64Var(&r.Seed, "seed", r.Seed, "seed of the training, which repeats only with -threads 1")
	flags.IntVar(&r.Threads, "threads", r.Threads, "cores to train on (default: all)")
}

// trainingFlag returns the name of a training flag that was given, or "".
func trainingFlag(c *cli.Command) (name string) {
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	bindVectorsRecipe(flags, new(embed.Recipe))
	c.Flags.Visit(func(f *flag.Flag) {
		if flags.Lookup(f.Name) != nil || f.Name == "fasttext" {
			name = f.Name
		}
	})
	return name
}

// trainVectors starts from nothing, or from loaded vectors.
func trainVectors(ctx context.Context, c *cli.Command, loaded *embed.Vectors, in *cli.Input, plain, corpora []string, fastText bool) (*embed.Vectors, error) {
	recipe, train := embed.Word2VecRecipe(), embed.Train
	if loaded != nil {
		recipe, train = loaded.Recipe(), loaded.Continue
	} else if fastText {
		recipe = embed.FastTextRecipe()
	}
	// Only now are the defaults known, so the flags that were given are set again.
	before, flags := *recipe, flag.NewFlagSet("", flag.ContinueOnError)
	bindVectorsRecipe(flags, recipe)
	c.Flags.Visit(func(f *flag.Flag) { _ = flags.Set(f.Name, f.Value.String()) }) // fails for the other flags
	ngramSettings := func(r *embed.Recipe) [3]int { return [3]int{r.Buckets, r.ShortestGram, r.LongestGram} }
	switch {
	case loaded != nil && (recipe.Dimension != before.Dimension || ngramSettings(recipe) != ngramSettings(&before) || fastText && before.Buckets == 0):
		return nil, console.Usagef("loaded vectors keep their shape: leave out -dim, -fasttext, -buckets, -minn and -maxn")
	case !fastText && ngramSettings(recipe) != ngramSettings(&before):
		return nil, console.Usagef("-buckets, -minn and -maxn need -fasttext")
	}
	source, err := sourceOf(in, plain, corpora)
	if err != nil {
		return nil, err
	}
	recipe.Progress = console.Progress()
	vectors, err := train(ctx, source, recipe)
	if errors.Is(err, embed.ErrNoWords) {
		err = fmt.Errorf("%w (-min-count 1 keeps every word)", err)
	}
	return vectors, err
}

// isStreamed reports whether a path is plain text that may be too large for a
// document, or that the other subcommands would not read since it has no extension.
func isStreamed(in *cli.Input, path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
	switch in.FormatOf(path) {
	case corpusio.Text:
		return true
	case corpusio.Brat:
		return extension == ".txt" && (info.Size() > 16<<20 || strings.EqualFold(filepath.Ext(path), ".gz"))
	case "":
		return extension == ".txt" || extension == ""
	}
	return false
}

// wikiExtractorFiles returns the files of a folder that WikiExtractor wrote, such as AA/wiki_00.
func wikiExtractorFiles(dir string) (paths []string) {
	for _, pattern := range []string{"wiki_*", "*/wiki_*"} {
		names, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are valid
		for _, name := range names {
			if filepath.Ext(name) == "" {
				paths = append(paths, filepath.Join(dir, name))
			}
		}
	}
	return paths
}

// partitionTexts separates the plain files, which are streamed, from the corpora.
func partitionTexts(in *cli.Input, paths []string) (plain, corpora []string) {
	for _, path := range paths {
		if isStreamed(in, path) {
			plain = append(plain, path)
		} else if files := wikiExtractorFiles(path); len(files) > 0 {
			plain = append(plain, files...)
		} else {
			corpora = append(corpora, path)
		}
	}
	return plain, corpora
}

func sourceOf(in *cli.Input, plain, corpora []string) (embed.Source, error) {
	documents := embed.Documents(nil)
	if len(corpora) > 0 {
		corpus, err := in.Read(corpora...)
		if err != nil {
			return nil, err
		}
		documents = embed.Documents(corpus)
	}
	return func(read func(io.Reader) error) error {
		if err := documents(read); err != nil {
			return err
		}
		return in.ReadFiles(plain, func(text io.Reader, _ func(error)) error { return read(text) })
	}, nil
}
