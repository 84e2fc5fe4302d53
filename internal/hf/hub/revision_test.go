package hub

import (
	"net/http"
	"os"
	"testing"
)

func wantCommit(t *testing.T, model, commit string) {
	t.Helper()
	fsys := open(t, model).FS(t.Context())
	for _, name := range []string{"config.json", weights} {
		wantFile(t, fsys, name, commits[commit][name])
	}
}

func TestRevisions(t *testing.T) {
	h := newHub(t)
	revisions := map[string]string{"main": oldCommit, "v1.0": oldCommit, "refs/pr/2": newCommit, newCommit: newCommit}
	for _, offline := range []string{"", "1"} {
		t.Setenv("HF_HUB_OFFLINE", offline)
		for revision, commit := range revisions {
			wantCommit(t, modelID+"@"+revision, commit)
		}
	}
	wantFile(t, os.DirFS(h.cacheDir), "refs/refs/pr/2", newCommit)
	if exists(h.cacheDir + "/refs/" + newCommit) {
		t.Error("a commit was recorded as a branch")
	}
}

func TestCachedCommitAsksNothing(t *testing.T) {
	h := newHub(t)
	wantCommit(t, modelID+"@"+oldCommit, oldCommit)
	before := len(h.requests(h.hub))
	wantCommit(t, modelID+"@"+oldCommit, oldCommit)
	if extra := len(h.requests(h.hub)) - before; extra != 0 {
		t.Errorf("%d requests", extra)
	}
}

func TestCachedModelFollowsItsBranch(t *testing.T) {
	h := newHub(t)
	repo := open(t, modelID)
	for name := range commits[oldCommit] {
		wantServed(t, repo, name)
	}
	h.change(func() {
		h.main = newCommit
		h.intercept = func(_ http.ResponseWriter, r *http.Request) bool {
			if r.Method == http.MethodGet && r.URL.Path == "/"+modelID+"/resolve/"+newCommit+"/1_Pooling/config.json" {
				t.Error("an unchanged file was downloaded again")
			}
			return false
		}
	})
	open(t, modelID)
	wantServed(t, repo, weights) // an open model keeps its files

	t.Setenv("HF_HUB_OFFLINE", "1")
	wantCommit(t, modelID, newCommit)
	wantFile(t, open(t, modelID).FS(t.Context()), "1_Pooling/config.json", `{"mean": true}`)
}

func TestFailedUpdateKeepsTheOldCommit(t *testing.T) {
	h := newHub(t)
	wantCommit(t, modelID, oldCommit)
	h.change(func() { h.main, h.sendWeights = newCommit, sendAtMost(0) })
	wantCommit(t, modelID, oldCommit)
	wantFile(t, os.DirFS(h.cacheDir), "refs/main", oldCommit)

	h.change(func() { h.sendWeights = sendWhole })
	wantCommit(t, modelID, newCommit)
}

func TestCachedModelLoadsAfterAccessIsRevoked(t *testing.T) {
	h := newHub(t)
	wantCommit(t, modelID, oldCommit)
	h.change(func() { h.intercept = answer(1000, http.StatusUnauthorized, "") })
	wantCommit(t, modelID, oldCommit)
	wantMissing(t, open(t, modelID), "modules.json")
}
