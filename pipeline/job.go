package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/corpusio"
	"github.com/medspan/medspan/examples/internal/journal"
	"github.com/medspan/medspan/internal/page"
)

// A Job writes the documents of a batch job as they come, and counts its failures.
// On their way to a file or a folder they go to a journal, from which the job can resume.
type Job struct {
	// Resumed counts the documents that an earlier run has dealt with.
	Resumed int

	out    *Output
	resume bool
	input  iter.Seq2[*medspan.Document, error]

	journal *journal.Journal // nil if the output is a stream
	stream  io.Writer        // takes JSONL as it comes
	held    medspan.Corpus   // for a stream in any other format

	written, failed int
	finished        bool
}

// JobFlags registers [OutputFlags] and -resume.
func JobFlags(in *Input) *Job {
	j := &Job{out: OutputFlags(in)}
	flag.BoolVar(&j.resume, "resume", false, "go on from where an interrupted run with the same -o stopped (-force starts again)")
	return j
}

// Start checks the outputs as [Output.Check] does, and that the input can be
// written. The caller closes the job.
func (j *Job) Start(input iter.Seq2[*medspan.Document, error], own []string, others ...corpusio.Output) error {
	partial, err := j.journalPath()
	if err != nil {
		return err
	}
	if err := j.out.Check(own, append(others, corpusio.Output{Path: partial})...); err != nil {
		return err
	}
	if partial == "" && j.resume {
		return Usagef("-resume needs -o with a file or a folder")
	}
	if partial != "" {
		if err := j.openJournal(partial); err != nil {
			return err
		}
	}
	j.input = input
	if !j.out.Is(corpusio.JSONL) {
		return j.readAhead()
	}
	if j.out.Path() == corpusio.Standard {
		j.stream = os.Stdout
	}
	return nil
}

// journalPath returns "" if the output is a stream.
func (j *Job) journalPath() (string, error) {
	info, err := os.Stat(j.out.Path())
	if j.out.Path() == corpusio.Standard || err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		return "", nil
	}
	path, err := filepath.Abs(j.out.Path())
	return path + ".partial", err
}

func (j *Job) openJournal(path string) (err error) {
	mode := journal.Refuse
	if j.resume {
		mode = journal.Resume
	} else if j.out.Brat.Overwrite {
		mode = journal.Replace
	}
	if err := j.out.files.MakeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	j.journal, err = journal.Open(path, mode)
	return err
}

// readAhead reads the whole input, as a format other than JSONL is written whole
// too. So a document that the format cannot take stops the job at its start.
func (j *Job) readAhead() error {
	corpus, err := medspan.Collect(j.input)
	if err != nil {
		return err
	}
	j.input = func(yield func(*medspan.Document, error) bool) {
		for i, doc := range corpus {
			corpus[i] = nil
			if !yield(doc, nil) {
				return
			}
		}
	}
	return j.out.CheckWrite(corpus)
}

var (
	// ignoredFlags do not change a document's result, but for rounding.
	ignoredFlags = []string{"o", "to", "resume", "force", "replace-input", "lenient", "limits", "threads", "device", "batch-tokens"}
	// fileFlags name files, or say how to read them. What was read is compared instead.
	fileFlags = []string{
		"model", "encoder", "linker", "save", "terms", "train", "dev", "system", "languages", "sources", "note-codes",
		"from", "texts", "columns", "encoding", "train-from", "train-texts", "train-columns", "train-encoding",
		"terms-format", "terms-columns", "terms-encoding",
	}
)

// Pending yields the documents of the input that no earlier run has dealt with.
// contents is only called for a job that can be resumed. It returns a digest of
// each model and terminology, by a name to give it in errors.
func (j *Job) Pending(contents func() (map[string]string, error)) (iter.Seq2[*medspan.Document, error], error) {
	if j.journal == nil {
		return j.input, nil
	}
	digests, err := contents()
	if err != nil {
		return nil, err
	}
	settings := journal.Settings{Flags: givenFlags(slices.Concat(ignoredFlags, fileFlags)...), Contents: digests, AllFlags: givenFlags(ignoredFlags...)}
	unchecked, err := j.journal.Begin(settings)
	if err != nil {
		return nil, err
	}
	if unchecked {
		Notef("the interrupted run is from a release that noted only the names of its models and terms: if they have changed, start again with -force")
	}
	return j.journal.Pending(j.input, func(failure error) {
		j.Resumed++
		if failure != nil {
			j.out.files.Skip()
			j.Report(failure)
		} else {
			j.written++
		}
	}), nil
}

// Report tells of something that the output lacks.
func (j *Job) Report(failure error) {
	Notef("%v", failure)
	j.failed++
}

// Add takes the next document of [Job.Pending], or its failure.
func (j *Job) Add(doc *medspan.Document, failure error) error {
	var line []byte
	if failure == nil {
		line, failure = doc.MarshalJSON()
		if failure != nil {
			failure = &medspan.DocumentError{Document: doc, Err: failure}
		}
	}
	if failure != nil {
		j.out.files.Skip()
		j.Report(adviseOnLimits(failure))
		if j.journal == nil {
			return nil
		}
		return j.journal.AddFailure(failure)
	}
	j.written++
	switch {
	case j.journal != nil:
		return j.journal.Add(line)
	case j.stream != nil:
		_, err := j.stream.Write(append(line, '\n'))
		return err
	}
	j.held = append(j.held, doc)
	return nil
}

// Finish writes the output, all or nothing. It returns an error if anything failed.
func (j *Job) Finish() error {
	Tell(j.out.files)
	if j.written == 0 {
		j.finished = true
		return errors.New("no document could be annotated")
	}
	if err := j.write(); err != nil {
		return err
	}
	j.finished = true
	if j.failed > 0 {
		return fmt.Errorf("wrote %s, and left out %s", page.Count(j.written, "document"), page.Count(j.failed, "bad record"))
	}
	return nil
}

func (j *Job) write() error {
	switch {
	case j.stream != nil:
		return nil
	case j.journal == nil:
	case j.out.Is(corpusio.JSONL):
		return j.out.Stream(func(w io.Writer) error {
			return j.journal.Each(func(line []byte) error { _, err := w.Write(append(line, '\n')); return err })
		})
	default:
		err := j.journal.Each(func(line []byte) error {
			j.held = append(j.held, new(medspan.Document))
			return j.held[len(j.held)-1].UnmarshalJSON(line)
		})
		if err != nil {
			return err
		}
	}
	return j.out.Write(j.held)
}

// Close says how to go on with a job that is not finished.
func (j *Job) Close() {
	if j.journal != nil && j.journal.Close(j.finished) {
		Notef("the results so far are in %s.partial: -resume goes on from there", filepath.Clean(j.out.Path()))
	}
}
