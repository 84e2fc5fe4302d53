package medspan_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/testkit/fixture"
)

// The file is kept as it was written. Every later release must read it.
func TestHistoryVersion1(t *testing.T) {
	want := medspan.History{Best: 1, Epochs: []medspan.Epoch{
		{Number: 1, Loss: 0.5, DevScore: 0, Scored: true, Tokens: 3000, Duration: 1500 * time.Millisecond},
		{Number: 2, Loss: 0.25, Tokens: 3000, Duration: 3 * time.Second},
	}}
	kept, err := os.ReadFile("testdata/history-version1.json")
	fixture.Check(t, err)
	var written strings.Builder
	fixture.Check(t, medspan.WriteHistory(&written, want))
	got, err := medspan.ReadHistory(strings.NewReader(string(kept)))
	fixture.Check(t, err)
	if diff := cmp.Diff(want, got) + cmp.Diff(string(kept), written.String()); diff != "" {
		t.Error(diff)
	}
}

func TestReadHistoryNamesWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		`{"version": 2, "epochs": 7}`:        "has version 2",
		`{"version": 1, "cut": "sentences"}`: "not a training history",
		"epoch,loss":                         "not a training history",
	} {
		if _, err := medspan.ReadHistory(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", text, err, want)
		}
	}
}
