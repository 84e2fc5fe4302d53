package server

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"
	"unicode/utf8"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/internal/files/console"
)

//go:embed index.html
var indexPage string

// A Service shares one annotator among all requests. Their batching is the library's work.
type Service struct {
	annotator medspan.Annotator
	// tags says that the annotator finds entities, so that those of a request are dropped.
	tags    bool
	address string
	timeout time.Duration

	maxBody, maxInFlight int
	// ownName is the host of -addr, and hosts are those of -allow-host.
	ownName string
	hosts   []string
}

func (s Service) routes() http.Handler {
	mux, limiter := http.NewServeMux(), newLimiter(s.maxInFlight, s.maxBody, s.timeout)
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, indexPage) })
	mux.HandleFunc("GET /healthz", s.reportHealth)
	mux.Handle("POST /annotate", s.handler(limiter, jsonFormat))
	mux.Handle("POST /view", s.handler(limiter, htmlFormat))
	return http.NewCrossOriginProtection().Handler(http.MaxBytesHandler(mux, int64(s.maxBody)))
}

// check returns why the pipeline cannot answer. With no documents, it waits for no batch.
func (s Service) check(ctx context.Context) error { return s.annotator.Annotate(ctx) }

func (s Service) reportHealth(w http.ResponseWriter, r *http.Request) {
	if err := s.check(r.Context()); err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	fmt.Fprint(w, "ok\n")
}

// A format is how a route reads a note, and writes the result or an error.
type format struct {
	contentType string
	read        func(body []byte) (*medspan.Document, error)
	write       func(io.Writer, ...*medspan.Document) error
	fail        func(w http.ResponseWriter, message string, status int)
}

var (
	jsonFormat = format{"application/json", readDocument, medspan.WriteJSONL, writeJSONError}
	htmlFormat = format{"text/html; charset=utf-8", readForm, medspan.WriteHTML, http.Error}
)

func (s Service) handler(limiter *limiter, f format) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		reservation := &reservation{limiter: limiter}
		defer reservation.release()
		answer, err := s.answer(r, reservation, f)
		if err != nil {
			reservation.release()
			if errors.Is(err, errBusy) {
				w.Header().Set("Retry-After", retryAfter)
			}
			status, message := s.explain(err)
			f.fail(w, message, status)
			return
		}
		w.Header().Set("Content-Type", f.contentType)
		w.Header().Set("Cache-Control", "no-store") // the note is private
		reservation.send(w, answer)
	}
}

func (s Service) answer(r *http.Request, reservation *reservation, f format) (*answer, error) {
	body, err := reservation.receive(r)
	if err != nil {
		return nil, err
	}
	doc, err := f.read(body)
	if err != nil {
		return nil, badRequest{err}
	}
	if doc, err = s.annotate(r.Context(), doc); err != nil {
		return nil, err
	}
	return newAnswer(func(w io.Writer) error { return f.write(w, doc) })
}

func writeJSONError(w http.ResponseWriter, message string, status int) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]string{"error": message}) // it fails only if the client has gone
}

func readForm(body []byte) (*medspan.Document, error) {
	form, err := url.ParseQuery(string(body))
	return &medspan.Document{ID: "Note", Text: form.Get("text"), Language: form.Get("language")}, err
}

func readDocument(body []byte) (*medspan.Document, error) {
	text, doc := bytes.TrimPrefix(body, []byte("\ufeff")), new(medspan.Document)
	switch {
	case !utf8.Valid(text): // encoding/json would replace the bad bytes and report no error
		return nil, medspan.ErrInvalidUTF8
	case !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")):
		return nil, errors.New(`the request must be one JSON object, such as {"text":"Refiere tos."}`)
	}
	return doc, json.Unmarshal(text, doc)
}

// annotate stops when the time is up, or the client has gone.
func (s Service) annotate(ctx context.Context, doc *medspan.Document) (*medspan.Document, error) {
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	if s.tags {
		doc = medspan.Corpus{doc}.Unannotated()[0]
	}
	return doc, s.annotator.Annotate(ctx, doc)
}

type badRequest struct{ error }

func (b badRequest) Unwrap() error { return b.error }

// explain returns an error's status and message, and logs it if the fault is the server's.
func (s Service) explain(err error) (status int, message string) {
	_, tooLong := errors.AsType[*http.MaxBytesError](err)
	_, malformed := errors.AsType[badRequest](err)
	switch {
	case tooLong:
		return http.StatusRequestEntityTooLarge, fmt.Sprintf("the request has more than %d bytes", s.maxBody)
	case errors.Is(err, medspan.ErrTooLarge):
		return http.StatusRequestEntityTooLarge, err.Error()
	case errors.Is(err, errBusy):
		return http.StatusServiceUnavailable, err.Error()
	case malformed, errors.Is(err, medspan.ErrInvalidUTF8):
		return http.StatusBadRequest, err.Error()
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
		return http.StatusServiceUnavailable, fmt.Sprintf("the note was not annotated within %v", s.timeout)
	}
	console.Notef("%v", err)
	return http.StatusInternalServerError, "the server failed: see its log"
}
