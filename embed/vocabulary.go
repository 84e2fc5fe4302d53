package embed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/medspan/medspan"
)

// ErrNoWords is the cause of the error about a text in which no word reaches the recipe's MinCount.
var ErrNoWords = errors.New("the vocabulary is empty")

// maxCounted bounds the memory for counting, at about 1.5 GB.
const maxCounted = 20_000_000

// wordCounts holds the counts of a text.
type wordCounts struct {
	counts        map[string]*int64
	tokens, bytes int64
	hasContext    bool  // some line has two words
	floor         int64 // words this rare have been forgotten
}

func countWords(ctx context.Context, source Source, recipe *Recipe) (*wordCounts, error) {
	c := &wordCounts{counts: map[string]*int64{}}
	return c, source.blocks(ctx, func(block string) {
		c.add(block, maxCounted)
		recipe.report(medspan.Progress{Task: "counting words", Done: c.bytes, Unit: "bytes"})
	})
}

// add counts a block. With more than most different words, it forgets the rarest, as word2vec does.
func (c *wordCounts) add(block string, most int) {
	c.bytes += int64(len(block))
	for words := range wordsByLine(block) {
		c.tokens, c.hasContext = c.tokens+int64(len(words)), c.hasContext || len(words) > 1
		for _, word := range words {
			count := c.counts[word]
			if count == nil {
				count = new(int64)
				c.counts[strings.Clone(word)] = count // a slice would keep the block alive
			}
			*count++
		}
	}
	if len(c.counts) > most {
		c.floor++
		maps.DeleteFunc(c.counts, func(_ string, count *int64) bool { return *count <= c.floor })
	}
}

// A vocabulary holds the words that a run trains, the most frequent first.
type vocabulary struct {
	words         []string
	counts        []int64
	index         map[string]int32
	tokens, bytes int64 // of the whole text
}

// vocabulary picks the known words that occur at all, and the new ones that the recipe admits.
func (c *wordCounts) vocabulary(known map[string]int32, recipe *Recipe) (*vocabulary, error) {
	type counted struct {
		word  string
		count int64
		isNew bool
	}
	var candidates []counted
	for word, count := range c.counts {
		if _, ok := known[word]; ok || *count >= int64(recipe.MinCount) {
			candidates = append(candidates, counted{word, *count, !ok})
		}
	}
	if !c.hasContext {
		return nil, errors.New("no line of the text has two words, so there is no context to learn from")
	}
	if len(candidates) == 0 {
		return nil, fmt.Errorf("%w: none of the text's %d words occurs %d times", ErrNoWords, c.tokens, recipe.MinCount)
	}
	slices.SortFunc(candidates, func(a, b counted) int {
		return cmp.Or(cmp.Compare(b.count, a.count), strings.Compare(a.word, b.word))
	})
	v := &vocabulary{index: map[string]int32{}, tokens: c.tokens, bytes: c.bytes}
	room := cmp.Or(recipe.MaxWords, math.MaxInt)
	for _, candidate := range candidates {
		if candidate.isNew {
			room--
			if room < 0 {
				continue
			}
		}
		v.index[candidate.word] = int32(len(v.words))
		v.words, v.counts = append(v.words, candidate.word), append(v.counts, candidate.count)
	}
	return v, nil
}
