package embed

import (
	"maps"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"github.com/medspan/medspan/internal/engine/cpu"
)

// A model holds the weights that a text can change, and no others: those of its
// vocabulary and of their n-grams' buckets.
type model struct {
	*vocabulary
	recipe *Recipe
	keep   []probability
	noise  noiseTable

	inputs      *cpu.Table // a row for each word, and then for each of buckets
	outputs     *cpu.Table // a row for each word
	buckets     []int32
	inputRowsOf [][]int32 // for each word, the input rows whose mean is its vector

	seen *atomic.Int64 // the words read in all epochs; allocated separately, since every thread writes it
}

// newModel copies the weights that base has. Other input rows start small and random, and other output rows at zero.
func newModel(base *Vectors, words *vocabulary, recipe *Recipe) (m *model, err error) {
	m = &model{
		vocabulary: words, recipe: recipe, seen: new(atomic.Int64),
		keep: keepProbabilities(words.counts, recipe.Subsampling), noise: newNoise(words.counts, recipe.NoisePower),
	}
	m.assignInputRows(base.subwords)
	if m.inputs, err = processor.NewTable(m.inputRows(), base.Dimension()); err != nil {
		return nil, err
	}
	if m.outputs, err = processor.NewTable(len(m.words), base.Dimension()); err != nil {
		m.inputs.Free()
		return nil, err
	}
	random := rand.New(rand.NewPCG(recipe.Seed, 0))
	randomize := func(row []float32) {
		for i := range row {
			row[i] = (2*random.Float32() - 1) / float32(len(row))
		}
	}
	for i, word := range m.words {
		known, ok := base.index[word]
		if !ok {
			randomize(m.inputs.Row(i))
			continue
		}
		copy(m.inputs.Row(i), base.ownRows().row(int(known)))
		if base.outputs.rows > 0 {
			copy(m.outputs.Row(i), base.outputs.row(int(known)))
		}
	}
	for i, bucket := range m.buckets {
		if row, slot := m.inputs.Row(len(m.words)+i), base.subwords.slots[bucket]; slot >= 0 {
			copy(row, base.subwords.grams.row(int(slot)))
		} else {
			randomize(row)
		}
	}
	return m, nil
}

func (m *model) assignInputRows(s *subwords) {
	rowOf := map[int32]int32{}
	m.inputRowsOf = make([][]int32, len(m.words))
	for i, word := range m.words {
		m.inputRowsOf[i] = []int32{int32(i)}
		if s == nil {
			continue
		}
		for _, bucket := range s.buckets(word) {
			if _, ok := rowOf[bucket]; !ok {
				rowOf[bucket] = int32(m.inputRows())
				m.buckets = append(m.buckets, bucket)
			}
			m.inputRowsOf[i] = append(m.inputRowsOf[i], rowOf[bucket])
		}
	}
}

func (m *model) inputRows() int { return len(m.words) + len(m.buckets) }

// nextRate returns the learning rate for the next words of the text.
func (m *model) nextRate(words int) float32 {
	done := float64(m.seen.Add(int64(words))-int64(words)) / float64(m.tokens) / float64(m.recipe.Epochs)
	return float32(m.recipe.LearningRate * max(0, 1-done))
}

func (m *model) free() {
	m.inputs.Free()
	m.outputs.Free()
}

// diverged reports whether any weight is huge or NaN. The loss is bounded, so it would not show that.
func (m *model) diverged() bool {
	huge := func(x float32) bool { return !(-1e6 < x && x < 1e6) }
	for i := range m.inputRows() {
		if slices.ContainsFunc(m.inputs.Row(i), huge) || i < len(m.words) && slices.ContainsFunc(m.outputs.Row(i), huge) {
			return true
		}
	}
	return false
}

// mergeInto returns a copy of base with the model's weights, and its new words at the end.
func (m *model) mergeInto(base *Vectors) *Vectors {
	v := &Vectors{
		words: slices.Clone(base.words), index: maps.Clone(base.index), counts: base.countsOrRanks(),
		outputs: base.outputs.clone(), settings: m.recipe.settings(), tokens: base.tokens + m.tokens,
	}
	if base.subwords != nil {
		v.subwords = base.subwords.clone()
	} else {
		v.values = base.values.clone()
	}
	for v.outputs.cols = base.Dimension(); v.outputs.rows < v.Len(); {
		v.outputs.add()
	}
	for i, word := range m.words {
		if _, known := v.index[word]; !known {
			v.index[word], v.words, v.counts = int32(v.Len()), append(v.words, word), append(v.counts, 0)
			v.ownRows().add()
			v.outputs.add()
		}
		place := int(v.index[word])
		v.counts[place] += m.counts[i]
		copy(v.ownRows().row(place), m.inputs.Row(i))
		copy(v.outputs.row(place), m.outputs.Row(i))
	}
	if s := v.subwords; s != nil {
		for i, bucket := range m.buckets {
			copy(s.bucketRow(bucket), m.inputs.Row(len(m.words)+i))
		}
		v.values = s.composeAll(v.words)
	}
	v.computeScales()
	return v
}
