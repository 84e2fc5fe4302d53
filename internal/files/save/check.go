package save

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Writable returns an error unless a file can be made in dir or, if that does
// not exist yet, in the nearest folder that does.
func Writable(dir string) error {
	probe, err := makeProbe(dir)
	if err != nil {
		return err
	}
	return os.Remove(probe)
}

// checkReplaceable returns an error if [Dir] could not replace the folder at path,
// so that a caller can learn it before slow work.
func checkReplaceable(path string) error {
	path, err := Resolve(path)
	if err != nil {
		return err
	}
	if here, _ := Resolve("."); here == path { // its shell would be left in the removed folder
		return fmt.Errorf("cannot replace the working folder %s: name a new folder inside it", path)
	}
	probe, err := makeProbe(filepath.Dir(path))
	if err != nil {
		return err
	}
	// Nothing moves into a mount point, such as a container's volume.
	moved := filepath.Join(path, filepath.Base(probe))
	err = os.Rename(probe, moved)
	switch {
	case err == nil:
		return os.Remove(moved)
	case errors.Is(err, fs.ErrNotExist):
		return os.Remove(probe)
	default:
		return errors.Join(fmt.Errorf("cannot replace %s (%w): name a new folder inside it", path, errors.Unwrap(err)), os.Remove(probe))
	}
}

func makeProbe(dir string) (string, error) {
	probe, err := os.CreateTemp(dir, ".probe")
	if errors.Is(err, fs.ErrNotExist) && filepath.Dir(dir) != dir {
		return makeProbe(filepath.Dir(dir))
	}
	if err != nil {
		return "", fmt.Errorf("cannot write in %s: %w", dir, errors.Unwrap(err))
	}
	return probe.Name(), probe.Close()
}

// CheckDir returns an error if saving a thing, such as a model, to dir would
// fail or would remove other files. A folder with the marker is one that was
// saved before, and may hold the replaceable names.
func CheckDir(dir, thing, marker string, replaceable []string) error {
	if dir == "" {
		return fmt.Errorf("no folder is named to save the %s in", thing)
	}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	ours := slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == marker })
	for _, entry := range entries {
		if name := entry.Name(); name != ".DS_Store" && (!ours || !slices.Contains(replaceable, name)) {
			return fmt.Errorf("saving replaces the whole folder %s, and would remove %s, which medspan did not save as a %s: choose another folder", dir, name, thing)
		}
	}
	return checkReplaceable(dir)
}
