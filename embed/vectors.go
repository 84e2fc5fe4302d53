package embed

import (
	"iter"
	"math"
	"slices"

	"github.com/medspan/medspan/internal/engine/cpu"
)

var processor = cpu.New(1)

// Vectors is a vocabulary with a vector for each word. It never changes, so it
// is safe for concurrent use.
type Vectors struct {
	words  []string
	index  map[string]int32
	values matrix
	scales []float32 // 1 over each vector's length, or 0 for a vector of zeros

	subwords *subwords // nil without character n-grams

	// The rest of the training state, which only fastText's format stores.
	counts   []int64 // nil if unknown
	outputs  matrix  // the weights that predict each word; no rows if unknown
	settings fastTextSettings
	tokens   int64
}

// Len returns the number of words in the vocabulary.
func (v *Vectors) Len() int { return len(v.words) }

// Dimension returns the number of values in a vector.
func (v *Vectors) Dimension() int { return v.values.cols }

// Words yields the vocabulary in its order, which is usually by falling frequency.
func (v *Vectors) Words() iter.Seq[string] { return slices.Values(v.words) }

// Vector returns a copy of a word's vector, or nil if it has none. Case and
// accents count. With fastText's character n-grams, a word outside the
// vocabulary has a vector too, unless none of its n-grams has one.
func (v *Vectors) Vector(word string) []float32 {
	if i, ok := v.index[word]; ok {
		return slices.Clone(v.values.row(int(i)))
	}
	if v.subwords == nil {
		return nil
	}
	vector := make([]float32, v.Dimension())
	v.subwords.compose(vector, word, nil)
	if isZero(vector) {
		return nil
	}
	return vector
}

// ownRows returns what training changes for each word, apart from its n-grams.
func (v *Vectors) ownRows() *matrix {
	if v.subwords != nil {
		return &v.subwords.own
	}
	return &v.values
}

// countsOrRanks returns a copy of the counts or, as gensim does without them, numbers that keep the order.
func (v *Vectors) countsOrRanks() []int64 {
	counts := make([]int64, v.Len())
	for i := copy(counts, v.counts); i < len(counts); i++ {
		counts[i] = int64(len(counts) - i)
	}
	return counts
}

// indexWords builds the index. Of a repeated word the first vector stays, as in gensim.
func (v *Vectors) indexWords() {
	v.index = make(map[string]int32, len(v.words))
	for i, word := range v.words {
		if _, repeated := v.index[word]; repeated {
			continue
		}
		place := len(v.index)
		v.index[word] = int32(place)
		if place < i {
			v.words[place] = word
			copy(v.values.row(place), v.values.row(i))
		}
	}
	v.words = v.words[:len(v.index)]
	v.values.truncate(len(v.index))
}

// computeScales stores the inverse lengths that a search needs.
func (v *Vectors) computeScales() {
	v.scales = make([]float32, v.Len())
	for i := range v.scales {
		v.scales[i] = inverseLength(v.values.row(i))
	}
}

func inverseLength(vector []float32) float32 {
	var squares float64
	for _, x := range vector {
		squares += float64(x) * float64(x)
	}
	if inverse := 1 / math.Sqrt(squares); inverse <= math.MaxFloat32 {
		return float32(inverse)
	}
	return 0
}

func isZero(vector []float32) bool {
	return !slices.ContainsFunc(vector, func(x float32) bool { return x != 0 })
}

func notFinite(x float32) bool { return x-x != 0 }
