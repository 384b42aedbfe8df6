package webtest

import (
	"crypto/rand"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/sheaf-feeds/sheaf/internal/app"
)

// A Client sends the same headers with each request, and follows no redirect.
type Client struct {
	tb     testing.TB
	base   string
	header http.Header
	// transport is the server's own, as any test server that closes hangs up the default one.
	transport http.RoundTripper
}

// Client returns one that is not signed in.
func (s *Server) Client(tb testing.TB) Client { return Client{tb, s.URL, http.Header{}, s.transport} }

// ClientOf returns one with a new API key of the user's, in the header of each API.
func (s *Server) ClientOf(tb testing.TB, u *app.User) Client {
	tb.Helper()
	_, token, err := u.CreateKey(tb.Context(), rand.Text())
	if err != nil {
		tb.Fatal(err)
	}
	return s.Client(tb).With("X-Auth-Token", token).With("Authorization", "GoogleLogin auth="+token)
}

// With returns a copy that sends one more header.
func (c Client) With(name, value string) Client {
	c.header = c.header.Clone()
	c.header.Set(name, value)
	return c
}

// WithPassword returns a copy that uses basic authentication.
func (c Client) WithPassword(name, password string) Client {
	c.header = c.header.Clone()
	(&http.Request{Header: c.header}).SetBasicAuth(name, password)
	return c
}

// A Reply is a whole response.
type Reply struct {
	Status int
	Header http.Header
	Body   string

	tb      testing.TB
	request string
}

// Do sends a request like "GET /v1/me". A body is sent as JSON, XML or a form, by how it begins.
func (c Client) Do(request, body string) Reply {
	c.tb.Helper()
	method, path, _ := strings.Cut(request, " ")
	req, err := http.NewRequestWithContext(c.tb.Context(), method, c.base+path, strings.NewReader(body))
	if err != nil {
		c.tb.Fatal(err)
	}
	switch {
	case strings.HasPrefix(body, "{"):
		req.Header.Set("Content-Type", "application/json")
	case strings.HasPrefix(body, "<"):
		req.Header.Set("Content-Type", "text/xml")
	case body != "":
		req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	maps.Copy(req.Header, c.header)
	req.Host = c.header.Get("Host")
	resp, err := c.transport.RoundTrip(req)
	if err != nil {
		c.tb.Fatalf("%s: %v", request, err)
	}
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	if err != nil {
		c.tb.Fatalf("%s: %v", request, err)
	}
	return Reply{resp.StatusCode, resp.Header, string(text), c.tb, request}
}

// Get is Do for a GET that must succeed.
func (c Client) Get(path string) Reply {
	c.tb.Helper()
	return c.Do("GET "+path, "").Want(http.StatusOK)
}

// Want ends the test unless the reply has the status, and each of the texts.
func (r Reply) Want(status int, texts ...string) Reply {
	r.tb.Helper()
	if r.Status != status {
		r.tb.Fatalf("%s: status %d, want %d: %.500s", r.request, r.Status, status, r.Body)
	}
	for _, text := range texts {
		if !strings.Contains(r.Body, text) {
			r.tb.Fatalf("%s: no %q in %.2000s", r.request, text, r.Body)
		}
	}
	return r
}

// JSON decodes a reply.
func JSON[T any](r Reply) (value T) {
	r.tb.Helper()
	if err := json.Unmarshal([]byte(r.Body), &value); err != nil {
		r.tb.Fatalf("%s: %v in %.500s", r.request, err, r.Body)
	}
	return value
}
