package index

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/medspan/medspan/internal/testkit/fixture"
)

func TestACacheOfALaterVersionIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cache")
	fixture.Check(t, os.WriteFile(path, []byte("medspan vector cache 2 origin\n"), 0o600))
	if _, err := OpenCache(path, "origin", 8); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}
