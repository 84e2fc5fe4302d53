package embed

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

// eachModel runs a test for skip-gram and CBOW, with n-grams and without.
func eachModel(t *testing.T, test func(t *testing.T, recipe *Recipe)) {
	for _, cbow := range []bool{false, true} {
		for name, recipe := range map[string]*Recipe{"word2vec": Word2VecRecipe(), "fastText": FastTextRecipe()} {
			recipe.CBOW = cbow
			t.Run(fmt.Sprint(name, ",CBOW=", cbow), func(t *testing.T) { test(t, small(recipe)) })
		}
	}
}

func TestOneThreadLearnsAndRepeats(t *testing.T) {
	eachModel(t, func(t *testing.T, recipe *Recipe) {
		var epochs []medspan.Epoch
		var last medspan.Progress
		recipe.Progress = func(p medspan.Progress) {
			last = p
			if p.Epoch != nil {
				epochs = append(epochs, *p.Epoch)
			}
		}
		v := train(t, topical(topics), recipe)
		expectTopics(t, v, topics)
		if len(epochs) != 3 || epochs[2].Loss >= epochs[0].Loss || epochs[2].Tokens != 5400 || last.Done != last.Total {
			t.Errorf("the epochs are %+v, and the last report %+v", epochs, last)
		}
		expectSame(t, train(t, strings.ReplaceAll(topical(topics), " \n", "\r\n\r\n"), recipe), v)
		recipe.Seed++
		if slices.Equal(train(t, topical(topics), recipe).Vector("tos"), v.Vector("tos")) {
			t.Error("another seed gives the same vectors")
		}
	})
}

// predict moves the mean and updates the rows once. fastText's own loop is the oracle.
func TestStepsEqualThePlainAlgorithm(t *testing.T) {
	const rate = 0.5
	for _, rows := range [][]int32{{2}, {0, 2, 3}} {
		recipe := small(Word2VecRecipe())
		recipe.Negatives = 2
		words := &vocabulary{words: []string{"a", "b", "c", "d"}, counts: []int64{1, 1, 1, 1}}
		m, err := newModel(&Vectors{values: matrix{cols: 5}}, words, recipe)
		fixture.Check(t, err)
		var in, out [4][5]float32
		for i := range in {
			m.outputs.Row(i)[i] = 2
			in[i], out[i] = [5]float32(m.inputs.Row(i)), [5]float32(m.outputs.Row(i))
		}
		w := m.newWorker(1)
		w.targets = []int32{1, 0, 3, 2, 2, 1}
		w.predict(rows, 0, 2, rate)

		for group := range slices.Chunk(w.targets, 3) {
			var hidden, gradient [5]float32
			for _, r := range rows {
				processor.AddScaled(hidden[:], in[r][:], 1/float32(len(rows)))
			}
			for i, target := range group {
				if i > 0 && target == group[0] {
					continue
				}
				var score float64
				for j, x := range hidden {
					score += float64(x * out[target][j])
				}
				gain := float32(rate * (float64(1-min(i, 1)) - 1/(1+math.Exp(-score))))
				processor.AddScaled(gradient[:], out[target][:], gain)
				processor.AddScaled(out[target][:], hidden[:], gain)
			}
			for _, r := range rows {
				processor.AddScaled(in[r][:], gradient[:], 1)
			}
		}
		for i := range in { // within the steps of the sigmoid's table
			if max(fixture.RelativeError(m.inputs.Row(i), in[i][:]), fixture.RelativeError(m.outputs.Row(i), out[i][:])) > 5e-3 {
				t.Errorf("rows %v: word %d has %v and %v, want %v and %v", rows, i, m.inputs.Row(i), m.outputs.Row(i), in[i], out[i])
			}
		}
		m.free()
	}
}

