package ner

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func TestACheckpointOfVerbatimTextResumes(t *testing.T) {
	kept, err := os.ReadFile("testdata/checkpoint-83cd982")
	fixture.Check(t, err)
	recipe := DissertationRecipe()
	recipe.Epochs, recipe.BatchSize, recipe.Accumulation, recipe.Freeze = 2, 1, 1, 2
	recipe.Checkpoint = filepath.Join(t.TempDir(), "run")
	fixture.Check(t, os.WriteFile(recipe.Checkpoint, kept, 0o600))
	var steps []int
	recipe.Progress = func(p medspan.Progress) { steps = append(steps, int(p.Done)) }

	corpus := parse("PACIENTE CON DIABETES\nMELLITUS Y TOS.\nTiene neumo-\nnía por S. Aureus,  ﬁebre y [tos](S).\nasma\nsed")
	tagger := mustTrain(t, "roberta", corpus, recipe)
	// That release cut the text into five sentences, and stopped two steps before the end.
	if steps[0] != 9 || steps[len(steps)-1] != 10 {
		t.Errorf("the run took the steps %v", steps)
	}
	if tagger.splitter.verbatim {
		t.Error("the trained tagger still reads verbatim")
	}
}
