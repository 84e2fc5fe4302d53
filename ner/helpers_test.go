package ner

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/engine/bridge"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
	"github.com/medspan/medspan/transformer"
)

func loadEncoder(t *testing.T, name string) *transformer.Encoder {
	t.Helper()
	encoder, err := transformer.Load(t.Context(), name, nil)
	fixture.Check(t, err)
	t.Cleanup(func() { fixture.Check(t, encoder.Close()) })
	return encoder
}

func loadTagger(t *testing.T, name string, cfg *Config) *Tagger {
	t.Helper()
	tagger, err := Load(t.Context(), name, cfg)
	fixture.Check(t, err)
	t.Cleanup(func() { fixture.Check(t, tagger.Close()) })
	return tagger
}

// bySentence is the settings of a plain tagger that reads one sentence at a time.
var bySentence = DissertationRecipe().settings(nil)

func splitterOf(t *testing.T, name string, window, overlap int) splitter {
	t.Helper()
	s, err := newSplitter(bridge.Unwrap(loadEncoder(t, name)).Model, bySentence, window, overlap)
	fixture.Check(t, err)
	return s
}

func (s splitter) passagesOf(text string) []passage {
	return s.allPassages(&medspan.Document{Text: text})
}

func parse(texts ...string) (corpus medspan.Corpus) {
	for i, text := range texts {
		corpus = append(corpus, marked.Parse(fmt.Sprint(i), text))
	}
	return corpus
}

// toyCorpus puts a few mentions in many places, so that a tiny model can learn
// them by their letters.
func toyCorpus() medspan.Corpus {
	mentions := []string{"[tos](SINTOMA)", "[fiebre](SINTOMA)", "[dolor torácico](SINTOMA)", "[diabetes](ENFERMEDAD)"}
	texts := []string{"Sin cambios."}
	for i := range 96 {
		filler := strings.Repeat("sin cambios ", i%5) + strings.Repeat("y ", i%3)
		frame := []string{"Refiere %s%s.", "Tiene %s%s y sin cambios.", "%s(%s).", "Sin cambios. Tiene %s%s."}[i/4%4]
		texts = append(texts, fmt.Sprintf(frame, filler, mentions[i%4]))
	}
	return parse(texts...)
}

func quickRecipe(epochs int) *Recipe {
	recipe := DefaultRecipe()
	recipe.Epochs, recipe.BatchSize, recipe.LearningRate = epochs, 8, 1e-2
	recipe.Head, recipe.Passage, recipe.Context = PlainHead, 0, 0
	return recipe
}

// trainOnce trains a tagger on the toy corpus for each kind of tokenizer.
var trainOnce = sync.OnceValues(func() (map[string]*Tagger, error) {
	taggers := map[string]*Tagger{}
	for _, name := range []string{"bert", "roberta", "xlm-roberta"} {
		encoder, err := transformer.Load(context.Background(), fixture.Dir(name), &transformer.Config{Threads: 1})
		if err != nil {
			return nil, err
		}
		defer encoder.Close()
		if taggers[name], err = Train(context.Background(), encoder, toyCorpus(), nil, quickRecipe(20)); err != nil {
			return nil, err
		}
	}
	return taggers, nil
})

func trained(t *testing.T) map[string]*Tagger {
	t.Helper()
	taggers, err := trainOnce()
	fixture.Check(t, err)
	return taggers
}

// expectTagged checks that an annotator puts the marks back into a text.
func expectTagged(t *testing.T, tagger medspan.Annotator, want string) {
	t.Helper()
	doc := parse(want).Unannotated()[0]
	fixture.Check(t, tagger.Annotate(t.Context(), doc))
	if got := marked.Format(doc); got != want {
		t.Errorf("got  %.300q\nwant %.300q", got, want)
	}
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

// mustTrain returns a tagger that is closed when the test ends.
func mustTrain(t *testing.T, name string, corpus medspan.Corpus, recipe *Recipe) *Tagger {
	t.Helper()
	tagger, err := Train(t.Context(), loadEncoder(t, fixture.Dir(name)), corpus, nil, recipe)
	fixture.Check(t, err)
	t.Cleanup(func() { fixture.Check(t, tagger.Close()) })
	return tagger
}

// fingerprint returns a digest of a tagger's weights.
func fingerprint(t *testing.T, tagger *Tagger) string {
	t.Helper()
	f, err := tagger.model.Fingerprint()
	fixture.Check(t, err)
	return f.Weights
}

// expectSameEntities compares two tagged corpora. They must have some entities,
// or two taggers that find nothing would pass.
func expectSameEntities(t *testing.T, want, got medspan.Corpus) {
	t.Helper()
	if len(want.Mentions()) == 0 {
		t.Error("there are no entities to compare")
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
