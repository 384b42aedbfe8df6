package fetch

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

func serve(tb testing.TB, handler http.HandlerFunc) string {
	tb.Helper()
	server := httptest.NewServer(handler)
	tb.Cleanup(server.Close)
	return server.URL
}

// local returns a client that reaches loopback and nothing else.
func local(opts Options) *Client {
	opts.Offline, opts.AllowNets = true, []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}
	return New(opts)
}

func read(resp *Response, err error) (string, error) {
	if err != nil {
		return "", err
	}
	body, err := resp.Bytes()
	return string(body), err
}

// redirector answers /STATUS?to=URL with that redirect, and anything else with the request's secrets.
func redirector(w http.ResponseWriter, r *http.Request) {
	if status, err := strconv.Atoi(r.URL.Path[1:]); err == nil {
		http.Redirect(w, r, r.URL.Query().Get("to"), status)
		return
	}
	user, password, _ := r.BasicAuth()
	body, _ := io.ReadAll(r.Body)
	fmt.Fprint(w, user, password, r.Header.Get("Cookie"), r.Header.Get("X-Key"), string(body))
}

func TestConditionalRequest(t *testing.T) {
	const etag, modified = `W/"a b"`, "Fri, 1 Jan 2027 00:00:00 UTC"
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		w.Header().Set("ETag", etag)
		w.Header().Set("Last-Modified", modified)
		if r.Header.Get("If-None-Match") == etag && r.Header.Get("If-Modified-Since") == modified && r.UserAgent() == UserAgent {
			w.WriteHeader(http.StatusNotModified)
		}
	})
	c := local(Options{})
	first, err := c.Get(t.Context(), site)
	if err != nil || first.NotModified {
		t.Fatal(first, err)
	}
	first.Close()
	second, err := c.Do(t.Context(), Request{URL: site, ETag: first.ETag, LastModified: first.LastModified})
	if body, err := read(second, err); err != nil || !second.NotModified || body != "" {
		t.Fatal(second, err)
	}
}

func TestEncodings(t *testing.T) {
	text := strings.Repeat("feed ", 1000)
	for name, writer := range map[string]func(io.Writer) io.WriteCloser{
		"gzip": func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) },
		"br":   func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) },
		"zstd": func(w io.Writer) io.WriteCloser { z, _ := zstd.NewWriter(w); return z },
	} {
		t.Run(name, func(t *testing.T) {
			var packed bytes.Buffer
			z := writer(&packed)
			_, _ = io.WriteString(z, text)
			z.Close()
			site := serve(t, func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Encoding", name)
				_, _ = w.Write(packed.Bytes()[:packed.Len()-len(r.URL.RawQuery)])
			})
			c := local(Options{})
			if got, err := read(c.Do(t.Context(), Request{URL: site, MaxBytes: 5000})); got != text || err != nil {
				t.Errorf("got %d bytes, %v", len(got), err)
			}
			if _, err := read(c.Do(t.Context(), Request{URL: site, MaxBytes: 4999})); !errors.Is(err, ErrTooLarge) {
				t.Errorf("past the limit: %v", err)
			}
			if _, err := read(c.Get(t.Context(), site+"?cut")); err == nil || !strings.Contains(err.Error(), "damaged") {
				t.Errorf("cut short: %v", err)
			}
		})
	}
}

func TestRedirects(t *testing.T) {
	site, other := serve(t, redirector), serve(t, redirector)
	secrets := Request{Username: "u", Password: "p", Cookie: "c", Header: http.Header{"X-Key": {"k"}}}
	withUser := strings.Replace(site, "//", "//u:p@", 1)
	for _, tt := range []struct {
		name, url     string
		req           Request
		body, movedTo string
	}{
		{"permanent", site + "/301?to=/308?to=/new", Request{}, "", site + "/new"},
		{"permanent, then temporary", site + "/301?to=/302?to=/new", Request{}, "", site + "/302?to=/new"},
		{"temporary, then permanent", site + "/302?to=/301?to=/new", Request{}, "", ""},
		{"secrets stay on their host", site + "/301?to=/new", secrets, "upck", site + "/new"},
		{"secrets do not leave it", site + "/301?to=" + other, secrets, "", ""},
		{"nor come back through another", site + "/302?to=" + other + "/302?to=" + site, secrets, "", ""},
		{"a password in the address", withUser + "/301?to=/new", Request{}, "up", withUser + "/new"},
		{"a password in the address does not leave", withUser + "/301?to=" + other, Request{}, "", ""},
		{"a body follows 307", site + "/307?to=/new", Request{Method: http.MethodPost, Body: []byte("b")}, "b", ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			tt.req.URL = tt.url
			resp, err := local(Options{}).Do(t.Context(), tt.req)
			body, err := read(resp, err)
			if err != nil {
				t.Fatal(err)
			}
			if body != tt.body || resp.MovedTo != tt.movedTo || resp.URL.User != nil {
				t.Errorf("body %q, moved to %q, URL %s", body, resp.MovedTo, resp.URL)
			}
		})
	}
}

func TestFailuresAreWorded(t *testing.T) {
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/file":
			http.Redirect(w, r, "file:///feed.xml", http.StatusFound)
		case "/cut":
			w.Header().Set("Content-Length", "100")
		case "/trickle":
			for r.Context().Err() == nil {
				fmt.Fprint(w, " ")
				w.(http.Flusher).Flush()
				time.Sleep(5 * time.Millisecond)
			}
		case "/silent":
			<-r.Context().Done()
		default:
			http.NotFound(w, r)
		}
	})
	selfSigned := httptest.NewTLSServer(http.NotFoundHandler())
	defer selfSigned.Close()
	for address, want := range map[string]string{
		site + "/loop":    "loop",
		site + "/file":    "not a web address",
		site + "/cut":     "before its answer was complete",
		site + "/trickle": "timed out",
		site + "/silent":  "timed out",
		site + "/missing": "404 Not Found",
		site + "/%zz":     "not a web address",
		selfSigned.URL:    "certificate",
		strings.Replace(site, "http", "https", 1): "does not speak https",
	} {
		req := Request{URL: strings.Replace(address, "//", "//u:secret@", 1) + "?key=secret"}
		if want == "timed out" {
			req.Timeout = 50 * time.Millisecond
		}
		_, err := read(local(Options{}).Do(t.Context(), req))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v, want %q", address, err, want)
		}
	}
}

