//go:build linux

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
)

const documentSize = 10e6

// A job is a command line. A server's has a route, to which the document is sent.
type job struct{ name, args, route string }

func jobs() []job {
	const tag, link = " -model TAGGER -threads 1", " -terms terms.txt"
	const serve = "serve -addr 127.0.0.1:0 -max-body 64MB -timeout 1h" + tag + link
	all := []job{
		{name: "tag to jsonl", args: "annotate -o out in.txt" + tag},
		{name: "stats", args: "convert -stats in.txt"},
		{name: "sentences", args: "convert -sentences -o out in.txt"},
		{"serve /annotate", serve, "/annotate"},
		{"serve /view", serve, "/view"},
	}
	for _, format := range []string{"jsonl", "brat", "conll", "pubtator", "tsv", "bioc", "bioc-json", "html"} {
		output := " -o out -to " + format + " in.txt"
		all = append(all, job{name: "convert to " + format, args: "convert" + output}, job{name: "link to " + format, args: "annotate" + tag + link + output})
	}
	return all
}

// measureMemory prints each job's peak resident memory, less that for a text of one
// line, as a multiple of the document's size.
func measureMemory(ctx context.Context) error {
	w, err := newWorkspace(ctx)
	defer os.RemoveAll(string(w))
	if err != nil {
		return err
	}
	for _, j := range jobs() {
		for _, s := range shapes {
			name := s.name + ": " + j.name
			if s.file != "in.txt" || !only.MatchString(name) {
				continue
			}
			empty, err := j.run(ctx, w, shapes[0], len(shapes[0].repeated))
			if err != nil {
				return err
			}
			used, err := j.run(ctx, w, s, documentSize)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			fmt.Printf("%-40s %6.1f times %6.1f s of CPU\n", name, float64(peakBytes(used)-peakBytes(empty))/documentSize, cpuSeconds(used))
		}
	}
	return nil
}

func (j job) run(ctx context.Context, w workspace, s shape, size int) (*os.ProcessState, error) {
	if j.route != "" {
		return j.serve(ctx, w, s, size)
	}
	if err := errors.Join(os.RemoveAll(w.path("out")), s.write(w.path(s.file), size)); err != nil {
		return nil, err
	}
	return w.run(ctx, j.args)
}

// serve starts a server, sends it one document and stops it.
func (j job) serve(ctx context.Context, w workspace, s shape, size int) (*os.ProcessState, error) {
	server := w.command(ctx, j.args)
	messages, err := server.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := server.Start(); err != nil {
		return nil, err
	}
	err = errors.New("the server did not start")
	for lines := bufio.NewScanner(messages); lines.Scan(); {
		if _, address, ok := strings.Cut(lines.Text(), "listening on "); ok {
			err = j.post(ctx, address, s, size)
			break
		}
	}
	_, _ = server.Process.Kill(), server.Wait() // the error says that it was killed
	return server.ProcessState, err
}

func (j job) post(ctx context.Context, address string, s shape, size int) error {
	prefix, suffix, escape := "text=", "", url.QueryEscape
	if j.route == "/annotate" {
		prefix, suffix, escape = `{"text":"`, `"}`, func(text string) string {
			quoted, _ := json.Marshal(text) // a string always marshals
			return string(quoted[1 : len(quoted)-1])
		}
	}
	body, sink := io.Pipe()
	go func() {
		sink.CloseWithError(repeat(sink, prefix+escape(s.start), escape(s.repeated), size/len(s.repeated), suffix))
	}()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address+j.route, body)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return err
}
