package fetch

import (
	"context"
	"net/http"
)

// For returns the request as it applies to another address that the same work
// leads to: without validators, and without secrets unless the host is the same.
func (r Request) For(address string) Request {
	from, errFrom := ParseURL(r.URL)
	to, errTo := ParseURL(address)
	r.URL, r.ETag, r.LastModified = address, "", ""
	if errFrom != nil || errTo != nil || !mayShareSecrets(from, to) {
		r.dropSecrets()
	} else {
		r.adoptUser(from.User)
	}
	return r
}

// A Session sends GET requests in the shape of [http.Client], for public
// packages, with the credentials and the trust of one [Request].
type Session struct {
	send  func(context.Context, Request) (*Response, error)
	first Request
}

// Session returns a session for first.URL and what it leads to.
func (c *Client) Session(first Request) Session { return Session{c.Do, first} }

// PoliteSession is [Client.Session] with the manners of [Client.Page].
func (c *Client) PoliteSession(first Request) Session { return Session{c.Page, first} }

// Do fetches r.URL. An unsuccessful status is an error, as with [Client.Do].
func (s Session) Do(r *http.Request) (*http.Response, error) {
	req := s.first.For(r.URL.String())
	req.Accept = r.Header.Get("Accept")
	resp, err := s.send(r.Context(), req)
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: resp.Status, Header: resp.Header, Body: resp.Body, Request: &http.Request{URL: resp.URL}}, nil
}
