package augment

import (
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

// The replacements are longer and shorter than the words, and use no letter of the random texts.
var (
	anyWord = vectorsFunc(func(words []string) ([][]medspan.Neighbor, error) {
		neighbors := []medspan.Neighbor{{Word: "жж", Cosine: 0.99}, {Word: "щщщщщщщ", Cosine: 0.9}}
		return slices.Repeat([][]medspan.Neighbor{neighbors}, len(words)), nil
	})
	anyText = encoderFunc(func(text string) []float32 { return []float32{50, float32(crc32.ChecksumIEEE([]byte(text)) % 100)} })
	anyTerm = termsOf("1||ж", "2||щщщ щщщщ", "3||жж", "||щ ж щ")
)

type method func(t *testing.T, corpus medspan.Corpus) (medspan.Corpus, *Report)

// forEachMethod runs a test on both algorithms that copy sentences, with and without the safeguards.
func forEachMethod(t *testing.T, test func(t *testing.T, augment method)) {
	for mode, recipe := range map[string]*Recipe{"default": DefaultRecipe(), "as published": recipeWith(published)} {
		recipe.Terms, recipe.RareBelow = 2, 1000
		t.Run("synonyms, "+mode, func(t *testing.T) {
			test(t, func(t *testing.T, corpus medspan.Corpus) (medspan.Corpus, *Report) {
				augmented, report, err := Synonyms(t.Context(), corpus, anyWord, recipe)
				fixture.Check(t, err)
				return augmented, report
			})
		})
		t.Run("context, "+mode, func(t *testing.T) {
			test(t, func(t *testing.T, corpus medspan.Corpus) (medspan.Corpus, *Report) {
				augmented, report, err := Context(t.Context(), corpus, anyText, anyTerm, recipe)
				fixture.Check(t, err)
				return augmented, report
			})
		})
	}
}

func TestOnlyMentionsChangeAndSpansFollow(t *testing.T) {
	forEachMethod(t, func(t *testing.T, augment method) {
		corpus := corpustest.Random(1, 1000)
		augmented, report := augment(t, corpus)
		checkCopies(t, corpus, augmented, report)
		corpustest.Equal(t, corpus, corpustest.Random(1, 1000))
	})
}

// checkCopies checks each copy against its sentence and the report.
func checkCopies(t *testing.T, corpus, augmented medspan.Corpus, report *Report) {
	t.Helper()
	sentences, records := map[medspan.Origin]*medspan.Document{}, map[string][]Replacement{}
	for _, sentence := range corpus.Sentences() {
		sentences[sentence.Origin] = sentence
	}
	for _, r := range report.Replacements {
		records[r.ID] = append(records[r.ID], r)
	}
	copies := augmented[len(corpus):]
	if len(copies) < 50 || len(copies) != len(records) || len(copies) != report.After.Examples-report.Before.Examples {
		t.Fatalf("%d copies, %d with replacements, and the counts\n%v", len(copies), len(records), report)
	}
	for _, doc := range copies {
		fixture.Check(t, doc.Validate())
		source := sentences[doc.Origin]
		if doc.Text == source.Text || !slices.Equal(outsideMentions(doc), outsideMentions(source)) || len(doc.Entities) != len(source.Entities) {
			t.Fatalf("%+v is no copy of %+v", doc, source)
		}
		for i, e := range doc.Entities {
			was := source.Entities[i]
			if e.ID != was.ID || e.Label != was.Label || !differByOneReplacement(source.TextOf(was), doc.TextOf(e), records[doc.ID]) {
				t.Fatalf("%s: the mention %q became %q, by %+v", doc.ID, source.TextOf(was), doc.TextOf(e), records[doc.ID])
			}
		}
	}
}

// outsideMentions returns the stretches of text between the mentions and their fragments.
func outsideMentions(doc *medspan.Document) []string {
	masked := []byte(doc.Text)
	for _, e := range doc.Entities {
		parts := e.Fragments
		if parts == nil {
			parts = []medspan.Span{e.Span}
		}
		for _, s := range parts {
			clear(masked[s.Start:s.End])
		}
	}
	return strings.FieldsFunc("^"+string(masked)+"$", func(r rune) bool { return r == 0 })
}

// differByOneReplacement reports whether the texts are equal, or differ by one of the replacements.
func differByOneReplacement(before, after string, replacements []Replacement) bool {
	for _, r := range replacements {
		for i := range len(before) {
			if rest, ok := strings.CutPrefix(before[i:], r.Old); ok && before[:i]+r.New+rest == after {
				return true
			}
		}
	}
	return before == after
}

func TestCopiesDoNotDependOnTheOrderOfDocuments(t *testing.T) {
	forEachMethod(t, func(t *testing.T, augment method) {
		corpus := corpustest.Random(2, 300)
		forward, _ := augment(t, corpus)
		slices.Reverse(corpus)
		backward, _ := augment(t, corpus)
		if len(forward) <= len(corpus) {
			t.Fatal("there are no copies")
		}
		byID := func(a, b *medspan.Document) int { return strings.Compare(a.ID, b.ID) }
		corpustest.Equal(t, slices.SortedFunc(slices.Values(backward), byID), slices.SortedFunc(slices.Values(forward), byID))
	})
}

func TestASplitKeepsCopiesWithTheirSource(t *testing.T) {
	forEachMethod(t, func(t *testing.T, augment method) {
		corpus := corpustest.Random(3, 300)
		for i, doc := range corpus {
			doc.Meta = map[string]string{"source": doc.ID}
			if i%2 == 0 {
				doc.ID = ""
			}
		}
		once, _ := augment(t, corpus)
		twice, _ := augment(t, once)
		var file strings.Builder
		fixture.Check(t, medspan.WriteJSONL(&file, twice...))
		saved, err := medspan.ReadJSONL(strings.NewReader(file.String()), nil)
		fixture.Check(t, err)

		train, dev := saved.Split(0.5, 1)
		sides, ids := map[string]int{}, map[string]bool{}
		for side, part := range []medspan.Corpus{train, dev} {
			for _, doc := range part {
				if earlier, ok := sides[doc.Meta["source"]]; ok && earlier != side || ids[doc.ID] {
					t.Fatalf("%q is apart from its source, or has another's ID", doc.ID)
				}
				sides[doc.Meta["source"]], ids[doc.ID] = side, doc.ID != ""
			}
		}
		if len(twice) <= len(once) || len(once) <= len(corpus) {
			t.Errorf("%d documents became %d and then %d", len(corpus), len(once), len(twice))
		}
	})
}
