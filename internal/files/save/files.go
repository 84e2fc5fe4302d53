package save

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Files writes contents by their paths in a folder. A new folder appears whole or
// not at all. In an existing one each file does, and other files are left alone.
func (a Access) Files(dir string, files map[string]string, mayReplace func(path string) bool) error {
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return a.Dir(dir, func(draft string) error { return create(draft, files) }, nil)
	}
	changed, err := Changed(dir, files, mayReplace)
	if err != nil {
		return err
	}
	for _, name := range changed {
		if err := a.replaceFile(filepath.Join(dir, name), textWriter(files[name])); err != nil {
			return err
		}
	}
	return nil
}

func create(dir string, files map[string]string) error {
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		file, err := os.Create(path)
		if err != nil {
			return err
		}
		if err := errors.Join(textWriter(content)(file), file.Close()); err != nil {
			return err
		}
	}
	return nil
}

// textWriter returns a function that writes a text without copying it, since it may be long.
func textWriter(text string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}

// Changed returns the files that dir lacks, or has with other content. One that
// would lose its content is an error that wraps [fs.ErrExist], unless mayReplace allows it.
func Changed(dir string, files map[string]string, mayReplace func(path string) bool) (names []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, name)
		old, err := os.ReadFile(path)
		switch {
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return nil, err
		case err == nil && string(old) == files[name]:
			continue
		case len(old) > 0 && !mayReplace(path):
			return nil, fmt.Errorf("%s: %w with other content", path, fs.ErrExist)
		}
		names = append(names, name)
	}
	return names, nil
}
