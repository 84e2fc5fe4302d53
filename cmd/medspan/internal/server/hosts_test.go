package server

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/medspan/medspan/internal/testkit/fixture"
)

func TestForeignHostsAreRefusedOnLoopback(t *testing.T) {
	s := newService(t)
	s.ownName = hostName("Workstation:8080")
	fixture.Check(t, s.allowHosts("Notes.example.org:443, proxy"))
	url, _ := start(t, s)
	for status, hosts := range map[int][]string{
		200: {"localhost", "LocalHost.:80", "127.0.0.1", "127.0.0.1:1", "[::1]", "[::1]:8080", "workstation", "notes.example.org", "proxy:8443"},
		403: {"evil.example", "evil.example:8080", "localhost.evil.example", "127.0.0.1.evil.example", "example.org", "192.0.2.1"},
	} {
		for _, host := range hosts {
			for _, route := range []string{"GET /", "GET /healthz", "POST /annotate", "POST /view"} {
				t.Run(host+" "+route, func(t *testing.T) {
					expectStatus(t, send(t, url, route+" HTTP/1.1\r\nHost: "+host+"\r\nContent-Length: 11\r\n\r\n"+`{"text":""}`), status)
				})
			}
		}
	}
	expectStatus(t, send(t, url, "GET /healthz HTTP/1.0\r\n\r\n"), 200)
	if s.allowHosts("https://notes.example.org") == nil {
		t.Error("a URL is taken for a host")
	}
}

// The requests go straight to the handler, with no socket.
func TestElsewhereHostsAreCheckedOnlyOnceOneIsNamed(t *testing.T) {
	ctx := context.WithValue(t.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1)})
	for _, c := range []struct {
		allowed []string
		host    string
		status  int
	}{
		{nil, "notes.example.org", 200},
		{[]string{"proxy"}, "notes.example.org", 403},
		{[]string{"proxy"}, "192.0.2.1:8080", 200},
	} {
		s, answer := Service{hosts: c.allowed}, httptest.NewRecorder()
		s.guardHost(&net.TCPAddr{IP: net.IPv6zero}, s.routes()).ServeHTTP(answer, httptest.NewRequestWithContext(ctx, "GET", "http://"+c.host+"/", nil))
		if answer.Code != c.status {
			t.Errorf("%v: got %d", c, answer.Code)
		}
	}
}
