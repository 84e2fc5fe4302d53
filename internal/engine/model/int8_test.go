package model

import (
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"github.com/medspan/medspan/internal/engine/cpu"
	"github.com/medspan/medspan/internal/engine/head"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

func loadInt8(t *testing.T, name string, h head.Head) *Model {
	t.Helper()
	checkpoint, err := Open(t.Context(), name, Options{Threads: 2, Device: cpu.Int8{Device: cpu.New(2)}})
	fixture.Check(t, err)
	m, err := checkpoint.Load(t.Context(), h)
	fixture.Check(t, err)
	t.Cleanup(func() { fixture.Check(t, m.Close()) })
	return m
}

func TestInt8StaysNearPyTorchInEveryFamily(t *testing.T) {
	for _, name := range fixture.Checkpoints {
		t.Run(name, func(t *testing.T) {
			m, probes := loadInt8(t, fixture.Dir(name), head.Hidden{}), fixture.Probes(t, name)
			compare(t, m, probes, hidden, 0.03)
			first, last := probes[0], probes[len(probes)-1]
			alone := outputs(t, m, first.IDs)
			if fixture.RelativeError(alone, first.Hidden) < 1e-4 {
				t.Error("nothing was rounded")
			}
			if !slices.Equal(outputs(t, m, last.IDs, first.IDs)[len(last.Hidden):], alone) {
				t.Error("a sequence's result depends on its batch")
			}
		})
	}
}

func TestInt8KeepsAnEncodersFingerprint(t *testing.T) {
	exact, err := load(t, fixture.Dir("bert"), head.Pooler{}).Fingerprint()
	fixture.Check(t, err)
	rounded, err := loadInt8(t, fixture.Dir("bert"), head.Pooler{}).Fingerprint()
	fixture.Check(t, err)
	if rounded != exact {
		t.Errorf("the fingerprint is %v in int8, and %v in float32", rounded, exact)
	}
}

func TestInt8IsNeitherTrainedNorSaved(t *testing.T) {
	m := loadInt8(t, fixture.Dir("bert"), head.Pooler{})
	_, trainErr := m.NewTrainable([]head.Head{head.Pooler{}}, []Example{{IDs: []int32{1}}}, 0, 1)
	for use, err := range map[string]error{"trained": trainErr, "saved": m.Save(filepath.Join(t.TempDir(), "model"), nil)} {
		expectError(t, err, "int8 cannot be "+use)
		if !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("%v does not wrap errors.ErrUnsupported", err)
		}
	}
}
