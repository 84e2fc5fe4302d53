package corpusio

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/medspan/medspan/internal/files/save"
	"github.com/medspan/medspan/internal/files/standoff"
)

// walk visits a folder and all in it that is not hidden, as package brat does.
func walk(root string, visit func(path string, entry fs.DirEntry)) error {
	return fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return &fs.PathError{Op: "read", Path: filepath.Join(root, name), Err: errors.Unwrap(err)}
		case name == "." || !standoff.IsHidden(entry.Name()):
			visit(joinUncleaned(root, name), entry)
		case entry.IsDir():
			return fs.SkipDir
		}
		return nil
	})
}

// joinUncleaned is filepath.Join without its cleaning, which misreads ".." after a link.
func joinUncleaned(dir, name string) string {
	if dir != "" && !os.IsPathSeparator(dir[len(dir)-1]) {
		dir += string(filepath.Separator)
	}
	return dir + filepath.FromSlash(name)
}

// holds reports whether a resolved path is a folder's, or lies below it.
func holds(dir, resolved string) bool {
	within, err := filepath.Rel(dir, resolved)
	return err == nil && filepath.IsLocal(within)
}

// isInside reports whether a path leads to a folder or below it.
func isInside(folder fs.FileInfo, path string) bool {
	resolved, err := save.Resolve(path)
	_, inside := pathWithin(folder, resolved)
	return err == nil && inside
}

// pathWithin returns a resolved path from a folder on, with slashes. It knows the
// folder by its identity, since a file system may ignore case or mount it twice.
func pathWithin(folder fs.FileInfo, resolved string) (name string, inside bool) {
	for dir := resolved; ; dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && os.SameFile(info, folder) {
			return strings.TrimPrefix(filepath.ToSlash(resolved[len(dir):]), "/"), true
		}
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
}
