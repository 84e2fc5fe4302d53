package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/medspan/medspan/bench/internal/termfile"
	"github.com/medspan/medspan/internal/search/nearest"
	"github.com/medspan/medspan/internal/text/fold"
	"github.com/medspan/medspan/transformer"
)

// compareAccuracy links by vectors alone, where quantising them matters most.
func compareAccuracy(ctx context.Context, encoder *transformer.Encoder) error {
	var (
		codes   [2][]string
		vectors [2][][]float32
	)
	for side, path := range []string{*words, *queries} {
		terms, err := termfile.Read(path)
		if err != nil {
			return err
		}
		var texts []string
		for _, term := range terms {
			texts, codes[side] = append(texts, fold.Text(term.Name, fold.Case)), append(codes[side], term.Code)
		}
		if vectors[side], err = encoder.Embed(ctx, texts...); err != nil {
			return err
		}
	}
	quantized := nearest.Quantized{Dimension: encoder.Dimension()}
	for _, vector := range vectors[0] {
		quantized.Add(vector)
	}
	for kind, scorer := range map[string]nearest.Scorer{
		"float32": nearest.Dots(slices.Concat(vectors[1]...), slices.Concat(vectors[0]...), encoder.Dimension()),
		"int8":    quantized.Cosines(vectors[1], 1),
	} {
		hits, err := nearest.Search{Queries: len(codes[1]), Items: len(codes[0]), Score: scorer, K: 1}.Run(ctx)
		if err != nil {
			return err
		}
		right := 0
		for i, found := range hits {
			if codes[0][found[0].Item] == codes[1][i] {
				right++
			}
		}
		fmt.Printf("%s: accuracy %.4f\n", kind, float64(right)/float64(len(hits)))
	}
	return nil
}
