// Package lexical scores names by the cosine of their character trigrams,
// weighted by TF-IDF. Case and accents do not count, ñ is close to n, and no
// trigram spans two words.
package lexical

import (
	"maps"
	"math"
	"slices"

	"github.com/medspan/medspan/internal/search/nearest"
)

// An Index lists the names that have each trigram. It is made of flat arrays,
// which are saved and read back as they are.
type Index struct {
	// Trigrams are sorted, each with its three characters in 21 bits apiece.
	Trigrams []uint64
	// Postings[Starts[i]:Starts[i+1]] are the names of trigram i in order, each
	// as often as it has the trigram.
	Starts, Postings []uint32
	// Weights has each trigram's inverse document frequency, and Scales one over
	// the length of each name's vector.
	Weights, Scales []float32
}

// idf is scikit-learn's smoothed inverse document frequency.
func idf(namesWithTrigram, names int) float32 {
	return float32(1 + math.Log(float64(1+names)/float64(1+namesWithTrigram)))
}

// New indexes names.
func New(names []string) Index {
	type tally struct {
		names, postings, next uint32
		weight                float32
	}
	tallies := map[uint64]*tally{}
	for _, name := range names {
		for _, e := range entriesOf(name) {
			t := tallies[e.trigram]
			if t == nil {
				t = new(tally)
				tallies[e.trigram] = t
			}
			t.names, t.postings = t.names+1, t.postings+uint32(e.count)
		}
	}

	x := Index{Trigrams: slices.Sorted(maps.Keys(tallies)), Starts: []uint32{0}, Scales: make([]float32, len(names))}
	for i, trigram := range x.Trigrams {
		t := tallies[trigram]
		t.next, t.weight = x.Starts[i], idf(int(t.names), len(names))
		x.Starts, x.Weights = append(x.Starts, t.next+t.postings), append(x.Weights, t.weight)
	}
	x.Postings = make([]uint32, x.Starts[len(x.Trigrams)])
	for i, name := range names {
		entries := entriesOf(name)
		for j, e := range entries {
			t := tallies[e.trigram]
			for range e.count {
				x.Postings[t.next], t.next = uint32(i), t.next+1
			}
			entries[j].weight = t.weight
		}
		x.Scales[i] = float32(1 / max(length(entries), 1))
	}
	return x
}

// A Query is a text's vector: for each trigram, what it adds to its names.
type Query []feature

type feature struct {
	names []uint32
	value float32
}

// Query prepares a text. A trigram that no name has counts as a rare one, so a
// text that only starts like a name scores low.
func (x Index) Query(text string) (query Query) {
	entries := entriesOf(text)
	for j, e := range entries {
		entries[j].weight = idf(1, len(x.Scales))
		if i, known := slices.BinarySearch(x.Trigrams, e.trigram); known {
			entries[j].weight = x.Weights[i]
		}
	}
	scale := float32(1 / length(entries))
	for _, e := range entries {
		value := float32(e.count) * e.weight * scale
		spellings(e.trigram, func(trigram uint64, share float32) {
			if i, known := slices.BinarySearch(x.Trigrams, trigram); known {
				query = append(query, feature{x.Postings[x.Starts[i]:x.Starts[i+1]], share * value * x.Weights[i]})
			}
		})
	}
	return query
}

// Add adds weight times the query's cosine with some names to their scores.
func (x Index) Add(scores []float32, query Query, names nearest.Range, weight float32) {
	scales := x.Scales[names.Start:names.End]
	for _, f := range query {
		first, _ := slices.BinarySearch(f.names, uint32(names.Start))
		value := weight * f.value
		for _, name := range f.names[first:] {
			i := int(name) - names.Start
			if i >= len(scales) {
				break
			}
			scores[i] += value * scales[i]
		}
	}
}
