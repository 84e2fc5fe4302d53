// Server shows how to put a pipeline behind HTTP: load once, and call Annotate from
// every request. The library batches the calls that come at the same time.
//
//	go run ./examples/server -model models/symptoms -terms icd10.tsv
//	curl -d '{"text":"Refiere disnea."}' http://127.0.0.1:8080/annotate
//
// It is a lesson. "medspan serve" also bounds its memory, checks the Host header and reports its health.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"log"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/medspan/medspan"
	"github.com/medspan/medspan/assertion"
	"github.com/medspan/medspan/el"
	"github.com/medspan/medspan/ner"
)

func main() {
	model := flag.String("model", "", "the `tagger`: a folder or a Hugging Face id")
	terms := flag.String("terms", "", "a terminology `file`")
	flag.Parse()
	if err := run(context.Background(), *model, *terms); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, model, terms string) error {
	tagger, err := ner.Load(ctx, model, nil)
	if err != nil {
		return err
	}
	defer tagger.Close()
	linker, err := newLinker(ctx, terms)
	if err != nil {
		return err
	}
	defer linker.Close()
	warn := sync.OnceFunc(func() { log.Print("entities got no assertion in a note whose language is unknown") })
	rules, err := assertion.NewRules(&assertion.Config{Unassessed: func(*medspan.Document) { warn() }})
	if err != nil {
		return err
	}

	// There is no authentication, so it listens on loopback alone.
	server := &http.Server{Addr: "127.0.0.1:8080", Handler: routes(medspan.Pipeline{tagger, rules, linker}), ReadTimeout: time.Minute}
	log.Print("listening on http://", server.Addr)
	return server.ListenAndServe()
}

// newLinker returns a linker with no encoder, which compares characters alone.
func newLinker(ctx context.Context, path string) (*el.Linker, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	terms, err := el.ReadTerms(file, nil)
	if err != nil {
		return nil, err
	}
	return el.New(ctx, nil, terms, nil)
}

func routes(annotator medspan.Annotator) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /annotate", func(w http.ResponseWriter, r *http.Request) {
		var doc medspan.Document
		if err := json.NewDecoder(r.Body).Decode(&doc); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		doc.Entities, doc.Extra = nil, nil // a tagger adds to those that a document has
		// The request's context ends the work if the client goes away.
		if err := annotator.Annotate(r.Context(), &doc); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = medspan.WriteJSONL(w, &doc) // it fails only if the client has gone
	})
	return http.NewCrossOriginProtection().Handler(http.MaxBytesHandler(mux, 64<<10))
}
