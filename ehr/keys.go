package ehr

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/table"
)

// The usual keys, best first. A bare "patient" is not among them, as it may hold a name.
var (
	patientKeys = strings.Fields(`patient_id person_id subject_id pat_id id_paciente paciente_id id_patient id_paziente paziente_id id_utente mrn nhc ipp`)
	dateKeys    = strings.Fields(`date note_datetime note_date datetime chart_time chart_date document_date fecha fecha_nota date_note data_nota data`)

	encounterKeys = strings.Fields(`encounter_id visit_occurrence_id`)
	noteKeys      = []string{"note_id"}
)

func keysOr(given string, usual []string) []string {
	if given != "" {
		return []string{given}
	}
	return usual
}

// valueUnder returns the value of the first key that has one, in Meta or among the
// user's own keys. Case and punctuation do not count, so patient_id finds PatientID.
func valueUnder(doc *medspan.Document, keys []string) string {
	values := map[string]string{}
	add := func(key, value string) {
		key, value = table.Fold(key), strings.TrimSpace(value)
		if values[key] == "" && !isMissing(value) {
			values[key] = value
		}
	}
	for _, key := range slices.Sorted(maps.Keys(doc.Meta)) {
		add(key, doc.Meta[key])
	}
	for _, key := range slices.Sorted(maps.Keys(doc.Custom)) {
		add(key, scalar(doc.Custom[key]))
	}
	for _, key := range keys {
		if value := values[table.Fold(key)]; value != "" {
			return value
		}
	}
	return ""
}

// isMissing knows how exports spell an empty cell. Taken for an id, it would make one patient of many.
func isMissing(value string) bool {
	return slices.Contains([]string{"", "null", "none", "nan", "nat", "na", "n/a", "<na>", `\n`, "-"}, strings.ToLower(value))
}

// scalar returns a JSON string's content, a number as it is written, and "" for anything else.
func scalar(value json.RawMessage) string {
	if bytes.IndexAny(value, "-0123456789") == 0 {
		return string(value)
	}
	var text string
	_ = json.Unmarshal(value, &text)
	return text
}

// wholeFloat matches what a data frame makes of an integer in a column with gaps.
var wholeFloat = regexp.MustCompile(`^\d+\.0$`)

func idUnder(doc *medspan.Document, keys []string) string {
	id := valueUnder(doc, keys)
	if wholeFloat.MatchString(id) {
		return strings.TrimSuffix(id, ".0")
	}
	return id
}
