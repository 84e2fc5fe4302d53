package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/ner"
)

func TestANoteComesBackAnnotated(t *testing.T) {
	fixture.InFolder(t, map[string]string{"terms.txt": "R05||tos\n"})
	tagger, err := ner.Load(t.Context(), fixture.Dir("tagger-version1"), nil)
	fixture.Check(t, err)
	defer tagger.Close()
	linker, err := newLinker(t.Context(), "terms.txt")
	fixture.Check(t, err)
	defer linker.Close()
	for body, want := range map[string]string{`{"text":"Refiere tos."}`: `"code":"R05"`, `{"text":`: "unexpected EOF"} {
		answer := httptest.NewRecorder()
		routes(medspan.Pipeline{tagger, linker}).ServeHTTP(answer, httptest.NewRequest(http.MethodPost, "/annotate", strings.NewReader(body)))
		if !strings.Contains(answer.Body.String(), want) {
			t.Errorf("%s: got %d %s", body, answer.Code, answer.Body)
		}
	}
}
