package save

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/medspan/medspan/internal/files/lock"
)

// A kill leaves a save's draft behind, which may be as large as a model. So a
// save locks its draft, and the next save of that path removes those that are
// not locked. Windows cannot rename what is open, so there drafts are neither locked nor removed.
const locksDrafts = runtime.GOOS != "windows"

func draftPrefix(path string) string { return "." + filepath.Base(path) + ".draft-" }

// lockDraft locks a draft that is still empty, until release is called.
func lockDraft(draft string) (release func()) {
	if locksDrafts {
		if file, err := os.Open(draft); err == nil {
			_ = lock.Try(file) // where nothing can be locked, no draft is removed
			return func() { file.Close() }
		}
	}
	return func() {}
}

// removeStaleDrafts removes the drafts that killed saves of path have left.
func removeStaleDrafts(path string) {
	path, err := Resolve(path)
	if err != nil || !locksDrafts {
		return
	}
	entries, _ := os.ReadDir(filepath.Dir(path)) // the save reports a folder that is unusable
	for _, entry := range entries {
		if random, ok := strings.CutPrefix(entry.Name(), draftPrefix(path)); ok && len(random) == randomLen {
			removeAbandoned(filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
}

func removeAbandoned(draft string) {
	file, err := os.Open(draft)
	if err != nil {
		return
	}
	defer file.Close()
	// An empty draft may be one that is about to be locked.
	names, _ := file.Readdirnames(1)
	n, _ := file.Read(make([]byte, 1))
	if n+len(names) > 0 && lock.Try(file) == nil {
		os.RemoveAll(draft)
	}
}
