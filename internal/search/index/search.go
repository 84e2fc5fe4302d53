package index

import (
	"cmp"
	"context"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/engine/device"
	"github.com/medspan/medspan/internal/search/lexical"
	"github.com/medspan/medspan/internal/search/nearest"
)

// A Search asks for the concepts of some mentions with one label.
type Search struct {
	// Texts are folded, and Vectors is needed unless DenseWeight is 0.
	Texts   []string
	Vectors [][]float32
	Label   string

	// A name scores DenseWeight times its cosine by the encoder, and the rest
	// times its cosine by trigrams.
	DenseWeight float64
	// Unseen leaves out the name that equals a text, which otherwise comes first.
	Unseen bool

	Candidates, Threads int
	// Device multiplies the vectors, if it is a [device.Searcher].
	Device device.Device
}

// A name that equals the text gets a score above all cosines, or below all if it is left out.
const exactScore, excludedScore = 2, -2

// Search returns each text's links, best first. A concept has the score of its best
// name, and is a link only if that is positive.
func (x *Index) Search(ctx context.Context, s Search) ([][]medspan.Link, error) {
	searching, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	hits, err := nearest.Search{
		Queries: len(s.Texts), Items: x.Names(), Score: x.scorer(s, x.cosines(s, fail)),
		K: s.Candidates, Groups: x.conceptsFor(s.Label), Threads: s.Threads,
	}.Run(searching)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), context.Cause(searching))
	}
	links := make([][]medspan.Link, len(hits))
	for i := range hits {
		for _, hit := range hits[i] {
			if hit.Score > 0 {
				concept := x.Term(hit.Group)
				links[i] = append(links[i], medspan.Link{System: concept.System, Code: concept.Code, Name: concept.Name, Score: min(1, float64(hit.Score))})
			}
		}
	}
	return links, nil
}

func (x *Index) scorer(s Search, dense nearest.Scorer) nearest.Scorer {
	exact, queries := make([]int, len(s.Texts)), make([]lexical.Query, len(s.Texts))
	for i, text := range s.Texts {
		exact[i] = x.Find(text)
		if s.DenseWeight < 1 {
			queries[i] = x.lexical.Query(text)
		}
	}
	return func(scores []float32, q, names nearest.Range) {
		dense(scores, q, names)
		for i := q.Start; i < q.End; i++ {
			row := scores[(i-q.Start)*names.Len():][:names.Len()]
			x.lexical.Add(row, queries[i], names, float32(1-s.DenseWeight))
			if at := exact[i] - names.Start; at >= 0 && at < len(row) {
				row[at] = exactScore
				if s.Unseen {
					row[at] = excludedScore
				}
			}
		}
	}
}
