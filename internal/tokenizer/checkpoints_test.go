package tokenizer

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/medspan/medspan/internal/fixture"
	"github.com/medspan/medspan/internal/hub"
)

var checkpoints = []string{
	"google-bert/bert-base-multilingual-cased",
	"google-bert/bert-base-uncased",
	"FacebookAI/roberta-base",
	"FacebookAI/xlm-roberta-base",
	"sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
	"dslim/bert-base-NER",
}

// clinicalTexts returns the SympTEMIST test documents, or skips.
func clinicalTexts(tb testing.TB) []string {
	folder := fixture.Data(tb, "symptemist/ner/test")
	paths, _ := filepath.Glob(filepath.Join(folder, "*.txt"))
	if len(paths) == 0 {
		tb.Fatalf("no documents in %s", folder)
	}
	var texts []string
	for _, path := range paths {
		texts = append(texts, string(must(os.ReadFile(path))))
	}
	return texts
}

// checkpointFolder downloads a checkpoint's tokenizer, and returns a folder with
// nothing but what Files gives.
func checkpointFolder(tb testing.TB, id string) string {
	repo := must(hub.Open(tb.Context(), id, nil))
	dir := tb.TempDir()
	for name, data := range must(Load(repo.FS(tb.Context()))).Files() {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			tb.Fatal(err)
		}
	}
	return dir
}

func TestCheckpointsMatchTheReference(t *testing.T) {
	texts := append(clinicalTexts(t), readJSON[[]string]("testdata/texts.json")...)
	for _, id := range checkpoints {
		t.Run(id, func(t *testing.T) {
			dir := checkpointFolder(t, id)
			var want expected
			fixture.Python(t, texts, &want, "testdata/reference.py", dir)
			want.check(t, must(Load(os.DirFS(dir))), texts)
		})
	}
}

func BenchmarkCheckpoints(b *testing.B) {
	texts := clinicalTexts(b)
	for _, id := range checkpoints {
		folder := os.DirFS(checkpointFolder(b, id))
		b.Run(filepath.Base(id)+"/Load", func(b *testing.B) {
			for b.Loop() {
				must(Load(folder))
			}
		})
		b.Run(filepath.Base(id)+"/Encode", func(b *testing.B) { benchmarkEncode(b, must(Load(folder)), texts...) })
	}
}
