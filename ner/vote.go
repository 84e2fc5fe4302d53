package ner

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/medspan/medspan"
)

// A Vote keeps the entities on whose exact span and label enough annotators
// agree. It owns nothing: close the annotators yourself.
type Vote struct {
	Voters []medspan.Annotator
	// Quorum is the number that must agree. 0 means at least half.
	Quorum int
}

// Annotate adds the entities that reach the quorum to each document. An entity's
// score is the share of the voters that found it. Its links and its assertion each
// come from the first voter that gave any.
func (v Vote) Annotate(ctx context.Context, docs ...*medspan.Document) error {
	if v.Quorum < 0 || v.Quorum > len(v.Voters) {
		return fmt.Errorf("the quorum is %d, and there are %d voters", v.Quorum, len(v.Voters))
	}
	quorum := cmp.Or(v.Quorum, (len(v.Voters)+1)/2)
	return combine(ctx, v.Voters, docs, func(predictions [][]medspan.Entity) (accepted []medspan.Entity) {
		var candidates []medspan.Entity
		indexOf, voters := map[entityKey]int{}, map[entityKey][]int{}
		for voter, entities := range predictions {
			for _, e := range entities {
				key := keyOf(e)
				if voters[key] == nil {
					indexOf[key], candidates = len(candidates), append(candidates, e)
				}
				fillFrom(&candidates[indexOf[key]], e)
				voters[key] = slices.Compact(append(voters[key], voter)) // a voter counts once, even if it repeats the entity
			}
		}
		for _, e := range candidates {
			if votes := len(voters[keyOf(e)]); votes >= quorum {
				e.Score = float64(votes) / float64(len(predictions))
				accepted = append(accepted, e)
			}
		}
		return accepted
	})
}
