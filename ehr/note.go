package ehr

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/text/codes"
	"github.com/medspan/medspan/internal/text/offsets"
)

// A note is a document with what the formats need to know of it.
type note struct {
	*medspan.Document
	// id is the source's, if the document is a sentence of it.
	id, patient, encounter string

	// The rest is set by read.
	date       date
	provenance *medspan.Provenance
	statements []statement
	index      *offsets.Index
	sentences  []offsets.Span
}

func newNote(doc *medspan.Document, cfg *WriteConfig) (*note, error) {
	if err := doc.Validate(); err != nil {
		return nil, err
	}
	n := &note{Document: doc, id: cmp.Or(doc.Origin.ID, doc.ID, idUnder(doc, noteKeys))}
	n.encounter = strings.TrimPrefix(idUnder(doc, encounterKeys), "Encounter/")
	own := strings.TrimPrefix(idUnder(doc, keysOr(cfg.PatientKey, patientKeys)), "Patient/")
	given := strings.TrimPrefix(strings.TrimSpace(cfg.Patient), "Patient/")
	if own != "" && given != "" && own != given {
		return nil, errors.New("the note is of another patient than the one that was given for all")
	}
	n.patient = cmp.Or(own, given)
	return n, nil
}

func (n *note) checkPatient(cfg *WriteConfig) error {
	if n.patient == "" {
		return fmt.Errorf("%w under %q", ErrNoPatient, cmp.Or(cfg.PatientKey, patientKeys[0]))
	}
	if codes.IsRounded(n.patient) || codes.IsRounded(n.encounter) { // it would make one patient of many
		return errors.New("a spreadsheet has rounded the id of the note's patient or encounter, as in 1.23457E+11: export that column as text")
	}
	return nil
}

// read does the work that only a note which is written needs.
func (n *note) read(cfg *WriteConfig) {
	written := valueUnder(n.Document, keysOr(cfg.DateKey, dateKeys))
	n.date = parseDate(written)
	if n.date.day == "" && written+cfg.DateKey != "" {
		cfg.Warn("notes have no date that can be read in just one way, and were left undated")
	}
	n.provenance = cfg.Provenance
	if n.provenance == nil {
		n.provenance = n.Provenance()
	}
	n.index = offsets.New(n.Text)
	n.statements = statementsOf(n.Document, cfg)
}

// places returns a mention's fragments in code points of the whole note.
func (n *note) places(e *medspan.Entity) []medspan.Span {
	places := slices.Clone(e.Fragments)
	if len(places) == 0 {
		places = []medspan.Span{e.Span}
	}
	for i, s := range places {
		places[i] = medspan.Span{Start: n.Origin.Offset + n.index.Points(s.Start), End: n.Origin.Offset + n.index.Points(s.End)}
	}
	return places
}

// words returns a mention's text on one line.
func (n *note) words(e *medspan.Entity) string { return oneLine(n.TextOf(*e)) }
