package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/bench/internal/termfile"
	"github.com/medspan/medspan/el"
	"github.com/medspan/medspan/internal/files/save"
	"github.com/medspan/medspan/internal/search/index"
	"github.com/medspan/medspan/internal/text/fold"
	"github.com/medspan/medspan/internal/text/meaning"
	"github.com/medspan/medspan/transformer"
)

var random = rand.New(rand.NewPCG(1, 1))

func randomVector(dimension int) []float32 {
	vector, squares := make([]float32, dimension), 0.0
	for i := range vector {
		vector[i] = random.Float32() - 0.5
		squares += float64(vector[i] * vector[i])
	}
	scale := float32(1 / math.Sqrt(squares))
	for i := range vector {
		vector[i] *= scale
	}
	return vector
}

// build saves a linker whose vectors are random, since embedding the names would take hours.
func build(ctx context.Context, encoder *transformer.Encoder, path string) error {
	source, err := termfile.Read(*words)
	if err != nil {
		return err
	}
	small, err := el.New(ctx, encoder, source[:1], nil)
	if err != nil {
		return err
	}
	defer small.Close()
	if err := small.Save(*dir); err != nil {
		return err
	}
	saved, err := index.Open(path)
	if err != nil {
		return err
	}
	defer saved.Close()

	x, err := index.New(syntheticTerms(source))
	if err != nil {
		return err
	}
	x.SetWords(meaning.Builtin())
	x.Origin, x.Vectors.Dimension = saved.Origin, encoder.Dimension()
	x.Vectors.Values = make([]int8, 0, x.Names()*encoder.Dimension())
	for range x.Names() {
		x.Vectors.Add(randomVector(encoder.Dimension()))
	}
	fmt.Printf("built %d names: run again to measure\n", x.Names())
	return save.File(path, x.Write)
}

// syntheticTerms returns distinct names of three to seven words, three to a code.
func syntheticTerms(source []medspan.Term) (terms []medspan.Term) {
	var words []string
	for _, term := range source {
		words = append(words, strings.Fields(fold.Text(term.Name, fold.Case))...)
	}
	for seen := map[string]bool{}; len(terms) < *names; {
		parts := make([]string, 3+random.IntN(5))
		for i := range parts {
			parts[i] = words[random.IntN(len(words))]
		}
		if name := strings.Join(parts, " "); !seen[name] {
			seen[name], terms = true, append(terms, medspan.Term{System: "SNOMED CT", Code: fmt.Sprint(100_000_000 + len(terms)/3), Name: name})
		}
	}
	return terms
}
