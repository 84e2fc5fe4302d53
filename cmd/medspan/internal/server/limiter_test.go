package server

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/medspan/medspan/internal/testkit/fixture"
)

// note is a request of some bytes.
func note(size int) string { return `{"text":"` + strings.Repeat("a", size-len(`{"text":""}`)) + `"}` }

func post(path, body string) string {
	return fmt.Sprintf("POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", path, len(body), body)
}

func postInChunks(body string) string {
	return fmt.Sprintf("POST /annotate HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n0\r\n\r\n", len(body), body)
}

// send writes all of a request before anything is read, as simple clients do.
func send(t *testing.T, url, request string) net.Conn {
	t.Helper()
	connection, err := net.Dial("tcp", strings.TrimPrefix(url, "http://"))
	fixture.Check(t, err)
	t.Cleanup(func() { connection.Close() })
	_, err = io.WriteString(connection, request)
	fixture.Check(t, err)
	return connection
}

func expectStatus(t *testing.T, connection net.Conn, status int) http.Header {
	t.Helper()
	response, err := http.ReadResponse(bufio.NewReader(connection), nil)
	fixture.Check(t, err)
	defer response.Body.Close()
	if text, err := io.ReadAll(response.Body); err != nil || response.StatusCode != status {
		t.Errorf("got %s %.100s %v, want %d", response.Status, text, err, status)
	}
	return response.Header
}

// blockingService returns a service whose annotations each send on started, and then wait for finish.
func blockingService(t *testing.T) (s Service, started chan bool, finish func()) {
	finished, finish := context.WithCancel(t.Context())
	started = make(chan bool, 1000)
	return Service{timeout: longTimeout, maxBody: 1 << 20, maxInFlight: defaultInFlight, annotator: annotatorFunc(func(context.Context) error {
		started <- true
		<-finished.Done()
		return nil
	})}, started, finish
}

func TestAFullServerRefusesLargeNotesAndTakesSmallOnes(t *testing.T) {
	t.Parallel()
	s, started, finish := blockingService(t)
	s.maxBody = 16 << 20 // more than -max-in-flight, and than a connection's buffers
	url, _ := start(t, s)
	admitted := []net.Conn{send(t, url, post("/annotate", note(s.maxBody)))}
	<-started

	var refused sync.WaitGroup
	for name, request := range map[string]string{
		"largest": post("/annotate", note(s.maxBody)), "least": post("/annotate", note(smallBody+1)),
		"chunks": postInChunks(note(s.maxBody)), "view": post("/view", "text="+strings.Repeat("a", 1<<20)),
	} {
		refused.Go(func() {
			t.Run(name, func(t *testing.T) {
				if expectStatus(t, send(t, url, request), 503).Get("Retry-After") == "" {
					t.Error("no Retry-After")
				}
			})
		})
	}
	for range 32 { // all reach the annotator at once, which can batch them
		admitted = append(admitted, send(t, url, post("/annotate", note(2000))), send(t, url, postInChunks(note(2000))))
		<-started
		<-started
	}
	expectAnswer(t, "GET", url+"/healthz", "", 200, "ok")
	expectStatus(t, send(t, url, post("/annotate", note(s.maxBody+1))), 413)
	refused.Wait()

	finish()
	for _, connection := range admitted {
		expectStatus(t, connection, 200)
	}
	expectStatus(t, send(t, url, postInChunks(note(s.maxBody))), 200)
}

func TestSmallNotesCountToo(t *testing.T) {
	t.Parallel()
	s, started, _ := blockingService(t)
	s.maxInFlight = 3000
	url, _ := start(t, s)
	for range 3 {
		send(t, url, post("/annotate", note(1000)))
		<-started
	}
	expectStatus(t, send(t, url, post("/annotate", note(1000))), 503)
}

func TestANoteOfUnknownLengthKeepsOnlyWhatItNeeds(t *testing.T) {
	s, started, finish := blockingService(t)
	url, _ := start(t, s)
	first := send(t, url, postInChunks(note(500_000)))
	<-started
	second := send(t, url, post("/annotate", note(500_000)))
	select {
	case <-started:
	case <-time.After(2 * maxWait):
	}
	finish()
	expectStatus(t, first, 200)
	expectStatus(t, second, 200)
}

func TestAStalledSenderGivesWayOnlyToOthers(t *testing.T) {
	t.Parallel()
	s, _, finish := blockingService(t)
	finish()
	url, _ := start(t, s)
	request := post("/annotate", note(s.maxBody))
	for _, status := range []int{200, 503} {
		stalled := send(t, url, request[:len(request)/2])
		time.Sleep(chunkTimeout + chunkTimeout/4)
		if status == 503 {
			expectStatus(t, send(t, url, request), 200)
		}
		fmt.Fprint(stalled, request[len(request)/2:])
		expectStatus(t, stalled, status)
	}
}

func TestAClientThatDoesNotReadGivesWay(t *testing.T) {
	t.Parallel()
	s, _, finish := blockingService(t)
	finish()
	s.maxBody = 16 << 20 // the answer must not fit in the connection's buffers
	url, _ := start(t, s)
	response, err := http.ReadResponse(bufio.NewReader(send(t, url, post("/annotate", note(s.maxBody)))), nil)
	fixture.Check(t, err)
	defer response.Body.Close()
	expectStatus(t, send(t, url, post("/annotate", note(1<<20))), 200)
	if _, err := io.Copy(io.Discard, response.Body); err == nil {
		t.Error("the answer held no reservation while it was written")
	}
}
