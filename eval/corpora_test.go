package eval_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/brat"
	"github.com/medspan/medspan/eval"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func readFile(t *testing.T, path string) []medspan.Mention {
	t.Helper()
	file, err := os.Open(path)
	fixture.Check(t, err)
	defer file.Close()
	read, err := eval.ReadMentions(file, nil)
	fixture.Check(t, err)
	return read
}

func TestMultiCardioNERToyFilesGetTheirRecordedScores(t *testing.T) {
	dir := fixture.Data(t, "multicardioner/scorer-toy-data")
	gold := readFile(t, filepath.Join(dir, "ref/multicardioner_test_task1_toy.tsv"))
	results, err := filepath.Glob(filepath.Join(dir, "pred/results/*.txt"))
	fixture.Check(t, err)
	corpustest.Equal(t, len(results), 7)

	for _, path := range results {
		name := regexp.MustCompile(`(multicardioner_test_.*)\.txt`).FindStringSubmatch(filepath.Base(path))[1]
		t.Run(name, func(t *testing.T) {
			result, err := os.ReadFile(path)
			fixture.Check(t, err)
			var recorded []float64
			for _, match := range regexp.MustCompile(`Micro-average \S+: (\S+)`).FindAllSubmatch(result, -1) {
				score, err := strconv.ParseFloat(string(match[1]), 64)
				fixture.Check(t, err)
				recorded = append(recorded, score)
			}
			r := ner(t, gold, readFile(t, filepath.Join(dir, "pred", name+".tsv")), &eval.Config{Rules: eval.MultiCardioNER})
			corpustest.Equal(t, []float64{r.Precision, r.Recall, r.F1}, recorded)
		})
	}
}

// Released gold repeats a few spans, so not all rules give it full marks.
func TestGoldAgainstItself(t *testing.T) {
	for _, c := range []struct {
		brat, tsv string
		rules     eval.Rules
		want      string
	}{
		{"symptemist/ner/train", "symptemist/ner/train.tsv", eval.DefaultRules, "9092/9092/9092"},
		{"symptemist/ner/train", "symptemist/ner/train.tsv", eval.SympTEMIST, "9091/9092/9091"},
		{"cantemist/norm/test", "cantemist/test.tsv", eval.DefaultRules, "3633/3635/3633"},
		{"cantemist/norm/test", "cantemist/test.tsv", eval.CANTEMIST, "3633/3633/3633"},
	} {
		t.Run(fmt.Sprint(c.brat, "/", c.rules), func(t *testing.T) {
			gold, err := brat.ReadDir(os.DirFS(fixture.Data(t, c.brat)), nil)
			fixture.Check(t, err)
			r := ner(t, gold.Mentions(), readFile(t, fixture.Data(t, c.tsv)), &eval.Config{Rules: c.rules})
			corpustest.Equal(t, tally(r.Score), c.want)
		})
	}
}
