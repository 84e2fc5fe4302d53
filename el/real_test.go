package el

import (
	"io"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/medspan/medspan/internal/testkit/fixture"
)

func readReal[T, Config any](t *testing.T, read func(io.Reader, *Config) ([]T, error), path ...string) []T {
	t.Helper()
	file, err := os.Open(fixture.Data(t, path...))
	fixture.Check(t, err)
	defer file.Close()
	all, err := read(file, nil)
	fixture.Check(t, err)
	return all
}

func TestSympTEMISTsPairsAndLexicalAccuracy(t *testing.T) {
	set := func(pairs []Pair) map[Pair]bool {
		all := map[Pair]bool{}
		for _, p := range pairs {
			all[Pair{p.Code, min(p.A, p.B), max(p.A, p.B)}] = true
		}
		return all
	}
	for lang, floor := range map[string]float64{"es": 0.4403, "en": 0.5713, "fr": 0.5354, "it": 0.5350, "pt": 0.5102} {
		terms := readReal(t, ReadTerms, "symptemist", "el", lang, "train.txt")
		if got, want := set(Pairs(terms, 0, 0)), set(readReal(t, ReadPairs, "symptemist", "el", lang, "train_pairs.txt")); !maps.Equal(got, want) {
			t.Errorf("%s: %d pairs, which are not the file's %d", lang, len(got), len(want))
		}
		linker, right := linkerOf(t, nil, terms, nil), 0.0
		queries := readReal(t, ReadTerms, "symptemist", "el", lang, "test.txt")
		for _, query := range queries {
			if links := guessesOf(t, linker, query.Name)[0]; len(links) > 0 && links[0].Code == query.Code {
				right++
			}
		}
		if accuracy := right / float64(len(queries)); accuracy < floor-0.005 {
			t.Errorf("%s: the accuracy is %.4f, want %.4f", lang, accuracy, floor)
		}
	}
}

func TestPublishedTerminologies(t *testing.T) {
	for path, want := range map[string][2]int{
		"ncbi-disease/medic_06Jul2012.txt": {11915, 76237},
		"formats/obo/symp.obo":             {895, 1142},
		"cantemist/valid-codes.tsv":        {4205, 7550},
	} {
		terms, codes := readReal(t, ReadTerms, path), map[string]bool{}
		for _, term := range terms {
			codes[term.Code] = true
		}
		if got := [2]int{len(codes), len(terms)}; got != want {
			t.Errorf("%s has %v codes and names, want %v", path, got, want)
		}
	}
}

func TestATrainedEncoderLoadsInTransformers(t *testing.T) {
	fixture.Data(t)
	recipe, dir := DefaultRecipe(), t.TempDir()
	recipe.Epochs = 2
	encoder := loadEncoder(t, "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", nil)
	trained, _, err := Train(t.Context(), encoder, Data{Terms: termsOf(t, synonyms, nil)}, recipe)
	fixture.Check(t, err)
	defer trained.Close()
	fixture.Check(t, trained.Save(dir))

	var want [][]float32
	fixture.Python(t, map[string]any{"Model": dir, "Texts": probes}, &want, "testdata/embed.py")
	off := func(vectors [][]float32) float64 {
		return fixture.RelativeError(slices.Concat(vectors...), slices.Concat(want...))
	}
	if after, before := off(vectorsOf(t, trained)), off(vectorsOf(t, encoder)); after > 1e-5 || before < 1e-3 {
		t.Errorf("transformers is off the trained encoder by %g, and off the first by %g", after, before)
	}
}
