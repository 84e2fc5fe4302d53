package augment

import (
	"context"
	"fmt"
	"math/bits"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/search/nearest"
	"github.com/medspan/medspan/internal/text/fold"
)

// A termTable lists a gazetteer's distinct names, so that labels share their vectors.
type termTable struct {
	names   []string
	byLabel map[string]map[int]medspan.Term // by the index of its name
}

func newTermTable(gazetteer []medspan.Term, labels []string, filter wordFilter) (*termTable, error) {
	table, indexes := &termTable{byLabel: map[string]map[int]medspan.Term{}}, map[string]int{}
	for i, term := range gazetteer {
		if err := checkName(term); err != nil {
			return nil, fmt.Errorf("term %d: %w", i, err)
		}
		term.Name = collapseSpace(term.Name)
		for _, label := range labels {
			if (term.Label == "" || term.Label == label) && !filter.protects(term.Name) {
				table.add(term, label, indexes)
			}
		}
	}
	if len(table.names) == 0 {
		return nil, fmt.Errorf("the gazetteer has no term for the corpus's labels %v", labels)
	}
	return table, nil
}

// add keeps, of the terms with one name, the first with the highest priority.
func (t *termTable) add(term medspan.Term, label string, indexes map[string]int) {
	key := fold.Text(term.Name, fold.Case)
	if _, listed := indexes[key]; !listed {
		indexes[key], t.names = len(t.names), append(t.names, term.Name)
	}
	if t.byLabel[label] == nil {
		t.byLabel[label] = map[int]medspan.Term{}
	}
	if other, ok := t.byLabel[label][indexes[key]]; !ok || term.Priority > other.Priority {
		t.byLabel[label][indexes[key]] = term
	}
}

// A candidate is a term that is near a sentence.
type candidate struct {
	medspan.Term
	cosine float64
}

// nearestTo returns, by label, at least the wanted number of terms nearest to each sentence.
func (t *termTable) nearestTo(ctx context.Context, sentences []string, wanted []int, encoder Encoder, recipe *Recipe) ([]map[string][]candidate, error) {
	embedder := embedder{encoder: encoder, recipe: recipe}
	terms, err := embedder.embed(ctx, "terms", t.names)
	if err != nil {
		return nil, err
	}
	queries, err := embedder.embed(ctx, "sentences", sentences)
	if err != nil {
		return nil, err
	}
	// A search has one K for all its queries. Group the sentences by the number of terms
	// that they need, so that one with many mentions does not slow down the rest.
	found, byK, dimension := make([]map[string][]candidate, len(sentences)), map[int][]int{}, embedder.dimension
	for i, n := range wanted {
		k := 1 << bits.Len(uint(min(n, len(t.names))))
		byK[k] = append(byK[k], i)
	}
	for k, group := range byK {
		var rows []float32
		for _, i := range group {
			rows = append(rows, queries[i*dimension:][:dimension]...)
		}
		near, err := t.search(ctx, nearest.Search{Queries: len(group), Items: len(t.names), K: k, Score: nearest.Dots(rows, terms, dimension)})
		if err != nil {
			return nil, err
		}
		for j, i := range group {
			found[i] = near[j]
		}
	}
	return found, nil
}

// search runs a search once for each label.
func (t *termTable) search(ctx context.Context, search nearest.Search) ([]map[string][]candidate, error) {
	found := make([]map[string][]candidate, search.Queries)
	for i := range found {
		found[i] = map[string][]candidate{}
	}
	for label, own := range t.byLabel {
		search.Groups = func(item int) []uint32 { // another label's term is in no group, and so is no hit
			if _, ok := own[item]; !ok {
				return nil
			}
			return []uint32{uint32(item)}
		}
		hits, err := search.Run(ctx)
		if err != nil {
			return nil, err
		}
		for i := range hits {
			for _, hit := range hits[i] {
				found[i][label] = append(found[i][label], candidate{own[hit.Item], float64(hit.Score)})
			}
		}
	}
	return found, nil
}
