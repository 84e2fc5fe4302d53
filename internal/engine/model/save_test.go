package model

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/medspan/medspan/internal/engine/head"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func TestSavedModelsLoadAgain(t *testing.T) {
	for _, name := range fixture.Checkpoints {
		dir, probes := filepath.Join(t.TempDir(), "model"), fixture.Probes(t, name)
		fixture.Check(t, load(t, fixture.Dir(name), head.Pooler{}).Save(dir, nil))
		reader := load(t, dir, head.Hidden{})
		if probes[0].Logits != nil {
			fixture.Check(t, load(t, fixture.Dir(name), nil).Save(dir, nil))
			compare(t, load(t, dir, nil), probes, logits, 1e-5)
		}
		compare(t, reader, probes, hidden, 1e-5) // undisturbed by a save over its files
	}
}

func TestSaveReplacesOnlyWhatItSaved(t *testing.T) {
	m, saved := load(t, fixture.Dir("bert"), nil), t.TempDir()
	expectError(t, m.Save(fixture.Copy(t, "roberta"), nil), "which medspan did not save")

	fixture.Check(t, m.Save(saved, nil))
	thesis := filepath.Join(saved, "thesis.tex")
	fixture.Check(t, os.WriteFile(thesis, []byte("years of work"), 0o666))
	expectError(t, m.Save(saved, nil), "would remove thesis.tex")
	_, err := os.Stat(thesis)
	fixture.Check(t, err)

	t.Chdir(t.TempDir())
	expectError(t, m.Save(".", nil), "the working folder")
}
