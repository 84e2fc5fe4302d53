package corpusio

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/brat"
	"github.com/medspan/medspan/conll"
	"github.com/medspan/medspan/corpusio/internal/bioc"
	"github.com/medspan/medspan/ehr"
	"github.com/medspan/medspan/eval"
	"github.com/medspan/medspan/internal/files/save"
	"github.com/medspan/medspan/pubtator"
)

// A WriteConfig says how to write. Nil means the defaults.
type WriteConfig struct {
	// Format overrides the extension.
	Format Format
	// Brat, CoNLL and TSV are the settings of those formats. Brat.Overwrite does
	// not let an input be replaced: see [Output.Replaces].
	Brat  brat.WriteConfig
	CoNLL conll.WriteConfig
	TSV   eval.TSVConfig
	// EHR has the settings of FHIR, OMOP and Problems.
	EHR ehr.WriteConfig
	// Provenance writes the documents' [medspan.Provenance], which FHIR, OMOP and Problems
	// always have. A format with no place for that gets a file beside it: see
	// [WriteConfig.ProvenancePath].
	Provenance bool
}

// Output returns what [Files.Write] would write at a path, for [Files.Check]. It
// fails if the path's format is not clear, or the settings are wrong.
func (c *WriteConfig) Output(path string) (Output, error) {
	w, err := newWriter(path, c)
	if err != nil {
		return Output{}, err
	}
	return w.output(), nil
}

// Write writes a corpus, all or nothing, and counts in the report what the format cannot hold.
func (f *Files) Write(path string, corpus medspan.Corpus, cfg *WriteConfig) error {
	w, err := newWriter(path, cfg)
	if err != nil {
		return err
	}
	if w.Format.IsEHR() {
		return f.WriteEach(path, cfg, eachOf(corpus))
	}
	corpus, beside := w.placeProvenance(w.withoutRejected(corpus))
	if w.Format == Brat {
		err = w.writeBrat(f, corpus)
	} else {
		err = f.WriteFile(path, func(out io.Writer) error { return w.encode(out, corpus) })
	}
	if err != nil {
		return err
	}
	w.countLosses(corpus)
	w.reportLosses(f)
	return w.writeBeside(f, beside)
}

func (w *writer) reportLosses(f *Files) {
	for _, loss := range w.losses.Notes {
		f.note(loss.What, loss.Count, loss.Where)
	}
}

// CheckWrite returns the error that [Files.Write] is sure to give for these
// documents, whatever entities they have by then. It writes nothing.
func (f *Files) CheckWrite(path string, corpus medspan.Corpus, cfg *WriteConfig) error {
	w, err := newWriter(path, cfg)
	if err != nil {
		return err
	}
	t, err := f.recheck(w.output())
	if err != nil {
		return err
	}
	if w.Format != Brat {
		return w.encode(io.Discard, corpus.Unannotated())
	}
	return w.checkBratTexts(t, corpus)
}

// A writer writes one corpus. Its Format is never empty.
type writer struct {
	WriteConfig
	path string
	// losses is a report of its own, since it counts only if the writing succeeds.
	losses Report
}

func newWriter(path string, cfg *WriteConfig) (w *writer, err error) {
	w = &writer{WriteConfig: *cmp.Or(cfg, &WriteConfig{}), path: path}
	if w.Format, err = OutputFormat(path, w.Format); err != nil {
		return nil, err
	}
	w.TSV.Comma = w.TSV.Comma || w.Format == CSV
	switch {
	case path == "":
		return nil, errors.New("no output is named")
	case w.ProvenancePath(path) != "" && (path == Standard || save.IsStream(path)):
		return nil, fmt.Errorf("%s has no place to say what made it, and a stream has no file beside it: name an output", w.Format)
	case w.Format != Brat && strings.HasSuffix(filepath.ToSlash(path), "/"):
		return nil, fmt.Errorf("%s names a folder, and %s is one file", path, w.Format)
	case w.Format != Brat:
		return w, w.encode(io.Discard, nil) // finds a wrong setting
	}
	return w, nil
}

func (w *writer) output() Output {
	if w.Format == Brat {
		return Output{Path: w.path, Kind: SharedFolder}
	}
	return Output{Path: w.path}
}

const rejectedTasks = "rejected and ignored tasks, which were left out"

// withoutRejected leaves out rejected tasks where the format drops their "answer" key,
// since they would then look like texts with no mentions.
func (w *writer) withoutRejected(corpus medspan.Corpus) medspan.Corpus {
	if !w.Format.DropsCustom() {
		return corpus
	}
	kept := slices.DeleteFunc(slices.Clone(corpus), IsRejected)
	w.countLoss(rejectedTasks, len(corpus)-len(kept))
	return kept
}

func (w *writer) encode(out io.Writer, corpus medspan.Corpus) (err error) {
	var misfits medspan.Misfits
	lost := func(what string) { w.countLoss(what, 1) }
	switch w.Format {
	case JSONL:
		return medspan.WriteJSONL(out, corpus...)
	case FHIR, OMOP, Problems:
		return w.encodeEHR(out, eachOf(corpus))
	case HTML:
		return medspan.WriteHTML(out, corpus...)
	case BioC:
		return bioc.WriteXML(out, corpus, lost)
	case BioCJSON:
		return bioc.WriteJSON(out, corpus, lost)
	case TSV, CSV:
		if err := checkTableIDs(corpus); err != nil {
			return err
		}
		return eval.WriteCorpus(out, corpus, &w.TSV)
	case CoNLL:
		misfits, err = conll.Write(out, corpus, &w.CoNLL)
	case PubTator:
		misfits, err = pubtator.Write(out, corpus)
	}
	w.countMisfits(misfits)
	return err
}

// checkTableIDs makes sure that each row can say which document it is of.
func checkTableIDs(corpus medspan.Corpus) error {
	taken := make(map[string]bool, len(corpus))
	for i, doc := range corpus {
		if err := doc.Validate(); err != nil {
			return &medspan.DocumentError{Document: doc, Err: err}
		}
		switch {
		case doc.ID == "":
			return fmt.Errorf("document %d has no ID, which a table of mentions needs for its rows: give each an id, or write JSONL", i+1)
		case doc.ID != strings.TrimSpace(doc.ID) || strings.ContainsAny(doc.ID, "\t\r\n"):
			return fmt.Errorf("the ID %q does not fit a cell: it must be one line, with no tab and no space around it", doc.ID)
		case taken[doc.ID]:
			return fmt.Errorf("two documents have the ID %q, and a table of mentions would make them one: give each its own, or merge them", doc.ID)
		}
		taken[doc.ID] = true
	}
	return nil
}
