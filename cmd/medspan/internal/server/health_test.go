package server

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/ner"
)

func TestHealthFollowsTheModel(t *testing.T) {
	dir := fixture.Copy(t, "tagger-version1")
	tagger, err := ner.Load(t.Context(), dir, nil)
	fixture.Check(t, err)
	defer tagger.Close()
	url, _ := start(t, Service{annotator: tagger, tags: true, timeout: longTimeout, maxBody: 100, maxInFlight: 100})
	path := filepath.Join(dir, "model.safetensors")
	content, err := os.ReadFile(path)
	fixture.Check(t, err)
	expectAnswer(t, "GET", url+"/healthz", "", 200, "ok")

	fixture.Check(t, os.Truncate(path, 0))
	expectAnswer(t, "GET", url+"/healthz", "", 503, "model.safetensors: the file was overwritten or cut short")
	expectAnswer(t, "POST", url+"/annotate", `{"text":"Refiere tos."}`, 500, "see its log")

	time.Sleep(20 * time.Millisecond) // a file's times may be as coarse as the kernel's tick
	fixture.Check(t, os.WriteFile(path, content, 0o666))
	expectAnswer(t, "GET", url+"/healthz", "", 200, "ok")
	expectAnswer(t, "POST", url+"/annotate", `{"text":"Refiere tos."}`, 200, "SINTOMA")

	fixture.Check(t, tagger.Close())
	expectAnswer(t, "GET", url+"/healthz", "", 503, "used after Close")
}
