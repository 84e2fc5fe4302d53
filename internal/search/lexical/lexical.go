// Package lexical scores names by the cosine of their character trigrams,
// weighted by TF-IDF. Accents do not count, and no trigram spans two words.
package lexical

import (
	"maps"
	"math"
	"slices"
	"unicode"

	"golang.org/x/text/unicode/norm"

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

// WithoutAccents returns a text without its accents.
func WithoutAccents(text string) []rune {
	const firstAccent, lastAccent = '\u0300', '\u036f' // the marks of other scripts are vowels
	return slices.DeleteFunc([]rune(norm.NFKD.String(text)), func(r rune) bool { return firstAccent <= r && r <= lastAccent })
}

// trigrams calls visit with each distinct trigram of a text's words, and its count.
// Each word is padded with a space on both sides.
func trigrams(text string, visit func(trigram uint64, count int)) {
	const bits, mask = 21, 1<<63 - 1
	var all []uint64
	window, length := uint64(' '), 0
	for _, r := range append(WithoutAccents(text), ' ') {
		space := unicode.IsSpace(r)
		if space {
			r = ' '
		}
		window = (window<<bits | uint64(r)) & mask
		if length > 0 {
			all = append(all, window)
		}
		length++
		if space {
			window, length = ' ', 0
		}
	}
	slices.Sort(all)
	for start, end := 0, 0; start < len(all); start = end {
		for end < len(all) && all[end] == all[start] {
			end++
		}
		visit(all[start], end-start)
	}
}

// idf is scikit-learn's smoothed inverse document frequency.
func idf(namesWithTrigram, names int) float32 {
	return float32(1 + math.Log(float64(1+names)/float64(1+namesWithTrigram)))
}

// New indexes names, which are in lower case.
func New(names []string) Index {
	type tally struct {
		names, postings, next uint32
		weight                float32
	}
	tallies := map[uint64]*tally{}
	for _, name := range names {
		trigrams(name, func(trigram uint64, count int) {
			t := tallies[trigram]
			if t == nil {
				t = new(tally)
				tallies[trigram] = t
			}
			t.names, t.postings = t.names+1, t.postings+uint32(count)
		})
	}

	x := Index{Trigrams: slices.Sorted(maps.Keys(tallies)), Starts: []uint32{0}, Scales: make([]float32, len(names))}
	for i, trigram := range x.Trigrams {
		t := tallies[trigram]
		t.next, t.weight = x.Starts[i], idf(int(t.names), len(names))
		x.Starts, x.Weights = append(x.Starts, t.next+t.postings), append(x.Weights, t.weight)
	}
	x.Postings = make([]uint32, x.Starts[len(x.Trigrams)])
	for i, name := range names {
		var squares float64
		trigrams(name, func(trigram uint64, count int) {
			t := tallies[trigram]
			for range count {
				x.Postings[t.next], t.next = uint32(i), t.next+1
			}
			value := float64(count) * float64(t.weight)
			squares += value * value
		})
		x.Scales[i] = float32(1 / math.Sqrt(max(squares, 1)))
	}
	return x
}

// A Query is a text's vector: for each trigram, what it adds to its names.
type Query []feature

type feature struct {
	names []uint32
	value float32
}

// Query prepares a text in lower case. A trigram that no name has counts as a
// rare one, so a text that only starts like a name scores low.
func (x Index) Query(text string) Query {
	var (
		query   Query
		squares float64
	)
	trigrams(text, func(trigram uint64, count int) {
		value := float32(count) * idf(1, len(x.Scales))
		if i, known := slices.BinarySearch(x.Trigrams, trigram); known {
			value = float32(count) * x.Weights[i]
			query = append(query, feature{x.Postings[x.Starts[i]:x.Starts[i+1]], value * x.Weights[i]})
		}
		squares += float64(value) * float64(value)
	})
	for i := range query {
		query[i].value /= float32(math.Sqrt(squares))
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
