package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	// ErrUnreachable is the cause of errors about a hub that cannot be asked.
	ErrUnreachable = errors.New("the hub is out of reach")
	errNoFile      = errors.New("the hub has no such file")

	commitPattern = regexp.MustCompile(`^[0-9a-f]{40}$`)
	hashPattern   = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)
)

const (
	connectTimeout  = 5 * time.Second
	defaultPatience = 30 * time.Second
	maxRedirects    = 10
)

var transport = &http.Transport{
	Proxy:               http.ProxyFromEnvironment,
	DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
	TLSHandshakeTimeout: connectTimeout,
	IdleConnTimeout:     defaultPatience,
	DisableCompression:  true, // sizes and hashes are those of the plain file
}

// A client speaks to the hub.
type client struct {
	endpoint *url.URL
	token    string
	offline  bool
	patience time.Duration // how long the server may stay silent
}

func clientFromEnv() (*client, error) {
	endpoint, err := url.Parse(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"))
	if err != nil || endpoint.Host == "" {
		return nil, errors.New("HF_ENDPOINT is not a URL such as https://example.org")
	}
	c := &client{
		endpoint: endpoint,
		token:    strings.TrimSpace(os.Getenv("HF_TOKEN")),
		offline:  slices.Contains([]string{"1", "on", "yes", "true"}, strings.ToLower(os.Getenv("HF_HUB_OFFLINE"))),
		patience: defaultPatience,
	}
	if patience, err := time.ParseDuration(os.Getenv("HF_HUB_DOWNLOAD_TIMEOUT") + "s"); err == nil && patience > 0 {
		c.patience = patience
	}
	return c, nil
}

// A remoteFile is a download that has begun, with what the hub says of it.
type remoteFile struct {
	io.ReadCloser
	commit string // or ""
	hash   string // SHA-256 of a large file, Git's SHA-1 of a small one, or ""
	size   int64  // or -1
}

// mainCommit returns the newest commit of a model.
func (c *client) mainCommit(ctx context.Context, id string) (string, error) {
	response, err := c.send(ctx, http.MethodHead, id, "main", "config.json")
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	commit := c.describe(response).commit
	switch err := c.refusal(response, id); {
	case errors.Is(err, errNoFile) && commit == "":
		return "", errors.New("the hub has no model of that id with a config.json: check the spelling")
	case err != nil && !errors.Is(err, errNoFile):
		return "", err
	case commit == "":
		return "", fmt.Errorf("%s does not answer like a model hub: check HF_ENDPOINT and any proxy", c.endpoint.Host)
	}
	return commit, nil
}

// get begins a download.
func (c *client) get(ctx context.Context, id, commit, name string) (*remoteFile, error) {
	response, err := c.send(ctx, http.MethodGet, id, commit, name)
	if err != nil {
		return nil, err
	}
	if err := c.refusal(response, id); err != nil {
		response.Body.Close()
		return nil, err
	}
	return c.describe(response), nil
}

// send makes a request and follows its redirects.
func (c *client) send(ctx context.Context, method, id, revision, name string) (*http.Response, error) {
	if c.offline {
		return nil, fmt.Errorf("%w while HF_HUB_OFFLINE is set", ErrUnreachable)
	}
	target := c.endpoint.JoinPath(id, "resolve", revision, (&url.URL{Path: name}).EscapedPath())
	watch := startWatchdog(ctx, c.patience)
	request, err := http.NewRequestWithContext(watch.ctx, method, target.String(), nil)
	if err != nil {
		watch.stop()
		return nil, err
	}
	request.Header.Set("User-Agent", "medspan")
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := (&http.Client{Transport: transport, CheckRedirect: c.checkRedirect}).Do(request)
	if err != nil {
		watch.stop()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		// The inner error leaves out the URL, which after a redirect holds a signature.
		return nil, fmt.Errorf("%w (%w): check the network, or give a model folder", ErrUnreachable, errors.Unwrap(err))
	}
	response.Body = watchedBody{response.Body, watch}
	return response, nil
}

// checkRedirect keeps the token from other hosts. By itself, net/http would
// pass it on to subdomains and to other ports.
func (c *client) checkRedirect(next *http.Request, earlier []*http.Request) error {
	if len(earlier) >= maxRedirects {
		return errors.New("too many redirects")
	}
	if !c.isHub(next.URL) {
		next.Header.Del("Authorization")
	}
	return nil
}

func (c *client) isHub(u *url.URL) bool {
	return u.Scheme == c.endpoint.Scheme && u.Host == c.endpoint.Host
}

// describe gathers a file's description from a response and the redirects that
// led to it. The hub describes a large file as it redirects to a content
// network, whose own ETag is no hash of the file.
func (c *client) describe(last *http.Response) *remoteFile {
	file := &remoteFile{ReadCloser: last.Body, size: last.ContentLength}
	etag := ""
	if c.isHub(last.Request.URL) {
		etag = last.Header.Get("ETag")
	}
	for response := last; response != nil; response = response.Request.Response {
		etag = cmp.Or(response.Header.Get("X-Linked-Etag"), etag)
		if size, err := strconv.ParseInt(response.Header.Get("X-Linked-Size"), 10, 64); err == nil {
			file.size = size
		}
		if commit := response.Header.Get("X-Repo-Commit"); commitPattern.MatchString(commit) {
			file.commit = commit
		}
	}
	file.hash = hashPattern.FindString(strings.Trim(strings.TrimPrefix(etag, "W/"), `"`))
	return file
}

// refusal explains a response that is not a success.
func (c *client) refusal(response *http.Response, id string) error {
	status, code := response.StatusCode, response.Header.Get("X-Error-Code")
	switch {
	case status == http.StatusOK:
		return nil
	case status == http.StatusTooManyRequests, status >= http.StatusInternalServerError:
		return fmt.Errorf("%w (%s): try again later", ErrUnreachable, response.Status)
	case code == "GatedRepo":
		return fmt.Errorf("the hub's model is gated: ask for access at %s, and set HF_TOKEN", c.endpoint.JoinPath(id).Redacted())
	case code == "EntryNotFound", code == "" && status == http.StatusNotFound && c.isHub(response.Request.URL):
		return errNoFile // mirrors send no error code
	case code == "RepoNotFound", status == http.StatusUnauthorized, status == http.StatusForbidden:
		return fmt.Errorf("the hub has no public model of that id (%s): check the spelling, or set HF_TOKEN for a private one", response.Status)
	}
	return fmt.Errorf("the hub answers %s", strings.TrimSpace(response.Status+" "+code))
}
