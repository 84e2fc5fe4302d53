package server

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/ehr"
	"github.com/medspan/medspan/internal/files/jsonstream"
)

// batchTypes has the content type of each format that a batch can be answered in.
var batchTypes = map[string]string{
	"json": jsonType, "jsonl": "application/x-ndjson",
	string(ehr.FHIR): "application/fhir+ndjson", string(ehr.OMOP): csvType, string(ehr.Problems): csvType,
}

// batchParameters has the formats that each parameter of the query is for, or none if it is for all.
var batchParameters = map[string][]string{"to": nil, "patient": {"fhir", "omop", "problems"}, "first-id": {"omop"}}

// readBatch finds all that is wrong with a batch before any of it is annotated.
func (s Service) readBatch(r *http.Request, body []byte) (*task, error) {
	to, cfg, err := s.readQuery(r.URL.RawQuery)
	if err != nil {
		return nil, err
	}
	t := &task{contentType: batchTypes[to], isBatch: true}
	if strings.HasPrefix(strings.ToLower(r.Header.Get("Content-Type")), "application/fhir+") {
		t.docs, err = ehr.Read(bytes.NewReader(body), &ehr.ReadConfig{Warn: func(err error) { t.warn(errors.Unwrap(err).Error()) }})
	} else {
		t.docs, err = readDocuments(body)
	}
	switch {
	case err != nil:
		return nil, err
	case to == "json":
		t.write = writeList
	case to == "jsonl":
		t.write = medspan.WriteJSONL
	default:
		cfg.Warn = t.warn
		t.write = func(w io.Writer, docs ...*medspan.Document) error { return ehr.Write(w, ehr.Format(to), docs, &cfg) }
		err = t.locate(checkNotes(t.docs, ehr.Format(to), &cfg))
	}
	return t, err
}

// readQuery refuses a parameter that would be passed over.
func (s Service) readQuery(raw string) (to string, cfg ehr.WriteConfig, err error) {
	query, err := url.ParseQuery(raw)
	to = cmp.Or(query.Get("to"), "json")
	if err != nil || batchTypes[to] == "" {
		return "", cfg, cmp.Or(err, fmt.Errorf("to takes one of %v", slices.Sorted(maps.Keys(batchTypes))))
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		formats, known := batchParameters[name]
		switch {
		case !known || len(query[name]) > 1:
			return "", cfg, fmt.Errorf("the parameters are %v, each at most once", slices.Sorted(maps.Keys(batchParameters)))
		case formats != nil && !slices.Contains(formats, to):
			return "", cfg, fmt.Errorf("%s is for to=%s", name, strings.Join(formats, " or "))
		}
	}
	cfg = s.EHR
	cfg.Patient, cfg.Date = query.Get("patient"), time.Now() // a long answer is rendered twice, and both must agree
	cfg.FirstID, err = strconv.ParseInt(cmp.Or(query.Get("first-id"), "1"), 10, 63)
	if err != nil || cfg.FirstID < 1 {
		return "", cfg, errors.New("first-id takes a positive whole number")
	}
	return to, cfg, nil
}

// readDocuments takes a JSON list of documents, or one after another as in JSONL.
func readDocuments(body []byte) (docs medspan.Corpus, err error) {
	if len(bytes.TrimSpace(body)) == 0 {
		return nil, errors.New(`the request must be JSONL, or a list such as [{"text":"Refiere tos."}]`)
	}
	for records := jsonstream.New(bytes.NewReader(body)); ; {
		record, _, err := records.Next()
		if errors.Is(err, io.EOF) {
			return docs, nil
		}
		var doc *medspan.Document
		if err == nil {
			doc, err = readDocument(record, "it")
		}
		if err == nil && doc.Text == "" && !bytes.Contains(record, []byte(`"text"`)) {
			err = errors.New(`it has no "text" key`) // a body of nothing but {} would take 600 times its size
		}
		if err != nil {
			return nil, fmt.Errorf("document %d: %w", len(docs)+1, err)
		}
		docs = append(docs, doc)
	}
}

// checkNotes returns the error of the first note that a format cannot take.
func checkNotes(docs medspan.Corpus, format ehr.Format, cfg *ehr.WriteConfig) error {
	w, err := ehr.NewWriter(io.Discard, format, cfg)
	for i := 0; i < len(docs) && err == nil; i++ {
		err = w.Check(docs[i])
	}
	return err
}

// writeList writes a JSON list, with a document on each line.
func writeList(w io.Writer, docs ...*medspan.Document) error {
	_, err := io.WriteString(w, "[")
	for i := 0; i < len(docs) && err == nil; i++ {
		if i > 0 {
			_, err = io.WriteString(w, ",")
		}
		err = cmp.Or(err, medspan.WriteJSONL(w, docs[i]))
	}
	if err == nil {
		_, err = io.WriteString(w, "]\n")
	}
	return err
}
