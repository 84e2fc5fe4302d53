package embed

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

var fixtures = []string{"fasttext.bin", "fasttext.vec", "word2vec.bin", "glove.txt"}

func content(tb testing.TB, name string) string {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	fixture.Check(tb, err)
	return string(data)
}

func read(tb testing.TB, file string) *Vectors {
	tb.Helper()
	v, err := Read(tb.Context(), strings.NewReader(file), nil)
	fixture.Check(tb, err)
	return v
}

func written(tb testing.TB, v *Vectors, format Format) string {
	tb.Helper()
	var file strings.Builder
	fixture.Check(tb, v.Write(tb.Context(), &file, format))
	return file.String()
}

func zipped(file string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, file)
	_ = w.Close()
	return out.String()
}

func expectSame(tb testing.TB, got, want *Vectors) {
	tb.Helper()
	if !slices.Equal(got.words, want.words) {
		tb.Fatalf("the words are %q, want %q", got.words, want.words)
	}
	for word := range want.Words() {
		if !slices.Equal(got.Vector(word), want.Vector(word)) {
			tb.Fatalf("%s is %v, want %v", word, got.Vector(word), want.Vector(word))
		}
	}
}

func texts(text ...string) Source {
	var corpus medspan.Corpus
	for i, t := range text {
		corpus = append(corpus, &medspan.Document{ID: fmt.Sprint("text", i), Text: t})
	}
	return Documents(corpus)
}

// Words of one topic share no n-gram, so only their contexts can bring them together.
var topics = [][]string{
	{"tos", "disnea", "esputo", "pulmón", "asma"},
	{"riñón", "orina", "vejiga", "uréter", "cólico"},
	{"ojo", "córnea", "visión", "pupila", "glaucoma"},
}

// topical returns lines that each keep to one topic.
func topical(topics [][]string) string {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for range 900 {
		topic := topics[random.IntN(len(topics))]
		for range 6 {
			text.WriteString(topic[random.IntN(len(topic))] + " ")
		}
		text.WriteString("\n")
	}
	return text.String()
}

func small(r *Recipe) *Recipe {
	r.Dimension, r.Window, r.Subsampling, r.Epochs, r.Threads, r.Buckets = 20, 3, 0, 3, 1, min(r.Buckets, 5000)
	return r
}

func train(tb testing.TB, text string, recipe *Recipe) *Vectors {
	tb.Helper()
	v, err := Train(tb.Context(), texts(text), recipe)
	fixture.Check(tb, err)
	return v
}

// expectTopics checks that each word is near the rest of its topic, and far from all others.
func expectTopics(tb testing.TB, v *Vectors, topics [][]string) {
	tb.Helper()
	for _, topic := range topics {
		lists, err := v.Neighbors(tb.Context(), len(topic), topic...)
		fixture.Check(tb, err)
		for i, list := range lists {
			last := len(topic) - 1
			if slices.ContainsFunc(list[:last], func(n medspan.Neighbor) bool { return !slices.Contains(topic, n.Word) }) ||
				list[last-1].Cosine < list[last].Cosine+0.3 {
				tb.Fatalf("%s is near %v", topic[i], list)
			}
		}
	}
}
