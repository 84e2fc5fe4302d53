package embed

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

// A reference is what testdata/reference.py says of a file.
type reference struct {
	Words     []string
	Vectors   [][]float32
	Neighbors [][]medspan.Neighbor
	Program   map[string][]float32
}

func (want reference) check(t *testing.T, v *Vectors) {
	if !slices.Equal(v.words, want.Words) {
		t.Fatalf("the words are %q, want %q", v.words, want.Words)
	}
	lists, err := v.Neighbors(t.Context(), 3, want.Words...)
	fixture.Check(t, err)
	for i, word := range want.Words {
		got := v.Vector(word)
		if !slices.Equal(got, want.Vectors[i]) && (v.subwords == nil || fixture.RelativeError(got, want.Vectors[i]) > 1e-6) {
			t.Fatalf("%s is %v, and in gensim %v", word, got, want.Vectors[i])
		}
		// Two words may change places only when they tie.
		if !slices.EqualFunc(lists[i], want.Neighbors[i], func(a, b medspan.Neighbor) bool {
			return math.Abs(a.Cosine-b.Cosine) < 2e-6 && math.Abs(cosine(got, v.Vector(a.Word))-cosine(got, v.Vector(b.Word))) < 5e-7
		}) {
			t.Fatalf("%s is near %v, and in gensim %v", word, lists[i], want.Neighbors[i])
		}
	}
	if v.subwords != nil && len(want.Program) == 0 {
		t.Error("the reference has no vectors from the fasttext program")
	}
	for word, printed := range want.Program { // with five digits
		if got := v.Vector(word); isZero(printed) != (got == nil) || got != nil && fixture.RelativeError(got, printed) > 1e-4 {
			t.Errorf("%s is %v, and in fasttext %v", word, got, printed)
		}
	}
}

func TestFixturesMatchGensimAndFastText(t *testing.T) {
	var expected map[string]reference
	fixture.ReadJSON(t, "testdata/expected.json", &expected)
	for _, name := range fixtures {
		t.Run(name, func(t *testing.T) {
			expected[name].check(t, read(t, content(t, name)))
			expected[name].check(t, read(t, zipped(content(t, name))))
		})
	}
}

// compare asks the references about files, which map to their formats, and checks our vectors of each.
func compare(t *testing.T, formats map[string]string, vectors func(path string) *Vectors) {
	type question struct {
		Path, Format string
		Unknown      []string
	}
	var questions []question
	for path, format := range formats {
		if _, err := exec.LookPath("fasttext"); format == "fasttext" && err != nil {
			t.Run(filepath.Base(path), func(t *testing.T) { t.Skip(err) })
			continue
		}
		questions = append(questions, question{path, format, []string{"pulmones", "náusea", "ÑANDÚ", "é", "боль", "😷", "governments"}})
	}
	var answers []reference
	fixture.Python(t, questions, &answers, "testdata/reference.py")
	for i, q := range questions {
		t.Run(filepath.Base(q.Path), func(t *testing.T) { answers[i].check(t, vectors(q.Path)) })
	}
}

func TestSamplesMatchGensimAndFastText(t *testing.T) {
	dir := fixture.Data(t, "formats", "vectors")
	entries, err := os.ReadDir(dir)
	fixture.Check(t, err)
	formats := map[string]string{}
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(dir, entry.Name())
		switch {
		case name == "toy-model.bin" || name == "lee_fasttext_new.bin":
			formats[path] = "fasttext"
		case strings.HasSuffix(name, ".bin"):
			formats[path] = "binary"
		case name == "test_glove.txt":
			formats[path] = "glove"
		default:
			formats[path] = "text"
		}
	}
	compare(t, formats, func(path string) *Vectors {
		v, err := Load(t.Context(), path, nil)
		fixture.Check(t, err)
		return v
	})
}

func TestGensimAndFastTextReadOurFiles(t *testing.T) {
	fixture.Data(t) // allows Python
	plain, grams := train(t, topical(topics), small(Word2VecRecipe())), train(t, topical(topics), small(FastTextRecipe()))
	dir := t.TempDir()
	formats, sources := map[string]string{}, map[string]*Vectors{}
	for name, format := range map[string]string{"plain.vec": "text", "plain.vec.gz": "text", "plain.bin": "binary", "plain.ft": "fasttext", "grams.bin": "fasttext"} {
		path, v := filepath.Join(dir, name), plain
		if name == "grams.bin" {
			v = grams
		}
		formats[path], sources[path] = format, v
		if name == "plain.ft" {
			fixture.Check(t, os.WriteFile(path, []byte(written(t, v, FastText)), 0o666))
		} else {
			fixture.Check(t, v.Save(t.Context(), path))
		}
	}
	compare(t, formats, func(path string) *Vectors { return sources[path] })
}
