package pipeline

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"os"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/corpusio"
)

var errNoResult = errors.New("no document could be annotated")

// A store takes the results of a job, in order.
type store struct {
	// add returns a [*medspan.DocumentError] if it cannot take a document, and then keeps nothing of it.
	add        func(*medspan.Document) error
	addFailure func(error) error
}

func (j *Job) runToStream(ctx context.Context, stages medspan.Pipeline) error {
	run := func(add func(*medspan.Document) error) error {
		return j.annotate(ctx, stages, j.input, store{add, func(error) error { return nil }})
	}
	if j.format == corpusio.JSONL && j.path == corpusio.Standard { // each line at once, for the next program of a pipe
		return run(func(doc *medspan.Document) error { return medspan.WriteJSONL(os.Stdout, doc) })
	}
	return j.files.WriteEach(j.path, j.cfg.Write, func(write func(*medspan.Document) error) error {
		return run(func(doc *medspan.Document) error {
			if err := medspan.WriteJSONL(io.Discard, doc); err != nil { // it fails as it would in a journal
				return err
			}
			return write(doc)
		})
	})
}

func (j *Job) runToJournal(ctx context.Context, stages medspan.Pipeline, id *Identity) error {
	settings, err := id.settings(ctx)
	if err != nil {
		return err
	}
	if j.summary.Unchecked, err = j.journal.Begin(settings); err != nil {
		return err
	}
	if j.cfg.Upgrade != nil {
		j.journal.Upgrade = func(doc *medspan.Document) error { return j.cfg.Upgrade.Annotate(ctx, doc) }
	}
	var held medspan.Corpus // for a format that is written whole
	hold := func(doc *medspan.Document, failure error) {
		if failure == nil && j.isWhole() {
			held = append(held, doc)
		}
	}
	pending := j.journal.Pending(j.input, func(doc *medspan.Document, failure error) error {
		j.summary.Resumed++
		if failure == nil {
			failure = j.admit(doc)
		}
		hold(doc, failure)
		return j.count(failure)
	})
	add := func(doc *medspan.Document) error {
		err := j.admit(doc)
		if err == nil {
			err = j.journal.Add(doc)
		}
		hold(doc, err)
		return err
	}
	err = j.annotate(ctx, stages, pending, store{add, j.journal.AddFailure})
	switch {
	case err != nil:
		return err
	case j.format == corpusio.JSONL:
		return j.files.WriteFile(j.path, j.journal.WriteResults)
	case j.format.IsEHR():
		return j.writeFromJournal(ctx)
	}
	return j.files.Write(j.path, held, j.cfg.Write)
}

func (j *Job) admit(doc *medspan.Document) error {
	if j.gate == nil {
		return nil
	}
	return j.gate.Check(doc)
}

// writeFromJournal holds one document at a time.
func (j *Job) writeFromJournal(ctx context.Context) error {
	return j.files.WriteEach(j.path, j.cfg.Write, func(write func(*medspan.Document) error) error {
		return j.journal.EachResult(func(doc *medspan.Document) error {
			err := cmp.Or(ctx.Err(), write(doc))
			if _, isOwn := errors.AsType[*medspan.DocumentError](err); isOwn {
				return nil // an earlier run wrote another format, and this one's gate has reported it
			}
			return err
		})
	})
}

// annotate gives the store the result of each document, in order.
func (j *Job) annotate(ctx context.Context, stages medspan.Pipeline, docs iter.Seq2[*medspan.Document, error], results store) error {
	if !j.cfg.Resume { // a first report of 0 would make the earlier run's documents look like speed
		j.reportProgress()
	}
	for doc, failure := range stages.Stream(ctx, docs) {
		if doc == nil { // the input or the context failed, and not one document
			return failure
		}
		if err := j.keep(results, doc, failure); err != nil {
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

// keep counts and stores an annotated document, or its failure.
func (j *Job) keep(results store, doc *medspan.Document, failure error) error {
	if failure == nil {
		failure = results.add(doc)
		if _, isOwn := errors.AsType[*medspan.DocumentError](failure); failure != nil && !isOwn {
			return failure
		}
	}
	if err := j.count(failure); err != nil || failure == nil {
		return err
	}
	return results.addFailure(failure)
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
