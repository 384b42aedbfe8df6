package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/sheaf-feeds/sheaf/internal/robots"
)

// AcceptPages is the Accept header of [Client.Page].
const AcceptPages = "text/html, application/xhtml+xml, */*;q=0.5"

// DefaultPageInterval is the least time between two page requests to one host.
const DefaultPageInterval = 500 * time.Millisecond

const (
	maxPageBytes   = 16 << 20
	robotsLifetime = 24 * time.Hour
	// sweepAbove is the number of crawls past which idle ones are forgotten.
	sweepAbove = 1024
)

// ErrDisallowed is the error for a page that robots.txt forbids.
var ErrDisallowed = errors.New("the site's robots.txt does not let Sheaf fetch this page")

// A NotYetError says that a host's next turn comes after the context's deadline.
type NotYetError struct {
	Host string
	Wait time.Duration
}

func (e *NotYetError) Error() string {
	return fmt.Sprintf("the Crawl-delay of %s allows no request for another %s", e.Host, e.Wait.Round(time.Second))
}

// Page is [Client.Do] for a page that a program, not a person, chose to fetch.
// It obeys robots.txt at each redirect, and fetches one page at a time from a
// host, at its pace. That leaves the host's other turn free for polling.
func (c *Client) Page(ctx context.Context, req Request) (*Response, error) {
	req.Accept = cmp.Or(req.Accept, AcceptPages)
	req.MaxBytes = cmp.Or(req.MaxBytes, maxPageBytes)
	return c.follow(ctx, req, c.politeExchange)
}

// Robots returns the rules of the site of req.URL, which it keeps for a day.
// A robots.txt that is absent allows everything; one that is out of order is an error.
func (c *Client) Robots(ctx context.Context, req Request) (*robots.Rules, error) {
	at, err := ParseURL(req.URL)
	if err != nil {
		return nil, err
	}
	crawl, leave, err := c.crawls.enter(ctx, Host(at))
	if err != nil {
		return nil, err
	}
	defer leave()
	return c.rules(ctx, crawl, req.Trust, at)
}

func (c *Client) politeExchange(ctx context.Context, req *Request, at *url.URL) (resp *Response, err error) {
	crawl, leave, err := c.crawls.enter(ctx, Host(at))
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			leave()
		}
	}()
	rules, err := c.rules(ctx, crawl, req.Trust, at)
	if err != nil {
		return nil, err
	}
	if !rules.Allows(at) {
		return nil, ErrDisallowed
	}
	if err := waitUntil(ctx, at.Host, crawl.next); err != nil {
		return nil, err
	}
	resp, err = c.exchange(ctx, req, at)
	// Counted from the answer, so that a host which is struggling gets more rest.
	crawl.next = time.Now().Add(max(c.opts.PageInterval, rules.Delay))
	if err != nil {
		return nil, err
	}
	resp.Body = &closeHook{resp.Body, sync.OnceFunc(leave)}
	return resp, nil
}

func waitUntil(ctx context.Context, host string, turn time.Time) error {
	if deadline, ok := ctx.Deadline(); ok && deadline.Before(turn) && ctx.Err() == nil {
		return &NotYetError{host, time.Until(turn)}
	}
	select {
	case <-time.After(time.Until(turn)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

type closeHook struct {
	io.ReadCloser
	closed func()
}

func (h *closeHook) Close() error {
	defer h.closed()
	return h.ReadCloser.Close()
}

func (c *Client) rules(ctx context.Context, crawl *crawl, trust string, at *url.URL) (*robots.Rules, error) {
	// Rules read through the operator's exemption are not shown to others.
	key := robotsKey{at.Scheme, trusts(trust, at)}
	if kept := crawl.robots[key]; c.opts.Now().Before(kept.expires) {
		return kept.rules, nil
	}
	var text []byte
	resp, err := c.Do(ctx, Request{URL: at.Scheme + "://" + at.Host + "/robots.txt", Accept: "text/plain, */*;q=0.5", Trust: trust, MaxBytes: robots.MaxBytes})
	if err == nil {
		text, err = resp.Bytes()
	}
	absent := Status(err)/100 == 4 && Status(err) != http.StatusTooManyRequests || errors.Is(err, ErrRedirectLoop)
	if err != nil && !absent && !errors.Is(err, ErrTooLarge) {
		return nil, &RobotsError{err}
	}
	rules := robots.Parse(text, robots.Agent)
	crawl.robots[key] = keptRules{rules, c.opts.Now().Add(robotsLifetime)}
	return rules, nil
}

// A RobotsError says that robots.txt could not be read, which forbids every
// page for now (RFC 9309, 2.3.1.4).
type RobotsError struct{ Err error }

func (e *RobotsError) Error() string {
	return "robots.txt cannot be read, so no page is fetched: " + e.Err.Error()
}
func (e *RobotsError) Unwrap() error { return e.Err }

// Directives reports what the X-Robots-Tag headers forbid.
func Directives(header http.Header) (noIndex, noFollow bool) {
	for _, value := range header["X-Robots-Tag"] {
		index, follow := robots.Directives(value)
		noIndex, noFollow = noIndex || index, noFollow || follow
	}
	return noIndex, noFollow
}

// crawls holds the state of page fetching at each host.
type crawls struct {
	mu     sync.Mutex
	byHost map[string]*crawl
}

type crawl struct {
	users  int           // under crawls.mu
	turn   chan struct{} // its holder owns the fields below
	next   time.Time
	robots map[robotsKey]keptRules
}

type robotsKey struct {
	scheme  string
	trusted bool
}

type keptRules struct {
	rules   *robots.Rules
	expires time.Time
}

// enter waits until no other page of the host is being fetched.
func (cs *crawls) enter(ctx context.Context, host string) (c *crawl, leave func(), err error) {
	cs.mu.Lock()
	if c = cs.byHost[host]; c == nil {
		if len(cs.byHost) > sweepAbove {
			idle := time.Now().Add(-time.Minute)
			maps.DeleteFunc(cs.byHost, func(_ string, c *crawl) bool { return c.users == 0 && c.next.Before(idle) })
		}
		c = &crawl{turn: make(chan struct{}, 1), robots: map[robotsKey]keptRules{}}
		cs.byHost[host] = c
	}
	c.users++
	cs.mu.Unlock()

	depart := func() {
		cs.mu.Lock()
		defer cs.mu.Unlock()
		c.users--
	}
	select {
	case c.turn <- struct{}{}:
		return c, func() { <-c.turn; depart() }, nil
	case <-ctx.Done():
		depart()
		return nil, nil, ctx.Err()
	}
}
