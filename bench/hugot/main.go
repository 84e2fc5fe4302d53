// Hugot is the benchmark's side for the pure-Go back end of hugot. It is a module
// of its own, so that importers of medspan do not download that library.
package main

import (
	"context"
	"errors"
	"log"
	"slices"
	"sync"

	"github.com/knights-analytics/hugot"
	"github.com/knights-analytics/hugot/pipelines"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/bench/internal/protocol"
)

func main() {
	if err := protocol.Serve(context.Background(), prepare); err != nil {
		log.Fatal(err)
	}
}

func prepare(_ context.Context, job protocol.Job) (protocol.Pass, error) {
	session, err := hugot.NewGoSession()
	if err != nil {
		return nil, err
	}
	pipeline, err := hugot.NewPipeline(session, hugot.TokenClassificationConfig{
		Name: "tagger", ModelPath: job.Exported, OnnxFilename: "hugot.onnx",
		Options: []hugot.TokenClassificationOption{pipelines.WithSimpleAggregation()},
	})
	if err != nil {
		return nil, err
	}
	pass := func(documents medspan.Corpus) error {
		var running sync.WaitGroup
		failures := make([]error, len(documents))
		for i, batch := range slices.Collect(slices.Chunk(documents, job.Setting.Batch)) {
			running.Go(func() {
				var texts []string
				for _, doc := range batch {
					texts = append(texts, doc.Text)
				}
				_, failures[i] = pipeline.RunPipeline(texts)
			})
			if !job.Setting.Apart || (i+1)%job.Threads == 0 {
				running.Wait()
			}
		}
		running.Wait()
		return errors.Join(failures...)
	}
	return pass, pass(job.Documents) // it compiles a graph for each shape of batch
}
