package augment

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
)

// listed gives each word's neighbours, with the cosines 0.95, 0.92, 0.89 and so on.
type listed map[string]string

func (l listed) Neighbors(_ context.Context, k int, words ...string) ([][]medspan.Neighbor, error) {
	lists := make([][]medspan.Neighbor, len(words))
	for i, word := range words {
		for rank, neighbor := range strings.Fields(l[word]) {
			if rank < k {
				lists[i] = append(lists[i], medspan.Neighbor{Word: neighbor, Cosine: float64(95-3*rank) / 100})
			}
		}
	}
	return lists, nil
}

type vectorsFunc func(words []string) ([][]medspan.Neighbor, error)

func (f vectorsFunc) Neighbors(_ context.Context, _ int, words ...string) ([][]medspan.Neighbor, error) {
	return f(words)
}

// encoderFunc embeds one text at a time.
type encoderFunc func(text string) []float32

func (f encoderFunc) Embed(_ context.Context, texts ...string) (vectors [][]float32, _ error) {
	for _, text := range texts {
		vectors = append(vectors, f(text))
	}
	return vectors, nil
}

func corpusOf(texts ...string) (corpus medspan.Corpus) {
	for i, text := range texts {
		corpus = append(corpus, marked.Parse(fmt.Sprint("note-", i+1), text))
	}
	return corpus
}

func formatted(corpus medspan.Corpus) (texts []string) {
	for _, doc := range corpus {
		texts = append(texts, marked.Format(doc))
	}
	return texts
}

// termsOf takes terms as "code||name".
func termsOf(lines ...string) []medspan.Term { return labelled("", lines...) }

func labelled(label string, lines ...string) (terms []medspan.Term) {
	for _, line := range lines {
		code, name, _ := strings.Cut(line, "||")
		terms = append(terms, medspan.Term{Code: code, Name: name, Label: label})
	}
	return terms
}

func recipeWith(change func(*Recipe)) *Recipe {
	recipe := DefaultRecipe()
	change(recipe)
	return recipe
}

func published(r *Recipe) { r.AsPublished = true }

func synonymCopies(t *testing.T, text string, vectors Vectors, recipe *Recipe) []string {
	t.Helper()
	corpus, _, err := Synonyms(t.Context(), corpusOf(text), vectors, recipe)
	fixture.Check(t, err)
	return formatted(corpus[1:])
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}
