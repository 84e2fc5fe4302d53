package augment

import (
	"context"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/fold"
	"github.com/medspan/medspan/internal/text/meaning"
)

// A thesaurus holds the synonyms of words, best first and ready to put in their place.
type thesaurus map[string][]medspan.Neighbor

// newThesaurus asks the vectors once for each distinct word.
func newThesaurus(ctx context.Context, vectors Vectors, words []string, recipe *Recipe) (thesaurus, error) {
	if vectors == nil {
		return nil, errNoVectors
	}
	words = distinct(words)
	var queries []string
	for _, word := range words {
		queries = append(queries, spellings(word, recipe)...)
	}
	neighbors := map[string][]medspan.Neighbor{}
	err := inBatches(ctx, recipe, "finding synonyms", "words", distinct(queries),
		func(ctx context.Context, batch ...string) ([][]medspan.Neighbor, error) {
			return vectors.Neighbors(ctx, recipe.Neighbors, batch...)
		},
		func(word string, list []medspan.Neighbor) error {
			neighbors[word] = list
			return nil
		})
	if err != nil {
		return nil, err
	}

	synonyms, filter, reader := thesaurus{}, newWordFilter(recipe), meaning.Builtin().Reader("")
	for _, word := range words {
		for _, spelling := range spellings(word, recipe) {
			synonyms[word] = synonymsAmong(neighbors[spelling], word, filter, reader, recipe)
			if len(synonyms[word]) > 0 {
				break
			}
		}
	}
	return synonyms, nil
}

// spellings returns the forms to look a word up in. Many vectors know only lower case.
func spellings(word string, recipe *Recipe) []string {
	if recipe.AsPublished {
		return []string{word}
	}
	// Lower case goes before the folded form, which has no œ or ß.
	return slices.Compact([]string{word, strings.ToLower(word), fold.Text(word, fold.Case)})
}

func synonymsAmong(neighbors []medspan.Neighbor, word string, filter wordFilter, words *meaning.Reader, recipe *Recipe) (synonyms []medspan.Neighbor) {
	for _, n := range neighbors {
		if !(n.Cosine > recipe.Threshold) || !writable(n.Word) {
			continue
		}
		if !recipe.AsPublished {
			if fold.Text(n.Word, fold.Case) == fold.Text(word, fold.Case) || !filter.mayReplace(n.Word) || areOpposites(words, word, n.Word) {
				continue
			}
			n.Word = wordInCaseOf(n.Word, word)
		}
		if n.Word != word && indexOf(synonyms, n.Word) < 0 {
			synonyms = append(synonyms, n)
		}
	}
	return synonyms[:min(len(synonyms), recipe.Neighbors)] // combined vectors give more
}

// areOpposites reports whether the linker knows two words to exclude each other, as "upper" and "lower" do.
func areOpposites(words *meaning.Reader, a, b string) bool {
	return words.Contradicts(words.Read(a), words.Read(b))
}

// writable reports whether a word can be part of a text, and of a code||name line.
func writable(word string) bool {
	return utf8.ValidString(word) && strings.TrimSpace(word) != "" && !strings.Contains(word, "|")
}

func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

// randomFor returns the random source of one sentence or name. It does not depend on
// what else is augmented.
func randomFor(seed uint64, id, text string) *rand.Rand {
	hash := fnv.New64a()
	hash.Write([]byte(id + "\x00" + text))
	return rand.New(rand.NewPCG(seed, hash.Sum64()))
}
