package fetch

import (
	"bytes"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// maxWait caps Retry-After and freshness, so that one slip cannot silence a source.
const maxWait = 24 * time.Hour

// A Response is a successful answer. The caller closes it.
type Response struct {
	// URL is the address that answered, after redirects and without credentials.
	URL *url.URL
	// MovedTo is where an unbroken run of 301 and 308 redirects led, or "".
	// A request with credentials is never reported as moved to another host.
	MovedTo string

	Status int
	// NotModified says that the copy in hand is current. The body is then empty.
	NotModified bool
	Header      http.Header
	// ETag and LastModified are exactly as sent, for the next request.
	ETag, LastModified string
	Received           time.Time
	// Body is decompressed, and fails with [ErrTooLarge] or [ErrTimeout] at a limit.
	Body io.ReadCloser

	length int64 // as sent; -1 if unknown
}

func newResponse(at *url.URL, answer *http.Response, now time.Time) *Response {
	return &Response{
		URL:          at,
		Status:       answer.StatusCode,
		NotModified:  answer.StatusCode == http.StatusNotModified,
		Header:       answer.Header,
		ETag:         answer.Header.Get("Etag"),
		LastModified: answer.Header.Get("Last-Modified"),
		Received:     now,
		length:       answer.ContentLength,
	}
}

// Close ends the request. It may be called more than once.
func (r *Response) Close() error { return r.Body.Close() }

// Bytes reads the whole body and closes it.
func (r *Response) Bytes() ([]byte, error) {
	defer r.Close()
	var buf bytes.Buffer
	buf.Grow(int(min(r.length, 1<<20)) + bytes.MinRead)
	_, err := buf.ReadFrom(r.Body)
	return buf.Bytes(), err
}

// discard closes the response, after reading a short body so that its
// connection can be used again.
func (r *Response) discard() {
	if r.length > 0 && r.length <= 16<<10 {
		_, _ = io.CopyN(io.Discard, r.Body, 64<<10) // a failure costs only the connection
	}
	_ = r.Close()
}

// MediaType returns Content-Type in lower case, without parameters.
func (r *Response) MediaType() string {
	mediaType, _, _ := strings.Cut(r.Header.Get("Content-Type"), ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}

// Charset returns the character set that Content-Type names, or "".
func (r *Response) Charset() string { return Charset(r.Header) }

// FreshFor returns how long Cache-Control or Expires say that the answer stays
// current (RFC 9111, 4.2), at most a day.
func (r *Response) FreshFor() time.Duration {
	lifetime := time.Duration(0)
	if expires, err := http.ParseTime(r.Header.Get("Expires")); err == nil {
		lifetime = expires.Sub(serverTime(r.Header, r.Received))
	}
	for directive := range strings.SplitSeq(strings.Join(r.Header["Cache-Control"], ","), ",") {
		switch name, value, _ := strings.Cut(strings.TrimSpace(directive), "="); strings.ToLower(name) {
		case "no-store":
			return 0
		case "no-cache":
			if value == "" {
				return 0
			}
		case "max-age":
			lifetime = seconds(strings.Trim(value, `"`))
		}
	}
	return min(max(max(lifetime, 0)-seconds(r.Header.Get("Age")), 0), maxWait)
}

// retryAt reads Retry-After, in seconds or as a date. It is zero if there is none.
func retryAt(h http.Header, now time.Time) time.Time {
	value := h.Get("Retry-After")
	wait := seconds(value)
	if date, err := http.ParseTime(value); err == nil {
		wait = date.Sub(serverTime(h, now))
	}
	if wait <= 0 {
		return time.Time{}
	}
	return now.Add(min(wait, maxWait))
}

// serverTime is the clock against which a server's dates are read.
func serverTime(h http.Header, now time.Time) time.Time {
	if date, err := http.ParseTime(h.Get("Date")); err == nil {
		return date
	}
	return now
}

// seconds reads a count of seconds: 0 if it is none, the greatest if it is too great.
func seconds(s string) time.Duration {
	if s == "" {
		return 0
	}
	n, _ := strconv.ParseUint(s, 10, 31)
	return time.Duration(n) * time.Second
}
