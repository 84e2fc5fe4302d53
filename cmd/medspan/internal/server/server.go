// Server annotates notes over HTTP, with one pipeline for all requests.
package main

import (
	"context"
	"errors"
	"flag"
	"net"
	"net/http"
	"time"

	"github.com/medspan/medspan/examples/internal/cli"
	"github.com/medspan/medspan/examples/internal/linking"
)

const usage = `
Usage: server -model M [-terms FILE... | -linker DIR] [-encoder M] [-addr HOST:PORT]

Server annotates notes over HTTP. It takes the models as annotate does.

  GET  /           a page to paste a note into
  POST /annotate   one document in JSON, as a line of JSONL has it
  GET  /healthz    200 while the models can answer, and otherwise 503 with the cause

It has no authentication and no TLS, so it listens on loopback unless -addr says
otherwise. There it refuses requests for other host names than its own and those
of -allow-host. Past -max-in-flight, a request waits briefly and then gets 503.
Ctrl-C or SIGTERM lets the running requests finish.

  server -model models/symptoms -linker models/icd10
  curl -d '{"text":"Refiere disnea."}' http://127.0.0.1:8080/annotate
`

func main() { cli.Main(run) }

func run(ctx context.Context) error {
	models := linking.PipelineFlags(cli.InputFlags())
	s := service{maxBody: 1 << 20, maxInFlight: defaultInFlight}
	address := flag.String("addr", "127.0.0.1:8080", "the `address` to listen on")
	flag.DurationVar(&s.timeout, "timeout", time.Minute, "the most `time` for annotating a request, and for reading it")
	flag.Var((*cli.Size)(&s.maxBody), "max-body", "the largest request, in `bytes` or as 4MB")
	flag.Var((*cli.Size)(&s.maxInFlight), "max-in-flight", "the most `bytes` of requests in progress; they can take 700 times their size in memory")
	flag.Func("allow-host", "a `list` of more host names to answer to, such as a reverse proxy's; may repeat", s.allowHosts)
	if args := cli.Parse(usage); len(args) > 0 {
		return cli.Usagef("%s is no flag: the notes come in requests", args[0])
	}
	if s.timeout <= 0 {
		return cli.Usagef("-timeout must be positive")
	}
	pipeline, closeModels, err := models.Open(ctx, cli.Progress())
	if err != nil {
		return err
	}
	defer closeModels()
	s.annotator, s.tags = pipeline, models.Tags()
	if err := s.check(ctx); err != nil { // it also reads a saved linker's index
		return err
	}

	listener, err := net.Listen("tcp", *address)
	if err != nil {
		return err
	}
	s.ownName = hostName(*address)
	cli.Notef("listening on http://%s", listener.Addr())
	return s.serve(ctx, listener)
}

// serve answers requests until ctx ends, and then waits for those that are running.
func (s service) serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler:           s.guardHost(listener.Addr(), s.routes()),
		ReadHeaderTimeout: min(s.timeout, 10*time.Second),
		ReadTimeout:       s.timeout,
		WriteTimeout:      3 * s.timeout, // it covers reading, annotating and writing
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return errors.Join(err, server.Close())
	case <-ctx.Done():
		return server.Shutdown(context.WithoutCancel(ctx)) // the time-outs bound the wait
	}
}
