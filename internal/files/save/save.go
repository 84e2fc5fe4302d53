// Package save writes files and folders all or nothing: after a failure or a
// kill, the path holds either its old content or its new one.
//
// The new content is a private draft beside the path until it is whole. What it
// replaces passes on its mode and group, and anything new gets an [Access].
package save

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// File is [Access.File] with no bound but the umask.
func File(path string, write func(io.Writer) error) error { return Access{}.File(path, write) }

// Bytes is [Access.Bytes] with no bound but the umask.
func Bytes(path string, content []byte) error { return Access{}.Bytes(path, content) }

// Dir is [Access.Dir] with no bound but the umask.
func Dir(path string, fill func(dir string) error) error { return Access{}.Dir(path, fill, nil) }

// File replaces the file at path with what write produces. Readers that have
// the old file open or mapped keep seeing it.
func (a Access) File(path string, write func(io.Writer) error) error {
	removeStaleDrafts(path)
	return a.replaceFile(path, write)
}

// Bytes is [Access.File] for content that is already in memory. It does not look
// for old drafts, since it may be called for each of a folder's many files.
func (a Access) Bytes(path string, content []byte) error {
	return a.replaceFile(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

func (a Access) replaceFile(path string, write func(io.Writer) error) error {
	path, draft, err := a.prepare(path)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer lockDraft(draft)()

	buffered := bufio.NewWriterSize(file, 64<<10)
	if err := errors.Join(write(buffered), buffered.Flush(), file.Sync(), file.Close()); err != nil {
		os.Remove(draft)
		return err
	}
	if err = a.applyAccess(draft, path); err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		return keepDraft(draft, path, err)
	}
	return nil
}

// Dir replaces the folder at path, and all that is in it, with the folder that
// fill is given to write into. check may be nil, or is called just before.
func (a Access) Dir(path string, fill func(dir string) error, check func(path string) error) error {
	removeStaleDrafts(path)
	target, draft, err := a.prepare(path)
	if err != nil {
		return err
	}
	if err := os.Mkdir(draft, 0o700); err != nil {
		return err
	}
	defer lockDraft(draft)()
	if err := fill(draft); err != nil {
		os.RemoveAll(draft)
		return err
	}
	if check != nil {
		err = check(path)
	}
	if err == nil {
		err = a.replaceDir(draft, target)
	}
	if err != nil {
		return keepDraft(draft, target, err)
	}
	return nil
}

func (a Access) replaceDir(draft, path string) error {
	old, err := os.Stat(path)
	exists := err == nil
	if exists && !old.IsDir() {
		return &fs.PathError{Op: "save", Path: path, Err: errors.New("not a folder")}
	}
	if err := errors.Join(a.applyAccessInside(draft, path), a.applyAccess(draft, path)); err != nil {
		return err
	}
	switch {
	case !exists:
		return os.Rename(draft, path)
	case exchange(draft, path) == nil:
		os.RemoveAll(draft) // now the old folder, which the next save would remove
		return nil
	}
	return replaceInTwoSteps(draft, path)
}

// replaceInTwoSteps serves systems that cannot swap two folders. A kill between
// the steps leaves the old folder whole, under its name with ".old-" and more added.
func replaceInTwoSteps(draft, path string) error {
	aside := path + ".old-" + randomName()
	if err := os.Rename(path, aside); err != nil {
		return err
	}
	if err := os.Rename(draft, path); err != nil {
		return errors.Join(err, os.Rename(aside, path))
	}
	os.RemoveAll(aside) // the save has succeeded, whatever is left of this
	return nil
}

// keepDraft preserves a whole draft that could not take its place. It may hold days of work.
func keepDraft(draft, path string, cause error) error {
	kept := path + ".new-" + randomName() // a name that no later save removes
	if os.Rename(draft, kept) != nil {
		return fmt.Errorf("%w; what was to be saved is in %s: move it before the next save", cause, draft)
	}
	return fmt.Errorf("%w; what was to be saved is in %s", cause, kept)
}

const randomLen = 8

func randomName() string { return rand.Text()[:randomLen] }

func draftBeside(path string) string {
	return filepath.Join(filepath.Dir(path), draftPrefix(path)+randomName())
}

// prepare makes the parent folder. It returns the path to replace, and an
// unused name beside it.
func (a Access) prepare(path string) (target, draft string, err error) {
	if target, err = Resolve(path); err != nil {
		return "", "", err
	}
	return target, draftBeside(target), a.MkdirAll(filepath.Dir(target))
}