func TestTwoRequestsAtATime(t *testing.T) {
	var asked atomic.Int32
	site := serve(t, func(http.ResponseWriter, *http.Request) { asked.Add(1) })
	c := local(Options{})
	first, _ := c.Get(t.Context(), site)
	second, _ := c.Get(t.Context(), site)
	var third sync.WaitGroup
	third.Go(func() { _, _ = read(c.Get(t.Context(), site)) })
	if _, err := read(c.Get(t.Context(), serve(t, redirector))); err != nil || asked.Load() != 2 {
		t.Errorf("while two are open: %d requests, and another host gives %v", asked.Load(), err)
	}
	first.Close()
	third.Wait()
	second.Close()
	if asked.Load() != 3 || len(c.hosts.active) != 0 {
		t.Errorf("%d requests, %d hosts remembered", asked.Load(), len(c.hosts.active))
	}
}

func TestTooManyRequestsPausesTheHost(t *testing.T) {
	var asked atomic.Int32
	site := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		if asked.Add(1) == 1 {
			w.Header().Set("Retry-After", "120")
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})
	now := time.Now()
	c := local(Options{Now: func() time.Time { return now }})
	for _, path := range []string{"/a", "/b"} {
		_, err := c.Get(t.Context(), site+path)
		if e, ok := errors.AsType[*StatusError](err); !ok || !e.RetryAt.Equal(now.Add(2*time.Minute)) || asked.Load() != 1 {
			t.Fatalf("%s: %v after %d requests", path, err, asked.Load())
		}
	}
	now = now.Add(2 * time.Minute)
	if _, err := read(c.Get(t.Context(), site)); err != nil {
		t.Error(err)
	}
}

func TestWaitingHeaders(t *testing.T) {
	now := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	in := func(d time.Duration) []string { return []string{now.Add(d).Format(http.TimeFormat)} }
	for _, tt := range []struct {
		header       http.Header
		fresh, retry time.Duration
	}{
		{http.Header{"Cache-Control": {"public, Max-Age=600"}, "Age": {"60"}, "Expires": in(time.Hour)}, 9 * time.Minute, 0},
		{http.Header{"Cache-Control": {"max-age=99999999999999999999"}, "Retry-After": {"9999999"}}, maxWait, maxWait},
		{http.Header{"Cache-Control": {"max-age=600", "no-cache"}, "Retry-After": {"-5"}}, 0, 0},
		{http.Header{"Date": in(-time.Hour), "Expires": in(time.Hour), "Retry-After": in(0)}, 2 * time.Hour, time.Hour},
		{http.Header{"Expires": {"0"}, "Retry-After": in(-time.Hour)}, 0, 0},
	} {
		fresh := (&Response{Header: tt.header, Received: now}).FreshFor()
		if retry := max(retryAt(tt.header, now).Sub(now), 0); fresh != tt.fresh || retry != tt.retry {
			t.Errorf("%v: fresh for %v, retry in %v", tt.header, fresh, retry)
		}
	}
}

func TestComplete(t *testing.T) {
	for typed, want := range map[string]string{
		"\u00a0example.org/blog":        "https://example.org/blog",
		"example.org/?u=http://a":       "https://example.org/?u=http://a",
		"<http://example.org>":          "http://example.org",
		"feed://example.org/rss":        "http://example.org/rss",
		"feed:https://example.org/atom": "https://example.org/atom",
		"file:///feed.xml":              "file:///feed.xml",
	} {
		if got := Complete(typed); got != want {
			t.Errorf("Complete(%q) = %q, want %q", typed, got, want)
		}
	}
}

func TestSecretsNeverLoseEncryption(t *testing.T) {
	plain, secure := &url.URL{Scheme: "http", Host: "Example.org:80"}, &url.URL{Scheme: "https", Host: "example.org"}
	if !mayShareSecrets(plain, secure) || mayShareSecrets(secure, plain) {
		t.Error("secrets may go from http to https, and not back")
	}
}

func BenchmarkNotModified(b *testing.B) {
	site := serve(b, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNotModified) })
	c := local(Options{})
	b.ReportAllocs()
	for b.Loop() {
		resp, err := c.Do(b.Context(), Request{URL: site, ETag: `"1"`})
		if err != nil {
			b.Fatal(err)
		}
		resp.Close()
	}
}

func TestOnlyTheFirstRequestsWaitForAHostThatHangs(t *testing.T) {
	c, site := local(Options{}), serve(t, redirector)
	for range turnsPerHost {
		open, _ := c.Get(t.Context(), site)
		defer open.Close()
	}
	// If each had its own patience, these would outlast the context.
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	for range 1000 {
		if _, err := c.Do(ctx, Request{URL: site, Patience: 20 * time.Millisecond}); !errors.Is(err, ErrBusy) {
			t.Fatal(err)
		}
	}
}

func TestAnOverlongHostNamesItsLimit(t *testing.T) {
	if _, err := ParseURL("http://" + strings.Repeat("a", maxHost+1)); !errors.Is(err, ErrBadURL) || !strings.HasSuffix(err.Error(), "a host of at most 1000 bytes") {
		t.Error(err)
	}
}