func TestContinue(t *testing.T) {
	grown := [][]string{append(slices.Clone(topics[0]), "hemoptisis"), topics[1]}
	eachModel(t, func(t *testing.T, recipe *Recipe) {
		first := train(t, topical(topics), recipe)
		for _, format := range []Format{Text, FastText} {
			loaded := read(t, written(t, first, format))
			before := written(t, loaded, FastText)
			recipe.Dimension = 7
			v, err := loaded.Continue(t.Context(), texts(topical(grown), "a rare word"), recipe)
			fixture.Check(t, err)
			expectTopics(t, v, append(grown, topics[2]))
			expectSame(t, read(t, written(t, v, FastText)), v)
			switch {
			case written(t, loaded, FastText) != before:
				t.Error("the loaded vectors changed")
			case !slices.Equal(v.words, append(slices.Clone(first.words), "hemoptisis")) || v.Dimension() != 20:
				t.Errorf("got %q, in %d dimensions", v.words, v.Dimension())
			case isZero(v.outputs.row(int(v.index["ojo"]))) != (format == Text):
				t.Errorf("format %d: the output weights were lost, or made up", format)
			case v.subwords == nil && !slices.Equal(v.Vector("ojo"), first.Vector("ojo")):
				t.Error("a word outside the text moved")
			case slices.Equal(v.Vector("tos"), first.Vector("tos")) || cosine(v.Vector("tos"), first.Vector("tos")) < 0.8:
				t.Errorf("a word of the text has the cosine %v with its old self", cosine(v.Vector("tos"), first.Vector("tos")))
			}
		}
	})
}

func TestVocabulary(t *testing.T) {
	const text = "<doc id=\"1\" url=\"u\" title=\"Tos\">\nTos, tos y tos.\r\nY tos, y fiebre.\n</doc>\n"
	for want, limits := range map[string][2]int{"tos , . y Tos Y fiebre": {0, 0}, "tos , . y": {2, 0}, "tos ,": {1, 2}} {
		recipe := small(Word2VecRecipe())
		recipe.MinCount, recipe.MaxWords = limits[0], limits[1]
		if got := strings.Join(train(t, text, recipe).words, " "); got != want {
			t.Errorf("MinCount and MaxWords %v: got %s", limits, got)
		}
	}
	c := &wordCounts{counts: map[string]*int64{}}
	c.add("a b a c d", 3)
	if len(c.counts) != 1 || *c.counts["a"] != 2 {
		t.Errorf("full counts kept %v", c.counts)
	}
}

func TestBlocksKeepTheTextAndItsWords(t *testing.T) {
	for _, unit := range []string{"una línea más\n", "palabra ", "痛"} {
		text := strings.Repeat(unit, 20_000)
		var joined strings.Builder
		fixture.Check(t, texts(zipped(text)).blocks(t.Context(), func(block string) {
			joined.WriteString(block)
			if len(block) > blockSize || len(block)%len(unit) != 0 {
				t.Fatalf("%q: a block has %d bytes", unit, len(block))
			}
		}))
		if joined.String() != text {
			t.Errorf("%q: the text changed", unit)
		}
	}
}

func TestTrainingErrors(t *testing.T) {
	once, good := strings.NewReader(topical(topics)), texts(topical(topics))
	for want, c := range map[string]struct {
		source Source
		change func(*Recipe)
	}{
		"none of the text's 3 words occurs 5 times": {source: texts("a b c")},
		"no context":                       {source: texts(strings.Repeat("tos\n", 9))},
		"text1:3: text is not valid UTF-8": {source: texts("a b", "a\nb\nni\xf1o")},
		"text0:2: text is not valid UTF-8": {source: texts("a\nb\x00")},
		"unexpected EOF":                   {source: texts(zipped(topical(topics))[:500])},
		"absent.txt":                       {source: Files("absent.txt")},
		"cannot be a pipe":                 {source: func(read func(io.Reader) error) error { return read(once) }},
		"Dimension is 0":                   {good, func(r *Recipe) { r.Dimension = 0 }},
		"Subsampling is NaN":               {good, func(r *Recipe) { r.Subsampling = math.NaN() }},
		"LongestGram is 2":                 {good, func(r *Recipe) { r.LongestGram = 2 }},
		"LearningRate is 0":                {good, func(r *Recipe) { r.LearningRate = 0 }},
		"diverged":                         {good, func(r *Recipe) { r.LearningRate = 10 }},
	} {
		recipe := small(FastTextRecipe())
		if c.change != nil {
			c.change(recipe)
		}
		if _, err := Train(t.Context(), c.source, recipe); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTrainingStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	recipe := small(Word2VecRecipe())
	recipe.Epochs, recipe.Progress = 1e9, func(p medspan.Progress) {
		if p.Task == "training" {
			cancel()
		}
	}
	if _, err := Train(ctx, texts(topical(topics)), recipe); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
