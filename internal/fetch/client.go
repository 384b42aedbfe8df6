// Package fetch is all of Sheaf's outgoing HTTP: the address guard, limits of
// time and size, conditional requests, and good manners toward each host.
//
// Its errors are written for users, and never hold a path, a query or a
// credential.
package fetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"sync"
	"time"
)

// UserAgent is how Sheaf introduces itself.
const UserAgent = "Sheaf/1 (+https://github.com/sheaf-feeds/sheaf)"

// AcceptFeeds is the Accept header of a request that names none.
const AcceptFeeds = "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8"

// The limits of a [Client] whose [Options] name none.
const (
	DefaultTimeout  = 30 * time.Second
	DefaultMaxBytes = 64 << 20
)

const maxRedirects = 10

// Options configure a [Client]. The zero value reaches public hosts only.
type Options struct {
	// AllowNets are private ranges that any request may reach.
	AllowNets []netip.Prefix
	// Unguarded reaches every address, and honours HTTPS_PROXY and its kin. It
	// is for commands that fetch what their own user names.
	Unguarded bool
	// Offline looks up no name and contacts nothing beyond loopback. It does
	// not open loopback.
	Offline bool
	// Proxy carries every request, unless Offline is set.
	Proxy *url.URL
	// Timeout is how long a host may keep a request waiting. A body that keeps
	// arriving earns more time, and time spent in the caller does not count.
	Timeout time.Duration
	// MaxBytes bounds a body, before and after decompression.
	MaxBytes int64
	// PageInterval replaces [DefaultPageInterval].
	PageInterval time.Duration
	// Now is the clock for Retry-After and freshness.
	Now func() time.Time
}

// A Client makes requests. It is safe for concurrent use, and its manners hold
// only among the requests that share it.
type Client struct {
	opts  Options
	guard guard
	// The two never share a connection, so that a request cannot pass the
	// guard on one that the operator's source opened.
	guarded, trusted *http.Transport
	hosts            hosts
	crawls           crawls
	gzips            sync.Pool
}

// New returns a client.
func New(opts Options) *Client {
	opts.Timeout = cmp.Or(opts.Timeout, DefaultTimeout)
	opts.MaxBytes = cmp.Or(opts.MaxBytes, DefaultMaxBytes)
	opts.PageInterval = cmp.Or(opts.PageInterval, DefaultPageInterval)
	if opts.Now == nil {
		opts.Now = time.Now
	}
	if opts.Offline {
		opts.Proxy = nil
	}
	c := &Client{opts: opts, guard: newGuard(opts.AllowNets)}
	c.hosts.active, c.hosts.paused = map[string]*host{}, map[string]time.Time{}
	c.crawls.byHost = map[string]*crawl{}
	c.guarded, c.trusted = c.newTransport(true), c.newTransport(false)
	return c
}

// Close drops idle connections.
func (c *Client) Close() {
	c.guarded.CloseIdleConnections()
	c.trusted.CloseIdleConnections()
}

// A Request is a GET unless it names another Method.
type Request struct {
	// URL is http or https. A user name and password in it count as Username
	// and Password.
	URL    string
	Method string
	// Body, of the ContentType, follows only a 307 or 308 redirect.
	Body        []byte
	ContentType string
	Accept      string
	UserAgent   string
	// ETag and LastModified are those of the copy in hand.
	ETag, LastModified string

	// Username, Password, Cookie and Header go to the URL's own host only, and
	// never from https to http.
	Username, Password string
	Cookie             string
	Header             http.Header

	// Trust is an address that the operator named. Its host and port are
	// exempt from the guard.
	Trust string
	// StayOnSite makes a redirect to another site fail with [ErrOffSite].
	StayOnSite bool
	// NoRedirects makes any redirect a *[StatusError].
	NoRedirects bool
	// Patience, if set, is how long after the host's last turn began to wait for the
	// next before failing with [ErrBusy]. A host that has asked for a pause is then busy too.
	Patience time.Duration
	// Timeout and MaxBytes replace the client's.
	Timeout  time.Duration
	MaxBytes int64
}

func (r *Request) hasSecrets() bool {
	return r.Username != "" || r.Password != "" || r.Cookie != "" || len(r.Header) > 0
}

func (r *Request) dropSecrets() { r.Username, r.Password, r.Cookie, r.Header = "", "", "", nil }

func (r *Request) adoptUser(user *url.Userinfo) {
	if user != nil && r.Username == "" && r.Password == "" {
		r.Username = user.Username()
		r.Password, _ = user.Password()
	}
}

// Get is [Client.Do] for a bare address.
func (c *Client) Get(ctx context.Context, address string) (*Response, error) {
	return c.Do(ctx, Request{URL: address})
}

// Do sends a request and follows its redirects. An answer other than 2xx or 304
// is a *[StatusError].
//
// An open response holds one of its host's two turns: close it before asking
// the same host for more.
func (c *Client) Do(ctx context.Context, req Request) (*Response, error) {
	return c.follow(ctx, req, c.exchange)
}

