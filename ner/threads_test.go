package ner

import (
	"testing"

	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/transformer"
)

func TestTaggerKeepsTheThreadsOfItsSource(t *testing.T) {
	const threads = 3
	encoder, err := transformer.Load(t.Context(), fixture.Dir("bert"), &transformer.Config{Threads: threads})
	fixture.Check(t, err)
	defer encoder.Close()
	fresh, err := Train(t.Context(), encoder, toyCorpus(), nil, quickRecipe(1))
	fixture.Check(t, err)
	defer fresh.Close()
	continued, err := Continue(t.Context(), fresh, toyCorpus(), nil, quickRecipe(1))
	fixture.Check(t, err)
	defer continued.Close()

	loaded := loadTagger(t, fixture.Dir("bert"), &Config{Threads: threads})
	for name, tagger := range map[string]*Tagger{"trained": fresh, "continued": continued, "loaded": loaded} {
		if got := tagger.model.Threads(); got != threads {
			t.Errorf("a %s tagger has %d threads, want %d", name, got, threads)
		}
	}
}
