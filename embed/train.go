package embed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/medspan/medspan"
)

// Train learns vectors for the words of a text, by negative sampling. A nil
// recipe means [Word2VecRecipe].
//
// A word is a run of letters, marks and digits, or one other visible character,
// as everywhere in medspan. Its case is kept. A context ends with its line.
//
// Several threads update the vectors without locks, as in word2vec, so the race
// detector may object unless the recipe's Threads is 1.
func Train(ctx context.Context, source Source, recipe *Recipe) (*Vectors, error) {
	recipe = cmp.Or(recipe, Word2VecRecipe())
	if err := recipe.Validate(); err != nil {
		return nil, err
	}
	none := matrix{cols: recipe.Dimension}
	blank := &Vectors{index: map[string]int32{}, values: none}
	if recipe.Buckets > 0 {
		blank.subwords = &subwords{recipe.ShortestGram, recipe.LongestGram, none, slices.Repeat([]int32{-1}, recipe.Buckets), none}
	}
	return blank.Continue(ctx, source, recipe)
}

// Continue goes on training on more text, as [Train] does, and returns new
// vectors. They have all the words of v, and then the new words that the recipe
// admits. The dimension and the n-grams are those of v, whatever the recipe
// says. A nil recipe means [Vectors.Recipe].
//
// Only a fastText .bin stores the weights that predict words. For vectors from
// other files they start at zero.
func (v *Vectors) Continue(ctx context.Context, source Source, recipe *Recipe) (*Vectors, error) {
	recipe = cmp.Or(recipe, v.Recipe())
	if err := recipe.Validate(); err != nil {
		return nil, err
	}
	counts, err := countWords(ctx, source, recipe)
	if err != nil {
		return nil, err
	}
	words, err := counts.vocabulary(v.index, recipe)
	if err != nil {
		return nil, err
	}
	m, err := newModel(v, words, recipe)
	if err != nil {
		return nil, err
	}
	defer m.free()
	for epoch := range recipe.Epochs {
		if err := m.runEpoch(ctx, source, epoch); err != nil {
			return nil, err
		}
	}
	return m.mergeInto(v), nil
}

// Recipe returns a recipe for [Vectors.Continue]: [FastTextRecipe] for vectors
// with n-grams, or else [Word2VecRecipe], with the shape of v and, where they
// are known, its model and window.
func (v *Vectors) Recipe() *Recipe {
	r := Word2VecRecipe()
	if s := v.subwords; s != nil {
		r = FastTextRecipe()
		r.Buckets, r.ShortestGram, r.LongestGram = len(s.slots), max(1, s.shortest), s.longest
	}
	r.Dimension, r.CBOW, r.Window = v.Dimension(), v.settings.Model == modelCBOW, cmp.Or(int(v.settings.Window), r.Window)
	return r
}

// runEpoch reads the text on the calling goroutine, and hands its blocks to the threads.
func (m *model) runEpoch(ctx context.Context, source Source, epoch int) error {
	start, threads := time.Now(), cmp.Or(m.recipe.Threads, runtime.GOMAXPROCS(0))
	var (
		blocks  = make(chan string, 4*threads)
		workers sync.WaitGroup
		loss    meanLoss
	)
	for thread := range threads {
		workers.Go(func() {
			w := m.newWorker(uint64(1 + epoch*threads + thread))
			for block := range blocks {
				if ctx.Err() == nil {
					loss.add(w.learn(block))
				}
			}
		})
	}
	finish := sync.OnceFunc(func() {
		close(blocks)
		workers.Wait()
	})
	defer finish() // even if the source panics, the threads must end before the tables are freed

	first := int64(epoch) * m.bytes
	progress := medspan.Progress{Task: "training", Done: first, Total: int64(m.recipe.Epochs) * m.bytes, Unit: "bytes"}
	err := source.blocks(ctx, func(block string) {
		progress.Loss = loss.mean()
		m.recipe.report(progress)
		blocks <- block
		progress.Done += int64(len(block))
	})
	read := progress.Done - first
	finish()
	switch {
	case err != nil || ctx.Err() != nil:
		return cmp.Or(ctx.Err(), err)
	case read != m.bytes:
		return fmt.Errorf("the text had %d bytes and now has %d: training reads it several times, so it cannot be a pipe or change", m.bytes, read)
	case m.diverged():
		return errors.New("training diverged: lower the learning rate")
	}
	progress.Loss = loss.mean()
	progress.Epoch = &medspan.Epoch{Number: epoch + 1, Loss: progress.Loss, Tokens: int(m.tokens), Duration: time.Since(start)}
	m.recipe.report(progress)
	return nil
}

type meanLoss struct {
	lock  sync.Mutex
	sum   float64
	count int
}

func (m *meanLoss) add(sum float64, count int) {
	m.lock.Lock()
	defer m.lock.Unlock()
	m.sum, m.count = m.sum+sum, m.count+count
}

func (m *meanLoss) mean() float64 {
	m.lock.Lock()
	defer m.lock.Unlock()
	return m.sum / float64(max(1, m.count))
}
