package pipeline_test

import (
	"context"
	"errors"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/internal/testkit/corpustest"
	"github.com/medspan/medspan/internal/testkit/fixture"
	"github.com/medspan/medspan/pipeline"
)

// A failingID is an annotator that fails the document with that ID.
type failingID string

var errRefused = errors.New("refused")

func (p failingID) Annotate(_ context.Context, docs ...*medspan.Document) error {
	for _, doc := range docs {
		if doc.ID == string(p) {
			return &medspan.DocumentError{Document: doc, Err: errRefused}
		}
	}
	return nil
}

func run(t *testing.T, annotator failingID, cfg *pipeline.JobConfig, settings ...string) (pipeline.Summary, error) {
	var files corpusio.Files
	job, err := pipeline.StartJob(&files, files.Scan(nil, "notes"), "out.jsonl", cfg)
	if err != nil {
		return pipeline.Summary{}, err
	}
	defer job.Close()
	return job.Run(t.Context(), annotator, &pipeline.Identity{Settings: settings})
}

// The command's tests cover kills, changed files and the journal's versions.
func TestAFailureEndsAJobUnlessFailedIsSet(t *testing.T) {
	fixture.InFolder(t, map[string]string{"notes/a.txt": "tos", "notes/b.txt": "sed", "notes/c.txt": "asma"})
	for _, step := range []struct {
		cfg      *pipeline.JobConfig
		settings []string
		want     error
	}{{nil, nil, errRefused}, {nil, nil, pipeline.ErrInterrupted}, {&pipeline.JobConfig{Resume: true}, []string{"other"}, pipeline.ErrCannotResume}} {
		if _, err := run(t, "b", step.cfg, step.settings...); !errors.Is(err, step.want) {
			t.Fatalf("got %v, want %v", err, step.want)
		}
	}
	var failures []error
	summary, err := run(t, "c", &pipeline.JobConfig{Resume: true, Failed: func(err error) { failures = append(failures, err) }})
	fixture.Check(t, err)
	written, _ := os.ReadFile("out.jsonl")
	corpustest.Equal(t, []any{summary, len(failures), string(written)},
		[]any{pipeline.Summary{Written: 2, Failed: 1, Resumed: 1}, 1, `{"id":"a","text":"tos"}` + "\n" + `{"id":"b","text":"sed"}` + "\n"})
}

func TestAJobDoesNotReplaceAnInputThatItLearnsOfLate(t *testing.T) {
	const input = `{"id":"a","text":"tos","entities":[{"start":0,"end":3}]}`
	fixture.InFolder(t, map[string]string{"in.jsonl": input})
	var files corpusio.Files
	job, err := pipeline.StartJob(&files, files.Scan(&corpusio.ReadConfig{Bare: true}, "in.jsonl"), "in.jsonl", nil)
	if err == nil {
		defer job.Close()
		_, err = job.Run(t.Context(), failingID(""), nil)
	}
	if left, _ := os.ReadFile("in.jsonl"); !errors.Is(err, corpusio.ErrIsInput) || string(left) != input {
		t.Errorf("got %v, and the input %s", err, left)
	}
}

// The time left is estimated from the first report on, so that one must count the earlier run's documents.
func TestTheProgressOfAResumedJobStartsAfterTheEarlierRun(t *testing.T) {
	fixture.InFolder(t, map[string]string{"notes/a.txt": "tos", "notes/b.txt": "sed", "notes/c.txt": "asma"})
	if _, err := run(t, "c", nil); !errors.Is(err, errRefused) {
		t.Fatal(err)
	}
	var done []int64
	_, err := run(t, "", &pipeline.JobConfig{Resume: true, Progress: func(p medspan.Progress) { done = append(done, p.Done) }})
	fixture.Check(t, err)
	if len(done) == 0 || done[0] < 2 {
		t.Errorf("got the reports %v", done)
	}
}

// longLabels gives each document a result of megabytes, and the second a score that JSON cannot hold.
type longLabels struct{}

func (longLabels) Annotate(_ context.Context, docs ...*medspan.Document) error {
	for _, doc := range docs {
		for i := range len(doc.Text) {
			doc.Add(medspan.Entity{Span: medspan.Span{Start: i, End: i + 1}, Label: strings.Repeat("S", 1<<20)})
		}
		if doc.ID == "2" {
			doc.Entities[2].Score = math.NaN()
		}
	}
	return nil
}

func TestLongResultsAroundOneThatCannotBeWritten(t *testing.T) {
	fixture.InFolder(t, map[string]string{"in.jsonl": `{"id":"1","text":"tos"}` + "\n" + `{"id":"2","text":"tos"}` + "\n" + `{"id":"3","text":"sed"}`})
	for _, output := range []string{"out.jsonl", "out.xml"} {
		var files corpusio.Files
		job, err := pipeline.StartJob(&files, files.Scan(nil, "in.jsonl"), output, &pipeline.JobConfig{Failed: func(error) {}})
		fixture.Check(t, err)
		summary, err := job.Run(t.Context(), longLabels{}, nil)
		job.Close()
		fixture.Check(t, err)
		corpustest.Equal(t, summary, pipeline.Summary{Written: 2, Failed: 1})
		written, err := files.Read(nil, output)
		fixture.Check(t, err)
		corpustest.Equal(t, []any{len(written), written[1].ID, len(written.Mentions())}, []any{2, "3", 6})
	}
}
