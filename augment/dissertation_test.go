package augment

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/brat"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

var thresholds = []string{"0.75", "0.8", "0.85", "0.9"}

// dissertationTables are its tables 3.20 and 3.21: unique mentions and pairs at each threshold.
var dissertationTables = map[string][4][2]int{
	"word2vec/es": {{5203, 54655}, {3227, 22065}, {1858, 6145}, {1415, 2781}},
	"word2vec/en": {{1707, 12968}, {1001, 4762}, {556, 1005}, {451, 557}},
	"word2vec/fr": {{1381, 9721}, {802, 3809}, {479, 1001}, {388, 466}},
	"word2vec/it": {{1616, 13132}, {1037, 5861}, {554, 1410}, {410, 517}},
	"word2vec/pt": {{1386, 10658}, {918, 5557}, {562, 1974}, {343, 405}},
	"fasttext/es": {{4268, 38360}, {2464, 11209}, {1763, 5491}, {1490, 3776}},
	"fasttext/en": {{1440, 8211}, {842, 2825}, {560, 1032}, {439, 538}},
	"fasttext/fr": {{999, 5404}, {608, 2126}, {465, 1047}, {417, 779}},
	"fasttext/it": {{997, 5045}, {621, 1847}, {480, 1053}, {429, 760}},
	"fasttext/pt": {{913, 4729}, {547, 1658}, {434, 992}, {366, 608}},
}

func dataLines(t *testing.T, path string) []string {
	text, err := os.ReadFile(fixture.Data(t, "symptemist", path))
	fixture.Check(t, err)
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

// authorsNames reads the lines "code: name -> new name", and infers from them the synonyms that the author's vectors gave.
func authorsNames(t *testing.T, path string) (names []string, vectors listed) {
	vectors = listed{}
	for _, line := range dataLines(t, path) {
		code, change, _ := strings.Cut(line, ": ")
		before, after, _ := strings.Cut(change, " -> ")
		names = append(names, code+"||"+after)
		for i, word := range strings.Fields(before) {
			if synonym := strings.Fields(after)[i]; synonym != word && !slices.Contains(strings.Fields(vectors[word]), synonym) {
				vectors[word] += " " + synonym
			}
		}
	}
	return names, vectors
}

// The author's files are one random draw and the tables another, so ours can only come near in number.
func TestNamesAgreeWithTheDissertation(t *testing.T) {
	pairs := map[string]int{"es": 2377, "en": 414, "fr": 398, "it": 403, "pt": 352}
	for run, table := range dissertationTables {
		_, language, _ := strings.Cut(run, "/")
		terms := termsOf(dataLines(t, "el/"+language+"/train.txt")...)
		words, err := WordsOf(language)
		fixture.Check(t, err)
		for i, threshold := range thresholds {
			theirs, vectors := authorsNames(t, fmt.Sprintf("el-augmentation/%s/new_entities_%s_3_%s.txt", run, language, threshold))

			everyWord := &Recipe{Neighbors: 5, Factor: 100, Terms: 1, AsPublished: true}
			possible, _ := newNames(t, terms, vectors, everyWord)
			for _, name := range theirs {
				if _, found := slices.BinarySearch(possible, name); !found {
					t.Errorf("%s at %s: no draw gives %s", run, threshold, name)
				}
			}

			// The author's list is not published. It lacks at least the words that were replaced, such as "es" and "fue".
			function := slices.DeleteFunc(slices.Clone(words.Function), func(word string) bool { return vectors[word] != "" })
			_, report := newNames(t, terms, vectors, &Recipe{Neighbors: 5, Factor: 3, Terms: 1, Seed: 1, AsPublished: true, Words: Words{Function: function}})
			corpustest.Equal(t, report.Before.Examples, pairs[language])
			unique, examples := float64(report.After.Unique)/float64(table[i][0])-1, float64(report.After.Examples)/float64(table[i][1])-1
			t.Logf("%s at %s: %d of their names; %d unique (%+.1f%%), %d pairs (%+.1f%%)",
				run, threshold, len(theirs), report.After.Unique, 100*unique, report.After.Examples, 100*examples)
			if math.Abs(unique) > 0.06 || math.Abs(examples) > 0.15 {
				t.Errorf("%s at %s: got %+v, and the table has %v", run, threshold, report.After, table[i])
			}
		}
	}
}

func TestSympTEMISTIsCopiedFaithfully(t *testing.T) {
	corpus, err := brat.ReadDir(os.DirFS(fixture.Data(t, "symptemist", "ner", "train")), nil)
	fixture.Check(t, err)
	_, vectors := authorsNames(t, "el-augmentation/fasttext/es/new_entities_es_3_0.75.txt")
	for _, augment := range []func() (medspan.Corpus, *Report, error){
		func() (medspan.Corpus, *Report, error) { return Synonyms(t.Context(), corpus, vectors, nil) },
		func() (medspan.Corpus, *Report, error) {
			return Context(t.Context(), corpus, anyText, corpus.Terms(), nil)
		},
	} {
		augmented, report, err := augment()
		fixture.Check(t, err)
		checkCopies(t, corpus, augmented, report)
		corpustest.Equal(t, []int{report.Before.Mentions, report.Before.Unique}, []int{9092, 6177}) // its table 3.1
	}
}
