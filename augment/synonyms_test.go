package augment

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func TestSynonyms(t *testing.T) {
	vectors := listed{
		"tos": "carraspera ronquera disnea ahogo", "náusea": "vómito", "rodilla": "cadera", "de": "para", "refiere": "cuenta",
		"sin": "con", "izquierda": "zurda", "tres": "varias", "3": "4", "B": "C", "ningun": "cierto", "(": "[",
		"positivo": "negativo reactivo", "fiebre": "Fiebre Febrícula febrícula fiebre.El 38", "IgG": "IgM", "TAC": "rm",
	}
	// A case lists what the mention's sentence becomes by default, and then as published.
	for text, want := range map[string][2][]string{
		"Refiere [náusea](S=R11) y [tos](S).": {
			{"Refiere [vómito](S) y [carraspera](S).", "Refiere [náusea](S=R11) y [ronquera](S).", "Refiere [náusea](S=R11) y [disnea](S)."},
			{"Refiere [vómito](S) y [carraspera](S).", "Refiere [náusea](S=R11) y [ronquera](S).", "Refiere [náusea](S=R11) y [disnea](S)."}},
		"[dolor de (pie)](S) y tos":  {},
		"[sin dolor](S)":             {nil, {"[con dolor](S)"}},
		"[mano izquierda](S)":        {nil, {"[mano zurda](S)"}},
		"[tres crisis](S)":           {nil, {"[varias crisis](S)"}},
		"[grado 3](S)":               {nil, {"[grado 4](S)"}},
		"[hepatitis B](S)":           {nil, {"[hepatitis C](S)"}},
		"[ningun dolor](S)":          {nil, {"[cierto dolor](S)"}},
		"[positivo](S)":              {{"[reactivo](S)"}, {"[negativo](S)", "[reactivo](S)"}},
		"[fiebre](S)":                {{"[febrícula](S)"}, {"[Fiebre](S)", "[Febrícula](S)", "[febrícula](S)"}},
		"[Náusea](S), [NÁUSEA](S)":   {{"[Vómito](S), [VÓMITO](S)"}, nil},
		"[na\u0301usea](S)":          {{"[vómito](S)"}, nil},
		"[IgG](S) y [TAC](P)":        {{"[IgM](S) y [RM](P)"}, {"[IgM](S) y [rm](P)"}},
		"[dolor en [rodilla](A)](S)": {{"[dolor en [cadera](A)](S)"}, {"[dolor en [cadera](A)](S)"}},
		"[dolor en [rodi](A)lla](S)": {},
	} {
		t.Run(text, func(t *testing.T) {
			corpustest.Equal(t, synonymCopies(t, text, vectors, nil), want[0])
			corpustest.Equal(t, synonymCopies(t, text, vectors, recipeWith(published)), want[1])
		})
	}
}

func TestEveryWordIsUsedBeforeAnyIsUsedAgain(t *testing.T) {
	vectors := listed{"dolor": "molestia picor", "agudo": "súbito intenso"}
	firsts := map[string]int{}
	for seed := range uint64(100) {
		copies := synonymCopies(t, "[dolor lumbar agudo](S)", vectors, recipeWith(func(r *Recipe) { r.Seed, r.Factor = seed, 9 }))
		firsts[copies[0]]++
		slices.Sort(copies[:2])
		slices.Sort(copies[2:])
		corpustest.Equal(t, copies, []string{"[dolor lumbar súbito](S)", "[molestia lumbar agudo](S)", "[dolor lumbar intenso](S)", "[picor lumbar agudo](S)"})
	}
	if n := firsts["[dolor lumbar súbito](S)"]; n < 35 || n > 65 {
		t.Errorf("the words are not drawn evenly: %v", firsts)
	}
}

