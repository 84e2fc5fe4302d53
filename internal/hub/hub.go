// Package hub finds a model's files, in a folder or on the Hugging Face Hub.
//
// Downloads go to the cache that Python's huggingface_hub uses, and the same
// variables steer them: HF_HOME, HF_HUB_CACHE, HF_ENDPOINT, HF_TOKEN,
// HF_HUB_OFFLINE and HF_HUB_DOWNLOAD_TIMEOUT.
//
// The cache is trusted. A model stays at the commit at which it was cached, and
// the hub is asked only about files that the cache knows nothing of.
package hub

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// Progress is told how many bytes of a file have arrived. The total is -1 when
// the server does not state it.
type Progress func(file string, done, total int64)

// A Repo is the files of one model. It is safe for concurrent use.
type Repo struct {
	model string // as the user gave it
	dir   string // the user's folder, or the cache's snapshot of commit

	// The rest serves models of the hub.
	client    *client
	cache     cache
	commit    string
	wasCached bool
	progress  Progress

	mu     sync.Mutex // one download at a time
	outage error      // why a cached model does without the hub
}

var idPattern = regexp.MustCompile(`^(\w[\w.-]*/)?\w[\w.-]*$`)

// Open finds a model, given a folder or a Hugging Face id. A folder wins over
// an id of the same name. Progress may be nil.
func Open(ctx context.Context, model string, progress Progress) (*Repo, error) {
	info, err := os.Stat(model)
	switch {
	case model == "":
		return nil, errors.New("no model is named: give a folder or a Hugging Face id")
	case err == nil && info.IsDir():
		return &Repo{model: model, dir: model}, nil
	case err == nil:
		return nil, fmt.Errorf("model %s is a file: give the folder that holds config.json", model)
	case !idPattern.MatchString(model) || strings.Contains(model, "--") || strings.Contains(model, ".."):
		return nil, noFolder(model, err)
	}

	repo, hubErr := openOnHub(ctx, model, progress)
	switch {
	case hubErr == nil:
		return repo, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case path.Dir(model) != "." && exists(path.Dir(model)):
		// A name such as models/symptoms has the form of an id, but was meant as a path.
		return nil, fmt.Errorf("%w (read as a Hugging Face id: %w)", noFolder(model, err), hubErr)
	}
	return nil, fmt.Errorf("model %s is not a folder, and %w", model, hubErr)
}

func noFolder(model string, statErr error) error {
	return fmt.Errorf("model folder %s: %w: check the path", model, errors.Unwrap(statErr))
}

func openOnHub(ctx context.Context, id string, progress Progress) (*Repo, error) {
	client, err := clientFromEnv()
	if err != nil {
		return nil, err
	}
	cache, err := cacheFromEnv(id)
	if err != nil {
		return nil, err
	}
	commit, wasCached := cache.mainCommit()
	if !wasCached {
		if commit, err = client.mainCommit(ctx, id); err != nil {
			return nil, err
		}
		if err := cache.setMainCommit(commit); err != nil {
			return nil, fmt.Errorf("it cannot be cached (HF_HOME says where): %w", err)
		}
	}
	if progress == nil {
		progress = func(string, int64, int64) {}
	}
	return &Repo{
		model: id, dir: cache.snapshot(commit),
		client: client, cache: cache, commit: commit, wasCached: wasCached, progress: progress,
	}, nil
}

// Path returns the local path of a file such as "1_Pooling/config.json", and
// downloads it if need be. The error wraps [fs.ErrNotExist] if the model has no
// such file. While the hub is out of reach, a model that Open found in the cache
// has just the files that are there.
func (r *Repo) Path(ctx context.Context, name string) (string, error) {
	local, err := filepath.Localize(name)
	if err != nil || name == "." {
		return "", fmt.Errorf("%s: %q is not the name of a file inside the model", r.model, name)
	}
	file := filepath.Join(r.dir, local)
	if r.client != nil {
		err = r.ensure(ctx, name, file)
	} else if _, err = os.Stat(file); err != nil {
		err = errors.Unwrap(err)
	}
	if err != nil {
		return "", fmt.Errorf("%s of %s: %w", name, r.model, err)
	}
	return file, nil
}

// ensure puts the file of the given name into the snapshot, at path.
func (r *Repo) ensure(ctx context.Context, name, path string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case exists(path):
		return nil
	case r.cache.isMissing(r.commit, name):
		return fs.ErrNotExist
	case r.outage != nil:
		return r.outage
	}
	err := r.download(ctx, name, path)
	switch {
	case errors.Is(err, errNoFile):
		r.cache.setMissing(r.commit, name)
		return fs.ErrNotExist
	case errors.Is(err, ErrUnreachable) && r.wasCached:
		// Python does not record every absent file, and its models must load too.
		r.outage = fmt.Errorf("%w in the cache, and %w", fs.ErrNotExist, err)
		return r.outage
	}
	return err
}

func (r *Repo) download(ctx context.Context, name, path string) error {
	file, err := r.client.get(ctx, r.model, r.commit, name)
	if err != nil {
		return err
	}
	defer file.Close()
	if file.commit != "" && file.commit != r.commit {
		return fmt.Errorf("the hub sent commit %s in place of %s: delete %s to start afresh", file.commit, r.commit, r.cache.dir)
	}
	return r.cache.store(path, file, func(done int64) { r.progress(name, done, file.size) })
}

// FS returns the model's files, which are downloaded as they are opened.
func (r *Repo) FS(ctx context.Context) fs.FS {
	return openFunc(func(name string) (fs.File, error) {
		path, err := r.Path(ctx, name)
		if err != nil {
			return nil, err
		}
		return os.Open(path)
	})
}

type openFunc func(name string) (fs.File, error)

func (open openFunc) Open(name string) (fs.File, error) { return open(name) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
