package assertion

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/ner"
	"github.com/medspan/medspan/transformer"
)

const keptClassifier = "testdata/classifier-version1"

func TestASavedClassifierGivesTheSameResults(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "models", "assertion")
	fixture.Check(t, toyClassifier(t).Save(dir))
	expectClassified(t, mustLoad(t, dir, nil), toySentences...)
	expectClassified(t, mustLoad(t, dir, &LoadConfig{Precision: transformer.Int8}), toySentences...)
}

// The folder is kept as it was saved. Every later release must open it.
func TestClassifierFormatVersion1(t *testing.T) {
	expectClassified(t, mustLoad(t, keptClassifier, nil), toySentences...)
}

func TestOneKindOfModelIsNotTakenForAnother(t *testing.T) {
	_, err := Load(t.Context(), fixture.Dir("tagger-version1"), nil)
	expectFailure(t, err, "not an assertion classifier: it is a tagger")

	encoder := fixture.Copy(t, "bert")
	fixture.EditJSON(t, filepath.Join(encoder, "config.json"), map[string]any{"architectures": []string{"BertModel"}})
	if _, err = Load(t.Context(), encoder, nil); !errors.Is(err, ErrNotAClassifier) {
		t.Errorf("got %v for an encoder", err)
	}
	_, err = ner.Load(t.Context(), keptClassifier, nil)
	expectFailure(t, err, "not a tagger: the checkpoint is an assertion classifier")
}

func TestDamagedSettingsAreRefused(t *testing.T) {
	for want, changes := range map[string]map[string]any{
		"version 2":               {"version": 2, "targets": "later"},
		"neither can be negative": {"context": -1},
		"targets must list":       {"targets": []any{nil}},
		`"denied" is no flag`:     {"targets": []target{{Name: "denied"}}},
		"span_classifier_0":       {"targets": []target{{Name: "side", Values: []string{"a", "b", "c"}}}},
		"copy the whole folder":   nil,
	} {
		dir := t.TempDir()
		fixture.Check(t, os.CopyFS(dir, os.DirFS(keptClassifier)))
		fixture.EditJSON(t, filepath.Join(dir, "medspan.json"), changes)
		if changes == nil {
			fixture.Check(t, os.Remove(filepath.Join(dir, "medspan.json")))
		}
		_, err := Load(t.Context(), dir, nil)
		expectFailure(t, err, want)
	}
}
