package ner

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/engine/bridge"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func partialDataset(t *testing.T, head Head, texts ...string) *dataset {
	t.Helper()
	recipe := quickRecipe(1)
	recipe.Head, recipe.Negatives = head, 3
	filler := slices.Repeat([]string{"Sin cambios y sin cambios."}, 500) // so that a rare word is not common
	d, err := newDataset(stage{source: bridge.Unwrap(loadEncoder(t, fixture.Dir("bert"))).Model, training: parse(append(texts, filler...)...)}, recipe)
	fixture.Check(t, err)
	return d
}

// shownTargets writes the targets of a sentence's words in one chain, with ? for unknown.
func shownTargets(d *dataset, example int, text string, chain int) string {
	var shown strings.Builder
	w := d.splitter.passagesOf(parse(text)[0].Text)[0].windows[0]
	for _, word := range targetedWords(w, d.examples[example].Inputs[0].Targets[chain*len(w.ids):]) {
		shown.WriteByte("?OBI"[*word.target+1])
	}
	return shown.String()
}

func TestWordsThatMayBeInAMentionAreUnknown(t *testing.T) {
	cases := []struct{ text, want string }{
		{"Tiene mucha mala [tos](S) seca nocturna hoy.", "O??B??OO"},
		{"Vino y [dolor torácico](S), grave.", "OOBIOOO"},
		{"Nota TORACICO luego.", "O?OO"},
		{"Pesa 80 [tos](S) sin pausa.", "OOBOOO"},
	}
	var texts []string
	for _, c := range cases {
		texts = append(texts, c.text)
	}
	d := partialDataset(t, CRF, texts...)
	for i, c := range cases {
		if got := shownTargets(d, i, c.text, 0); got != c.want {
			t.Errorf("%s: got %s, want %s", c.text, got, c.want)
		}
	}
}

func TestEachLabelsChainHasItsOwnUnknownWords(t *testing.T) {
	const text = "Tiene [asma](A) grave y [tos](B) seca."
	d := partialDataset(t, CRFPerLabel, text)
	if a, b := shownTargets(d, 0, text, 0), shownTargets(d, 0, text, 1); a != "?B?OOOO" || b != "OOOOB?O" {
		t.Errorf("got %s and %s", a, b)
	}
}

func TestAnEpochDrawsSoManyNegativesForEachMarkedWord(t *testing.T) {
	d := partialDataset(t, CRF, slices.Repeat([]string{"Y [dolor torácico](S)."}, 100)...)
	draw := func(seed uint32) (targets []int32, marked, negatives float64) {
		for _, example := range d.examples {
			targets = append(targets, d.noise.apply(example, seed).Inputs[0].Targets...)
		}
		for _, target := range targets {
			if target > outside {
				marked++
			} else if target == outside {
				negatives++
			}
		}
		return targets, marked, negatives
	}
	first, marked, negatives := draw(1)
	if marked != 200 || math.Abs(negatives/marked-3) > 0.3 {
		t.Errorf("got %v negatives for %v marked words", negatives, marked)
	}
	second, _, _ := draw(2)
	again, _, _ := draw(1)
	if slices.Equal(first, second) || !slices.Equal(first, again) {
		t.Error("the sample does not follow from the seed alone")
	}
}

func toyNotes() medspan.Corpus {
	random, symptoms := rand.New(rand.NewPCG(1, 2)), []string{"tos", "fiebre", "dolor", "asma", "diabetes"}
	var texts []string
	for range 200 {
		texts = append(texts, strings.Repeat("Sin cambios y ", random.IntN(4))+"Refiere "+symptoms[random.IntN(len(symptoms))]+" y sin cambios.")
	}
	return parse(texts...)
}

// forgetful marks every fourth "tos", and nothing else.
func forgetful() medspan.Annotator {
	seen := 0
	return editFunc(func(doc *medspan.Document) {
		at := strings.Index(doc.Text, "tos")
		if at < 0 {
			return
		}
		seen++
		if seen%4 == 0 {
			doc.Add(medspan.Entity{Span: medspan.Span{Start: at, End: at + 3}, Label: "S"})
		}
	})
}

func TestATaggerLearnsWhatItsTeacherMostlyMisses(t *testing.T) {
	encoder, notes := loadEncoder(t, fixture.Dir("bert")), toyNotes()
	for negatives, want := range map[float64]string{10: "Refiere [tos](S) y sin cambios.", 0: "Refiere tos y sin cambios."} {
		recipe := quickRecipe(4)
		recipe.Head, recipe.Negatives = CRF, negatives
		tagger, err := Teach(t.Context(), encoder, forgetful(), notes, nil, recipe)
		fixture.Check(t, err)
		expectTagged(t, tagger, want)
		fixture.Check(t, tagger.Close())
	}
	if diff := cmp.Diff(toyNotes(), notes); diff != "" {
		t.Error("the notes have changed:", diff)
	}
}

func TestTeachingResumesExactly(t *testing.T) {
	encoder, recipe := loadEncoder(t, fixture.Dir("bert")), PartialRecipe()
	teach := func(ctx context.Context) (string, error) {
		tagger, err := Teach(ctx, encoder, forgetful(), toyNotes(), nil, recipe)
		if err != nil {
			return "", err
		}
		defer tagger.Close()
		return fingerprint(t, tagger), nil
	}
	whole, err := teach(t.Context())
	fixture.Check(t, err)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	recipe.Checkpoint, recipe.Progress = filepath.Join(t.TempDir(), "run"), func(p medspan.Progress) {
		if p.Unit == "steps" && p.Done == 5 {
			cancel()
		}
	}
	if _, err := teach(ctx); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v from a cancelled run", err)
	}
	recipe.Negatives++
	_, err = teach(t.Context())
	expectError(t, err, "another recipe")
	recipe.Negatives--
	if resumed, err := teach(t.Context()); err != nil || resumed != whole {
		t.Errorf("the resumed run has other weights, or the error %v", err)
	}
}

func TestTeachRefuses(t *testing.T) {
	encoder, negative := loadEncoder(t, fixture.Dir("bert")), PartialRecipe()
	negative.Negatives = -1
	teach := func(teacher medspan.Annotator, notes medspan.Corpus, recipe *Recipe) error {
		_, err := Teach(t.Context(), encoder, teacher, notes, nil, recipe)
		return err
	}
	expectError(t, teach(nil, toyNotes(), nil), "needs a teacher")
	expectError(t, teach(forgetful(), nil, nil), "no notes")
	expectError(t, teach(forgetful(), toyNotes(), negative), "must be at least 0")
	expectError(t, teach(forgetful(), parse("Tiene [asma](S)."), nil), "nothing was found to learn from")
	expectError(t, teach(forgetful(), medspan.Corpus{{ID: "a", Text: "\xff"}}, nil), "marking the notes")
}
