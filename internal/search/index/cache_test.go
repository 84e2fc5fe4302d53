package index

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/medspan/medspan/internal/search/nearest"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

// The tests of package el cover the rest of the cache and the index.
func TestACacheNeverGivesAnotherNamesVector(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cache")
	open := func() *Cache {
		c, err := OpenCache(path, "origin", 1)
		fixture.Check(t, err)
		t.Cleanup(func() { c.Close() })
		return c
	}
	vector := nearest.Quantized{Dimension: 1, Values: []int8{7}, Scales: []float32{1}}
	first, second := open(), open()
	fixture.Check(t, first.Store("tos", vector))
	reader, loaded := open(), nearest.Quantized{Dimension: 1}
	fixture.Check(t, errors.Join(reader.Load("tos", &loaded), second.Store("fiebre", vector))) // in the same place
	if err := reader.Load("tos", &loaded); err == nil || len(loaded.Values) != 1 {
		t.Errorf("got %v, and the values %v", err, loaded.Values)
	}
}
