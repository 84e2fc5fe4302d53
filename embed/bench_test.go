package embed

import (
	"os"
	"testing"

	"github.com/medspan/medspan/brat"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func BenchmarkTrain(b *testing.B) {
	corpus, err := brat.ReadDir(os.DirFS(fixture.Data(b, "symptemist", "ner", "train")), nil)
	fixture.Check(b, err)
	for name, recipe := range map[string]*Recipe{"word2vec": Word2VecRecipe(), "fastText": FastTextRecipe()} {
		b.Run(name, func(b *testing.B) {
			recipe.Epochs, recipe.Threads = 2, 1
			for b.Loop() {
				_, err := Train(b.Context(), Documents(corpus), recipe)
				fixture.Check(b, err)
			}
		})
	}
}

func BenchmarkRead(b *testing.B) {
	v := randomVectors(10_000, 300)
	for name, format := range map[string]Format{"text": Text, "binary": Binary} {
		b.Run(name, func(b *testing.B) {
			file := written(b, v, format)
			b.SetBytes(int64(len(file)))
			for b.Loop() {
				read(b, file)
			}
		})
	}
}

func BenchmarkNeighbors(b *testing.B) {
	v := randomVectors(100_000, 300)
	for b.Loop() {
		_, err := v.Neighbors(b.Context(), 5, v.words[:1000]...)
		fixture.Check(b, err)
	}
}
