package pipeline

import (
	"context"
	"errors"
	"iter"
	"os"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/corpusio"
)

var errNoResult = errors.New("no document could be annotated")

// A result is an annotated document with its JSON, or else a failure.
type result struct {
	doc     *medspan.Document
	json    []byte
	failure error
}

func (j *Job) runToStream(ctx context.Context, annotator medspan.Annotator) error {
	var held medspan.Corpus
	err := j.annotate(ctx, annotator, j.input, func(r result) (err error) {
		switch {
		case r.failure != nil:
		case j.isJSONL && j.path == corpusio.Standard: // each line at once, for the next program of a pipe
			_, err = os.Stdout.Write(append(r.json, '\n'))
		default:
			held = append(held, r.doc)
		}
		return err
	})
	if err != nil || held == nil {
		return err
	}
	return j.files.Write(j.path, held, j.cfg.Write)
}

func (j *Job) runToJournal(ctx context.Context, annotator medspan.Annotator, id *Identity) error {
	settings, err := id.settings(ctx)
	if err != nil {
		return err
	}
	if j.summary.Unchecked, err = j.journal.Begin(settings); err != nil {
		return err
	}
	var held medspan.Corpus // for a format that is written whole
	hold := func(doc *medspan.Document, failure error) {
		if failure == nil && !j.isJSONL {
			held = append(held, doc)
		}
	}
	pending := j.journal.Pending(j.input, func(doc *medspan.Document, failure error) error {
		j.summary.Resumed++
		hold(doc, failure)
		return j.count(failure)
	})
	err = j.annotate(ctx, annotator, pending, func(r result) error {
		hold(r.doc, r.failure)
		if r.failure != nil {
			return j.journal.AddFailure(r.failure)
		}
		return j.journal.Add(r.json)
	})
	switch {
	case err != nil:
		return err
	case j.isJSONL:
		return j.files.WriteFile(j.path, j.journal.WriteResults)
	}
	return j.files.Write(j.path, held, j.cfg.Write)
}

// annotate gives keep the result of each document, in order.
func (j *Job) annotate(ctx context.Context, annotator medspan.Annotator, docs iter.Seq2[*medspan.Document, error], keep func(result) error) error {
	if !j.cfg.Resume { // a first report of 0 would make the earlier run's documents look like speed
		j.reportProgress()
	}
	stages, isPipeline := annotator.(medspan.Pipeline) // each pipeline copies its documents, so none is nested
	if !isPipeline {
		stages = medspan.Pipeline{annotator}
	}
	for doc, failure := range stages.Stream(ctx, docs) {
		if doc == nil { // the input or the context failed, and not one document
			return failure
		}
		r := result{doc: doc, failure: failure}
		if failure == nil {
			var err error
			if r.json, err = doc.MarshalJSON(); err != nil {
				r.failure = &medspan.DocumentError{Document: doc, Err: err}
			}
		}
		if err := j.count(r.failure); err != nil {
			return err
		}
		if err := keep(r); err != nil {
			return err
		}
		j.reportProgress()
	}
	j.total = j.summary.Written + j.summary.Failed
	j.reportProgress()
	if j.summary.Written == 0 {
		return errNoResult
	}
	return nil
}

// count counts a document. It returns its failure if that ends the job.
func (j *Job) count(failure error) error {
	switch {
	case failure == nil:
		j.summary.Written++
	case j.cfg.Failed == nil:
		return failure
	default:
		j.summary.Failed++
		j.files.Skip()
		j.cfg.Failed(failure)
	}
	return nil
}

func (j *Job) reportProgress() {
	if j.cfg.Progress != nil {
		j.cfg.Progress(medspan.Progress{Task: "annotating", Unit: "documents", Done: int64(j.summary.Written + j.summary.Failed), Total: int64(j.total)})
	}
}
