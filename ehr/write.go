package ehr

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/medspan/medspan"
)

// ErrNoPatient is the cause of errors about a note that does not say whose it is.
var ErrNoPatient = errors.New("the note has no patient id")

// A Format is what a [Writer] writes.
type Format string

// The formats are described in docs/ehr.md.
const (
	// FHIR is R4 resources, one on each line.
	FHIR Format = "fhir"
	// OMOP is the table NOTE_NLP of CDM 5.4, as CSV.
	OMOP Format = "omop"
	// Problems is each patient's problem list, as CSV.
	Problems Format = "problems"
)

// A WriteConfig holds the options of a [Writer]. Nil means the defaults.
type WriteConfig struct {
	// PatientKey and DateKey name the keys, in Meta or Custom, of a note's patient
	// and date. By default they are "patient_id" and "date", or another usual name.
	PatientKey, DateKey string
	// Patient is the patient of all the notes. One that names another is an error.
	Patient string
	// Resources maps a label to the resource of its entities. It overrides the built-in mapping
	// of common labels.
	Resources map[string]Resource
	// SystemURLs gives code systems their URLs in FHIR, by [medspan.Link.System].
	// A release may follow a bar, as in "http://hl7.org/fhir/sid/icd-10|2019".
	SystemURLs map[string]string
	// Provenance says what annotated the notes. By default it is each note's own.
	Provenance *medspan.Provenance
	// KeepUnassessed writes an entity that has no Assertion as "unassessed".
	// By default the built-in rules assess it first.
	KeepUnassessed bool

	// Vocabulary gives OMOP's rows their concept ids.
	Vocabulary *Vocabulary
	// FirstID is the first note_nlp_id, by default 1. Date is the nlp_date, by default today.
	FirstID int64
	Date    time.Time

	// Warn is given a phrase such as "hypothetical mentions were left out" each time
	// that it applies. The phrases hold no clinical text.
	Warn func(what string)
}

// A Writer writes what notes say of their patients. It keeps no note: its memory grows only with the
// rows of a problem list, and with the ids of OMOP's notes. It is not safe for concurrent use.
type Writer struct {
	out     io.Writer
	cfg     WriteConfig
	encoder encoder
	closed  bool
}

// An encoder is one format.
type encoder interface {
	// admit returns the reason why the format cannot take a note, or else counts it as taken.
	admit(*note) error
	// encode writes a note that was admitted, and finish what is left at the end.
	encode(io.Writer, *note) error
	finish(io.Writer) error
}

// NewWriter returns a writer of a format. The caller closes it.
func NewWriter(out io.Writer, format Format, cfg *WriteConfig) (*Writer, error) {
	w := &Writer{out: out, cfg: *cmp.Or(cfg, &WriteConfig{})}
	if w.cfg.Warn == nil {
		w.cfg.Warn = func(string) {}
	}
	switch format {
	case FHIR:
		w.encoder = &fhirEncoder{&w.cfg}
	case OMOP:
		w.encoder = newOMOPEncoder(&w.cfg)
	case Problems:
		w.encoder = &problemList{WriteConfig: &w.cfg, rows: map[problemKey]*problem{}}
	default:
		return nil, fmt.Errorf("the format %q is none of %s, %s and %s", format, FHIR, OMOP, Problems)
	}
	if err := cmp.Or(w.cfg.checkResources(), w.cfg.checkSystemURLs()); err != nil {
		return nil, err
	}
	return w, nil
}

// Write writes notes in a format, and stops at the first that it cannot take.
func Write(out io.Writer, format Format, docs medspan.Corpus, cfg *WriteConfig) error {
	w, err := NewWriter(out, format, cfg)
	if err != nil {
		return err
	}
	for _, doc := range docs {
		if err := w.Write(doc); err != nil {
			return err
		}
	}
	return w.Close()
}

// Write writes a note, which it does not change. After a [*medspan.DocumentError]
// nothing of the note is written, and the writer can go on.
func (w *Writer) Write(doc *medspan.Document) error {
	n, err := w.admit(doc)
	if err != nil {
		return err
	}
	n.read(&w.cfg)
	return w.encoder.encode(w.out, n)
}

// Check returns the [*medspan.DocumentError] that [Writer.Write] would, but writes nothing. A program
// that writes its notes later can find the bad ones early. Check them with a second writer, since a
// note that passes counts as written, and OMOP takes each note's id only once.
func (w *Writer) Check(doc *medspan.Document) error {
	_, err := w.admit(doc)
	return err
}

func (w *Writer) admit(doc *medspan.Document) (*note, error) {
	if w.closed {
		return nil, fmt.Errorf("the writer was %w", medspan.ErrClosed)
	}
	n, err := newNote(doc, &w.cfg)
	if err == nil {
		err = w.encoder.admit(n)
	}
	if err != nil {
		return nil, &medspan.DocumentError{Document: doc, Err: err}
	}
	return n, nil
}

// Close writes what is left, which is all of a problem list. It does not close the output.
func (w *Writer) Close() error {
	if w.closed {
		return nil
	}
	w.closed = true
	return w.encoder.finish(w.out)
}
