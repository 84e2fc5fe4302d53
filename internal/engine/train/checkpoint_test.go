package train

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

// epochsIn counts the epochs that a checkpoint has ended: none, if it cannot be read.
func epochsIn(path string) int {
	var h header
	content, _ := os.ReadFile(path)
	_ = json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(content, []byte(signature)))).Decode(&h)
	return len(h.Position.History.Epochs)
}

func read(t *testing.T, path string) []byte {
	content, err := os.ReadFile(path)
	fixture.Check(t, err)
	return content
}

func write(t *testing.T, content []byte) (path string) {
	path = filepath.Join(t.TempDir(), "checkpoint")
	fixture.Check(t, os.WriteFile(path, content, 0o666))
	return path
}

func TestAResumedRunEndsWithTheSameWeights(t *testing.T) {
	for _, scores := range [][]float64{{0.1, 0.9, 0.5}, {0.1, 0.2, 0.3}, nil} {
		tr := newTrial(scores...)
		tr.Dropout = 0.1
		want, history, err := tr.run(t.Context(), t)
		fixture.Check(t, err)

		// A kill leaves the file as it is at that moment.
		var files [][]byte
		watched := tr
		watched.Checkpoint, watched.CheckpointEvery = filepath.Join(t.TempDir(), "checkpoint"), time.Nanosecond
		watched.Progress = func(medspan.Progress) { files = append(files, read(t, watched.Checkpoint)) }
		if !same(watched.weights(t), want) || len(files) != 12 {
			t.Fatalf("a run with %d checkpoints gives other weights", len(files))
		}
		for i, file := range files {
			reports := 0
			tr.Checkpoint, tr.Progress = write(t, file), func(medspan.Progress) { reports++ }
			got, again, err := tr.run(t.Context(), t)
			if diff := cmp.Diff(history, again, cmpopts.IgnoreTypes(time.Second)); err != nil || diff != "" || !same(got, want) || reports != 11-i {
				t.Errorf("scores %v, from checkpoint %d: %d reports, the same weights: %v, %v\n%s", scores, i, reports, same(got, want), err, diff)
			}
		}
	}
}

func TestCancellingWritesACheckpoint(t *testing.T) {
	tr := newTrial(0.9, 0.1, 1)
	want := tr.weights(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var steps []int64
	tr.Checkpoint, tr.Progress = write(t, nil), func(p medspan.Progress) {
		steps = append(steps, p.Done)
		if p.Done == 5 {
			cancel()
		}
	}
	if _, _, err := tr.run(ctx, t); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	steps = nil
	if !same(tr.weights(t), want) || steps[0] != 6 {
		t.Errorf("the run goes on with steps %v, or to other weights", steps)
	}
}

func TestACheckpointOfAnotherRunIsRefusedAndKept(t *testing.T) {
	first := newTrial()
	first.Checkpoint = filepath.Join(t.TempDir(), "checkpoint")
	first.weights(t)
	good := read(t, first.Checkpoint)
	flipped := bytes.Clone(good)
	flipped[len(flipped)/2] ^= 1

	for want, change := range map[string]func(*trial){
		"other settings (Seed was 1, and is 2)": func(tr *trial) { tr.Seed = 2 },
		"other data":                            func(tr *trial) { tr.identity = "more data" },
		"another model":                         func(tr *trial) { tr.checkpoint = "camembert" },
		"it is not a checkpoint":                func(tr *trial) { tr.Checkpoint = write(t, []byte("years of work")) },
		"cut short":                             func(tr *trial) { tr.Checkpoint = write(t, good[:len(good)-1]) },
		"it is cut short":                       func(tr *trial) { tr.Checkpoint = write(t, good[:40]) },
		"damaged":                               func(tr *trial) { tr.Checkpoint = write(t, flipped) },
		"the format has version 2": func(tr *trial) {
			tr.Checkpoint = write(t, bytes.Replace(good, []byte(`"Version":1`), []byte(`"Version":2`), 1))
		},
	} {
		tr := first
		change(&tr)
		before := read(t, tr.Checkpoint)
		expectError(t, tr, want)
		if !bytes.Equal(before, read(t, tr.Checkpoint)) {
			t.Errorf("%s: the file has changed", want)
		}
	}
	first.Checkpoint = filepath.Join(first.Checkpoint, "below a file")
	expectError(t, first, "below a file")
}

// The file is kept as it was written, at step 5. Every later release must go on from it.
func TestCheckpointVersion1(t *testing.T) {
	tr := newTrial(0.1, 0.2, 0.3)
	tr.Freeze = 2
	want := tr.weights(t)["classifier.weight"]
	var steps []int64
	tr.Checkpoint, tr.Progress = write(t, read(t, "testdata/checkpoint-version1")), func(p medspan.Progress) { steps = append(steps, p.Done) }
	if e := fixture.RelativeError(tr.weights(t)["classifier.weight"], want); e > 1e-5 || steps[0] != 6 {
		t.Errorf("after the steps %v the weights are off by %g", steps, e)
	}
}