func TestASynonymIsAmongTheNearestAndAboveTheThreshold(t *testing.T) {
	for _, c := range []struct {
		threshold       float64
		neighbors, want int
	}{{0.95, 5, 0}, {0.9, 5, 2}, {0, 5, 5}, {0, 1, 1}, {0, 9, 6}} {
		recipe := recipeWith(func(r *Recipe) { r.Threshold, r.Neighbors, r.Factor = c.threshold, c.neighbors, 9 })
		if got := synonymCopies(t, "[tos](S)", listed{"tos": "aa bb cc dd ee ff"}, recipe); len(got) != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestSynonymsReport(t *testing.T) {
	corpus := corpusOf("Está bien. Aún [tos seca](S).", "[tos](S)")
	corpus[0].Meta, corpus[0].Entities[0].Attrs = map[string]string{"ward": "3"}, map[string]string{"note": "tos"}
	var reports []medspan.Progress
	recipe := recipeWith(func(r *Recipe) { r.Progress = func(p medspan.Progress) { reports = append(reports, p) } })
	augmented, report, err := Synonyms(t.Context(), corpus, listed{"tos": "disnea"}, recipe)
	fixture.Check(t, err)
	corpustest.Equal(t, augmented[:2], corpus)
	corpustest.Equal(t, augmented[2], &medspan.Document{
		ID: "note-1#2+1", Text: "Aún disnea seca.", Meta: corpus[0].Meta, Origin: medspan.Origin{ID: "note-1", Offset: 11},
		Entities: []medspan.Entity{{Span: medspan.Span{Start: 5, End: 16}, Label: "S"}},
	})
	corpustest.Equal(t, report, &Report{
		Replacements: []Replacement{{"note-1#2+1", "S", "tos seca", "tos", "disnea", 0.95}, {"note-2#1+1", "S", "tos", "tos", "disnea", 0.95}},
		Before:       Counts{Examples: 3, Unique: 2, Mentions: 2},
		After:        Counts{Examples: 5, Unique: 4, Mentions: 4},
	})
	corpustest.Equal(t, reports[len(reports)-1], medspan.Progress{Task: "finding synonyms", Done: 2, Total: 2, Unit: "words"})
}

func TestCombine(t *testing.T) {
	word2vec := listed{"tos": "disnea fiebre ahogo", "rash": "exantema"}
	fastText := listed{"tos": "toses tosía disnea", "tosecilla": "tos"}
	got, err := Combine(word2vec, fastText).Neighbors(t.Context(), 3, "tos", "rash", "tosecilla", "zzz")
	fixture.Check(t, err)
	n := func(word string, cosine float64) medspan.Neighbor {
		return medspan.Neighbor{Word: word, Cosine: cosine}
	}
	corpustest.Equal(t, got, [][]medspan.Neighbor{
		{n("disnea", 0.95), n("toses", 0.95), n("fiebre", 0.92), n("tosía", 0.92), n("ahogo", 0.89)}, {n("exantema", 0.95)}, {n("tos", 0.95)}, nil,
	})

	// A model's neighbours below the threshold take no place from the other's, and a shared one passes by its best cosine.
	weak := vectorsFunc(func([]string) ([][]medspan.Neighbor, error) {
		return [][]medspan.Neighbor{{n("tosía", 0.5), n("mesa", 0.4)}}, nil
	})
	recipe := recipeWith(func(r *Recipe) { r.Neighbors = 2 })
	corpustest.Equal(t, synonymCopies(t, "[tos](S)", Combine(weak, fastText), recipe), []string{"[tosía](S)", "[toses](S)"})
	corpustest.Equal(t, synonymCopies(t, "[tos](S)", Combine(word2vec, fastText), recipe), []string{"[disnea](S)", "[toses](S)"})
}

func TestNeighborsThatAreNoTextAreSkipped(t *testing.T) {
	broken := vectorsFunc(func([]string) ([][]medspan.Neighbor, error) {
		return [][]medspan.Neighbor{{
			{Word: "n\xc3", Cosine: 1}, {Word: "\u00a0", Cosine: 1}, {Word: "tos|", Cosine: 1},
			{Word: "mesa", Cosine: math.NaN()}, {Word: "disnea", Cosine: 0.9},
		}}, nil
	})
	corpustest.Equal(t, synonymCopies(t, "[tos](S)", broken, recipeWith(published)), []string{"[disnea](S)"})
}

func TestSynonymsErrors(t *testing.T) {
	good, outside := corpusOf("[tos](S)"), corpusOf("[tos](S)")
	outside[0].Entities[0].End = 9
	silent := vectorsFunc(func([]string) ([][]medspan.Neighbor, error) { return nil, nil })
	failing := vectorsFunc(func([]string) ([][]medspan.Neighbor, error) { return nil, errors.New("closed") })
	for _, c := range []struct {
		corpus  medspan.Corpus
		vectors Vectors
		recipe  *Recipe
		want    string
	}{
		{nil, listed{}, nil, "no mentions"},
		{medspan.Corpus{nil}, listed{}, nil, "nil"},
		{outside, listed{}, nil, `document "note-1"`},
		{good, nil, nil, "need word vectors"},
		{good, Combine(), nil, "need word vectors"},
		{good, Combine(listed{}, nil), nil, "need word vectors"},
		{good, silent, nil, "0 answers for 1 words"},
		{good, Combine(silent), nil, "0 answers for 1 words"},
		{good, Combine(failing), nil, "finding synonyms: closed"},
		{good, listed{}, &Recipe{}, "number of neighbours is 0"},
		{good, listed{}, recipeWith(func(r *Recipe) { r.Factor = -1 }), "factor is -1"},
		{good, listed{}, recipeWith(func(r *Recipe) { r.Threshold = 80 }), "must be a cosine"},
		{good, listed{}, recipeWith(func(r *Recipe) { r.Threshold = math.NaN() }), "must be a cosine"},
	} {
		_, _, err := Synonyms(t.Context(), c.corpus, c.vectors, c.recipe)
		wantError(t, err, c.want)
	}
}

func TestCancellingStopsBetweenBatches(t *testing.T) {
	var text strings.Builder
	for i := range 2 * batchSize {
		text.WriteString("[a" + string(rune(0xac00+i)) + "](S)\n\n")
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	asked := 0
	_, _, err := Synonyms(ctx, corpusOf(text.String()), vectorsFunc(func(words []string) ([][]medspan.Neighbor, error) {
		asked += len(words)
		cancel()
		return make([][]medspan.Neighbor, len(words)), nil
	}), nil)
	if !errors.Is(err, context.Canceled) || asked != batchSize {
		t.Errorf("got %v after %d words", err, asked)
	}
}
