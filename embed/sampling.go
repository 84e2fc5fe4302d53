package embed

import (
	"math"
	"math/rand/v2"
)

// A probability is stored as the highest random uint32 that passes it.
type probability uint32

func probabilityOf(p float64) probability { return probability(min(p, 1) * math.MaxUint32) }

func (p probability) passes(random uint64) bool { return probability(random) <= p }

// keepProbabilities returns each word's probability of surviving subsampling, by the formula
// of the word2vec and fasttext programs.
func keepProbabilities(counts []int64, subsampling float64) []probability {
	var total float64
	for _, count := range counts {
		total += float64(count)
	}
	probabilities := make([]probability, len(counts))
	for i, count := range counts {
		ratio := subsampling * total / float64(count)
		probabilities[i] = probabilityOf(math.Sqrt(ratio) + ratio)
		if subsampling == 0 {
			probabilities[i] = probabilityOf(1)
		}
	}
	return probabilities
}

// A noiseTable draws words by Walker's alias method: a draw picks a column, and then
// the column's own word or its alias. Unlike word2vec's table it fits the cache.
type noiseTable []noiseColumn

type noiseColumn struct {
	own   probability
	alias int32
}

func newNoise(counts []int64, power float64) noiseTable {
	heights, total := make([]float64, len(counts)), 0.0
	for i, count := range counts {
		heights[i] = math.Pow(float64(count), power)
		total += heights[i]
	}
	columns := make(noiseTable, len(counts))
	var short, tall []int32
	for i := range int32(len(counts)) {
		columns[i] = noiseColumn{probabilityOf(1), i}
		heights[i] *= float64(len(counts)) / total
		if heights[i] < 1 {
			short = append(short, i)
		} else {
			tall = append(tall, i)
		}
	}
	for ; len(short) > 0 && len(tall) > 0; short = short[1:] {
		shortColumn, tallColumn := short[0], tall[0]
		columns[shortColumn] = noiseColumn{probabilityOf(heights[shortColumn]), tallColumn}
		heights[tallColumn] -= 1 - heights[shortColumn]
		if heights[tallColumn] < 1 {
			short, tall = append(short, tallColumn), tall[1:]
		}
	}
	return columns
}

func (n noiseTable) draw(random uint64) int32 {
	i := below(random, len(n))
	word := n[i].alias
	if n[i].own.passes(random) {
		word = int32(i)
	}
	return word
}

// below returns a number under n, from the half of random that a probability ignores.
func below(random uint64, n int) int { return int(random >> 32 * uint64(n) >> 32) }

// A negativeSampler returns each drawn word several times, a few words of the text
// apart, while its row is still in this core's cache. Fetching a row that another
// core wrote can take longer than the arithmetic on it.
type negativeSampler struct {
	recent [256]int32
	served uint
}

const negativeUses, negativeGap = 4, 53 // their product is within recent

func (n *negativeSampler) reset(from noiseTable, random *rand.PCG) {
	for i := range n.recent {
		n.recent[i] = from.draw(random.Uint64())
	}
	n.served = 0
}

func (n *negativeSampler) next(from noiseTable, random *rand.PCG) int32 {
	newest, use := n.served/negativeUses, n.served%negativeUses
	n.served++
	if use == 0 {
		n.recent[uint8(newest)] = from.draw(random.Uint64())
	}
	return n.recent[uint8(newest-use*negativeGap)]
}