// An exchanger sends one request to one address, whatever the answer.
type exchanger func(context.Context, *Request, *url.URL) (*Response, error)

func (c *Client) follow(ctx context.Context, req Request, exchange exchanger) (*Response, error) {
	at, err := ParseURL(req.URL)
	if err != nil {
		return nil, err
	}
	user := at.User
	req.adoptUser(user)
	at.User = nil

	movedTo, permanent := "", true
	for range maxRedirects + 1 {
		resp, err := exchange(ctx, &req, at)
		if err != nil {
			return nil, err
		}
		if resp.Status/100 == 2 || resp.NotModified {
			resp.MovedTo = movedTo
			return resp, nil
		}
		if req.NoRedirects || !redirects(req.Method, resp) {
			err := c.refusal(resp) // first, so that no waiting request slips in before a pause
			if req.Method == http.MethodPost && resp.MediaType() == "text/plain" {
				reason, _ := io.ReadAll(io.LimitReader(resp.Body, 1<<10)) // as much as came
				err.Reason = string(reason)
			}
			resp.discard()
			return nil, err
		}
		resp.discard()
		next, err := at.Parse(resp.Header.Get("Location"))
		if err == nil {
			next, err = ParseURL(next.String())
		}
		if err != nil {
			return nil, errors.New(at.Host + " redirects to something that is not a web address")
		}
		if req.StayOnSite && !SameSite(at, next) {
			return nil, ErrOffSite
		}
		next.User = nil
		if req.hasSecrets() && !mayShareSecrets(at, next) {
			req.dropSecrets()
			// Storing the new address would send them there next time.
			permanent = false
		}
		permanent = permanent && (resp.Status == http.StatusMovedPermanently || resp.Status == http.StatusPermanentRedirect)
		if permanent {
			moved := *next
			moved.User = user
			movedTo = moved.String()
		}
		at = next
	}
	return nil, ErrRedirectLoop
}

// redirects reports whether resp sends the request elsewhere. A POST is never
// turned into a GET, which would seem to succeed while delivering nothing.
func redirects(method string, resp *Response) bool {
	if resp.Header.Get("Location") == "" {
		return false
	}
	switch resp.Status {
	case http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return true
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther:
		return method == "" || method == http.MethodGet || method == http.MethodHead
	}
	return false
}

// refusal turns an unsuccessful answer into an error, and obeys a 429.
func (c *Client) refusal(resp *Response) *StatusError {
	err := &StatusError{Host: Host(resp.URL), Status: resp.Status, RetryAt: retryAt(resp.Header, resp.Received)}
	if resp.Status == http.StatusTooManyRequests {
		c.hosts.pause(err.Host, err.RetryAt)
	}
	return err
}

func (c *Client) exchange(ctx context.Context, req *Request, at *url.URL) (*Response, error) {
	transport := c.guarded
	if c.opts.Unguarded || trusts(req.Trust, at) {
		transport = c.trusted
	}
	release, err := c.hosts.acquire(ctx, Host(at), req.Patience, c.opts.Now)
	if err != nil {
		return nil, err
	}
	call := startCall(ctx, at.Host, cmp.Or(req.Timeout, c.opts.Timeout), release)
	answer, err := transport.RoundTrip(req.build(at).WithContext(call.ctx)) //nolint:bodyclose // the call closes it
	if errors.Is(err, errNoTunnel) {
		answer, err = c.trusted.RoundTrip(req.build(at).WithContext(call.ctx)) //nolint:bodyclose // the call closes it
	}
	if err := call.answered(answer, err); err != nil {
		return nil, err
	}
	resp := newResponse(at, answer, c.opts.Now())
	resp.Body = &body{
		call:     call,
		encoding: answer.Header.Get("Content-Encoding"),
		limit:    cmp.Or(req.MaxBytes, c.opts.MaxBytes),
		gzips:    &c.gzips,
	}
	return resp, nil
}

func (r *Request) build(at *url.URL) *http.Request {
	header := make(http.Header, 8)
	set := func(name, value string) {
		if value != "" {
			header[name] = []string{value}
		}
	}
	set("User-Agent", cmp.Or(r.UserAgent, UserAgent))
	set("Accept", cmp.Or(r.Accept, AcceptFeeds))
	set("Accept-Encoding", "gzip, br, zstd")
	set("Content-Type", r.ContentType)
	set("If-None-Match", r.ETag)
	set("If-Modified-Since", r.LastModified)
	set("Cookie", r.Cookie)
	maps.Copy(header, r.Header)

	out := &http.Request{Method: cmp.Or(r.Method, http.MethodGet), URL: at, Header: header}
	if r.Username != "" || r.Password != "" {
		out.SetBasicAuth(r.Username, r.Password)
	}
	if len(r.Body) > 0 {
		out.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(r.Body)), nil }
		out.Body, _ = out.GetBody()
		out.ContentLength = int64(len(r.Body))
	}
	return out
}
