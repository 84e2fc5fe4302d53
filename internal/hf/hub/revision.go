package hub

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// resolve settles the commit that r serves, given a branch, a tag or a commit.
func (r *Repo) resolve(ctx context.Context, revision string) error {
	if r.commit, r.wasCached = r.cache.commitOf(revision); r.wasCached {
		if revision != r.commit {
			r.refresh(ctx, revision)
		}
		return ctx.Err()
	}
	err := retry(ctx, func() (err error) {
		r.commit, err = r.client.commitOf(ctx, r.id, revision, r.client.patience)
		return err
	})
	if err != nil || revision == r.commit {
		return err
	}
	if err := r.cache.setCommit(revision, r.commit); err != nil {
		return fmt.Errorf("it cannot be cached (HF_HOME says where): %w", err)
	}
	return nil
}

// refresh moves a cached model to the commit that its revision now names. If
// anything fails, the model stays where it is.
func (r *Repo) refresh(ctx context.Context, revision string) {
	newest, err := r.client.commitOf(ctx, r.id, revision, r.client.checkPatience)
	if _, busy := errors.AsType[passingError](err); busy || newest == r.commit {
		return
	}
	if err != nil {
		_ = r.giveUpOnHub(err) // for the files that turn out to be missing
		return
	}
	// The cache points at the new commit only once that has all that the old one
	// had. So an update that breaks off leaves a model that loads offline.
	old := os.DirFS(r.cache.snapshot(r.commit))
	err = fs.WalkDir(old, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil // a model of which nothing was fetched has no folder
		}
		if err := r.fetch(ctx, newest, name); !errors.Is(err, errNoFile) {
			return err
		}
		return nil
	})
	if err == nil && r.cache.setCommit(revision, newest) == nil {
		r.commit = newest
	}
}

// giveUpOnHub leaves a cached model with the files that are there. Python does
// not record every absent file, and its models must load too.
func (r *Repo) giveUpOnHub(cause error) error {
	if !errors.Is(cause, ErrUnreachable) {
		cause = fmt.Errorf("%w: %w", ErrUnreachable, cause)
	}
	r.outage = fmt.Errorf("%w in the cache, and %w", fs.ErrNotExist, cause)
	return r.outage
}
