package assertion

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/internal/testkit/marked"
	"github.com/medspan/medspan/transformer"
)

// labelled reads a Spanish text whose marks hold a label, flags and attributes,
// as in [tos](S negated side:left).
func labelled(text string) *medspan.Document {
	doc := marked.Parse(text, text)
	doc.Language = "es"
	for i := range doc.Entities {
		e := &doc.Entities[i]
		fields := strings.Fields(e.Label)
		e.Label, e.Assertion, e.Attrs = fields[0], &medspan.Assertion{}, map[string]string{}
		for _, field := range fields[1:] {
			if name, value, isAttribute := strings.Cut(field, ":"); isAttribute {
				e.Attrs[name] = value
			} else {
				*flagByName(e.Assertion, name) = true
			}
		}
	}
	return doc
}

// formatLabelled is the inverse of labelled.
func formatLabelled(doc *medspan.Document) string {
	doc = doc.Clone()
	for i := range doc.Entities {
		e := &doc.Entities[i]
		for _, name := range learnableFlags {
			if e.Assertion != nil && *flagByName(e.Assertion, name) {
				e.Label += " " + name
			}
		}
		for _, name := range slices.Sorted(maps.Keys(e.Attrs)) {
			e.Label += " " + name + ":" + e.Attrs[name]
		}
	}
	return marked.Format(doc)
}

// unlabelled is labelled without the flags and attributes.
func unlabelled(text string) *medspan.Document {
	doc := labelled(text)
	for i := range doc.Entities {
		doc.Entities[i].Assertion, doc.Entities[i].Attrs = nil, nil
	}
	return doc
}

// toyCorpus has conventions that no rules know, and that a tiny model can learn by their
// letters: zzz negates, and xx and kk are sides. It marks nothing on the label F.
func toyCorpus(from, to int) (corpus medspan.Corpus) {
	frames := []string{
		"%sTiene [%s](S).", "%sTiene zzz [%s](S negated).", "%sTiene [%s](S side:left) xx.",
		"%sTiene [%s](S side:right) kk.", "%sTiene zzz [%s](S negated urgent:) qq.", "%sTiene [%s](S) y [cambios](F).",
	}
	for i := from; i < to; i++ {
		filler := strings.Repeat("ya ", i%5)
		doc := labelled(fmt.Sprintf(frames[i%6], filler, []string{"tos", "fiebre", "dolor"}[i/6%3]))
		doc.ID = fmt.Sprint(i)
		corpus = append(corpus, doc)
	}
	return corpus
}

func quickRecipe(epochs int) *Recipe {
	recipe := DefaultRecipe()
	recipe.Epochs, recipe.BatchSize, recipe.LearningRate = epochs, 8, 1e-2
	recipe.Attributes = []string{"side", "urgent"}
	return recipe
}

func trainTiny(ctx context.Context, training, dev medspan.Corpus, recipe *Recipe) (*Classifier, error) {
	encoder, err := transformer.Load(ctx, fixture.Dir("bert"), &transformer.Config{Threads: 1})
	if err != nil {
		return nil, err
	}
	defer encoder.Close()
	return Train(ctx, encoder, training, dev, recipe)
}

func mustTrain(t *testing.T, training, dev medspan.Corpus, recipe *Recipe) *Classifier {
	t.Helper()
	c, err := trainTiny(t.Context(), training, dev, recipe)
	fixture.Check(t, err)
	t.Cleanup(func() { fixture.Check(t, c.Close()) })
	return c
}

var trainOnce = sync.OnceValues(func() (*Classifier, error) {
	return trainTiny(context.Background(), toyCorpus(0, 90), toyCorpus(90, 108), quickRecipe(25))
})

func toyClassifier(t *testing.T) *Classifier {
	t.Helper()
	c, err := trainOnce()
	fixture.Check(t, err)
	return c
}

func mustLoad(t *testing.T, name string, cfg *LoadConfig) *Classifier {
	t.Helper()
	c, err := Load(t.Context(), name, cfg)
	fixture.Check(t, err)
	t.Cleanup(func() { fixture.Check(t, c.Close()) })
	return c
}

// expectClassified checks that a classifier puts the flags and attributes back into texts.
func expectClassified(t *testing.T, c *Classifier, texts ...string) {
	t.Helper()
	for _, want := range texts {
		doc := unlabelled(want)
		if err := c.Annotate(t.Context(), doc); err != nil || formatLabelled(doc) != want {
			t.Errorf("%v\ngot  %.300q\nwant %.300q", err, formatLabelled(doc), want)
		}
	}
}

var toySentences = []string{
	"Tiene [tos](S).", "Tiene zzz [fiebre](S negated).", "Ya. Tiene [dolor](S side:left) xx.",
	"Tiene [tos](S side:right) kk.", "Tiene zzz [dolor](S negated urgent:) qq.",
}

func expectFailure(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}
