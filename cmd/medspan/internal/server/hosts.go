package server

import (
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/medspan/medspan/cmd/medspan/internal/cli"
)

// guardHost refuses requests for a foreign host, on loopback or once any host is
// allowed by name. A web page can point its own name at 127.0.0.1 (DNS rebinding),
// and the browser then lets it call the server, but still sends that name.
func (s Service) guardHost(listening net.Addr, next http.Handler) http.Handler {
	if !ipOf(listening).IsLoopback() && len(s.hosts) == 0 {
		return next
	}
	allowed := append([]string{"localhost", s.ownName, ""}, s.hosts...) // a health check in HTTP/1.0 may send no Host
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := hostName(r.Host)
		local, _ := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
		if ip := net.ParseIP(name); ip.IsLoopback() || ip.Equal(ipOf(local)) || slices.Contains(allowed, name) {
			next.ServeHTTP(w, r)
			return
		}
		writeJSONError(w, "the Host header does not name this server: if it should, start the server with -allow-host", http.StatusForbidden)
	})
}

func ipOf(address net.Addr) net.IP { return net.ParseIP(hostName(address.String())) }

// hostName returns the host of HOST or HOST:PORT, in the form in which names are compared.
func hostName(address string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: address}).Hostname()), ".")
}

func (s *Service) allowHosts(list string) error {
	for _, host := range cli.SplitList(list) {
		if strings.ContainsAny(host, "/* ") {
			return errors.New("want host names such as notes.example.org, with no scheme, path or wildcard")
		}
		s.hosts = append(s.hosts, hostName(host))
	}
	return nil
}
