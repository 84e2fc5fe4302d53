package hub

import (
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// A cache is one model's folder in the Hugging Face cache:
//
//	refs/main              the commit in use
//	blobs/HASH             the content of a file
//	snapshots/COMMIT/NAME  a link to a blob
//	.no_exist/COMMIT/NAME  an empty mark for a file that the commit lacks
type cache struct {
	dir     string
	symlink func(target, link string) error
}

func cacheFromEnv(id string) (cache, error) {
	root := "~/.cache/huggingface/hub" // on every system
	if dir := os.Getenv("HF_HUB_CACHE"); dir != "" {
		root = dir
	} else if dir := os.Getenv("HF_HOME"); dir != "" {
		root = dir + "/hub"
	} else if dir := os.Getenv("XDG_CACHE_HOME"); dir != "" {
		root = dir + "/huggingface/hub"
	}
	if rest, ok := strings.CutPrefix(root, "~/"); ok {
		home, err := os.UserHomeDir()
		if err != nil {
			return cache{}, fmt.Errorf("there is no folder for downloads (set HF_HOME): %w", err)
		}
		root = filepath.Join(home, rest)
	}
	return cache{filepath.Join(root, "models--"+strings.ReplaceAll(id, "/", "--")), os.Symlink}, nil
}

func (c cache) snapshot(commit string) string { return filepath.Join(c.dir, "snapshots", commit) }

func (c cache) mainCommit() (commit string, ok bool) {
	ref, _ := os.ReadFile(filepath.Join(c.dir, "refs", "main")) // an unreadable or torn one counts as none
	commit = strings.TrimSpace(string(ref))
	return commit, commitPattern.MatchString(commit)
}

func (c cache) setMainCommit(commit string) error {
	return writeFile(filepath.Join(c.dir, "refs", "main"), commit)
}

func (c cache) isMissing(commit, name string) bool {
	mark, err := os.Stat(filepath.Join(c.dir, ".no_exist", commit, name))
	return err == nil && !mark.IsDir()
}

func (c cache) setMissing(commit, name string) {
	_ = writeFile(filepath.Join(c.dir, ".no_exist", commit, name), "") // a read-only cache just asks again
}

func writeFile(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o666)
}

// store makes a remote file appear at path, whole or not at all.
func (c cache) store(path string, file *remoteFile, report func(done int64)) error {
	blobs := filepath.Join(c.dir, "blobs")
	if err := errors.Join(os.MkdirAll(blobs, 0o777), os.MkdirAll(filepath.Dir(path), 0o777)); err != nil {
		return err
	}
	if file.hash == "" {
		return receive(path, file, report) // a blob would have no name
	}
	blob := filepath.Join(blobs, file.hash)
	if !exists(blob) {
		if err := receive(blob, file, report); err != nil {
			return err
		}
	}
	target, err := filepath.Rel(filepath.Dir(path), blob)
	if err != nil {
		return err
	}
	if c.symlink(target, path) == nil || exists(path) { // another process may have been first
		return nil
	}
	// Windows lets few users make symbolic links, and FAT has no links at all.
	if os.Link(blob, path) == nil {
		return nil
	}
	return os.Rename(blob, path)
}

// receive downloads under a name of its own, and renames the file to path once
// it has passed its checks.
func receive(path string, file *remoteFile, report func(done int64)) error {
	draft, err := os.Create(path + "." + rand.Text()[:8] + ".incomplete")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	defer draft.Close()

	report(0)
	size, err := io.Copy(io.MultiWriter(draft, &meter{report: report}), file)
	if err != nil {
		return fmt.Errorf("the download broke off after %d bytes: %w", size, err)
	}
	if file.size >= 0 && size != file.size {
		return fmt.Errorf("the download has %d bytes in place of %d: try again", size, file.size)
	}
	if err := errors.Join(checkHash(draft, size, file.hash), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Rename(draft.Name(), path); err != nil && !exists(path) {
		return err
	}
	return nil
}

func checkHash(content io.ReaderAt, size int64, want string) error {
	if want == "" {
		return nil
	}
	hash := sha256.New()
	if len(want) == hex.EncodedLen(sha1.Size) {
		hash = sha1.New()
		fmt.Fprintf(hash, "blob %d\x00", size) // Git's header
	}
	if _, err := io.Copy(hash, io.NewSectionReader(content, 0, size)); err != nil {
		return err
	}
	if got := hex.EncodeToString(hash.Sum(nil)); got != want {
		return fmt.Errorf("the download has the hash %s in place of %s: try again", got, want)
	}
	return nil
}

// A meter reports how many bytes have been written to it.
type meter struct {
	done   int64
	report func(done int64)
}

func (m *meter) Write(p []byte) (int, error) {
	m.done += int64(len(p))
	m.report(m.done)
	return len(p), nil
}
