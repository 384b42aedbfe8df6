package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"syscall"
	"time"
)

// The failures that callers may want to tell apart.
var (
	ErrBadURL       = errors.New("not a web address: it must begin with http:// or https:// and name a host")
	ErrPrivate      = errors.New("a private or local address, which this server may not contact unless its operator opens the range with --allow-net")
	ErrOffline      = errors.New("out of reach while the server runs with --offline")
	ErrTimeout      = errors.New("timed out")
	ErrTooLarge     = errors.New("the answer is too large")
	ErrBusy         = errors.New("the host is busy with other requests of ours")
	ErrOffSite      = errors.New("the address redirects to another site")
	ErrRedirectLoop = errors.New("the address redirects in a loop, or more than 10 times")
)

// A StatusError is an answer that is neither a success nor a redirect to follow.
// While a host is paused by a 429, requests fail with one without being sent.
type StatusError struct {
	Host   string
	Status int
	// RetryAt is when Retry-After allows another try, at most a day ahead, or zero.
	RetryAt time.Time
	// Reason is the start of a plain-text answer to a POST. It is not in the
	// message, as it may repeat what was sent.
	Reason string
}

func (e *StatusError) Error() string {
	message := fmt.Sprintf("%s answered %d %s", e.Host, e.Status, http.StatusText(e.Status))
	switch {
	case !e.RetryAt.IsZero():
		return message + ": it asks to be left alone until " + e.RetryAt.UTC().Format("2 Jan 15:04 MST")
	case e.Status == http.StatusUnauthorized:
		return message + ": it needs a user name and password, or refuses those given"
	case e.Status == http.StatusForbidden:
		return message + ": it may need a password or a cookie, or it turns programs away"
	case e.Status == http.StatusProxyAuthRequired:
		return message + ": the proxy on the way needs a user name and password, or refuses those given"
	case e.Status == http.StatusNotFound:
		return message + ": check the address, which may have moved"
	case e.Status == http.StatusGone:
		return message + ": the publisher has removed it for good"
	case e.Status >= http.StatusInternalServerError:
		return message + ": the fault is on its side, and may pass"
	}
	return message
}

// Status returns the HTTP status behind err, or 0 if there was none.
func Status(err error) int {
	if e, ok := errors.AsType[*StatusError](err); ok {
		return e.Status
	}
	return 0
}

// A failure is a cause in a user's words.
type failure struct {
	message string
	cause   error
}

func (f *failure) Error() string { return f.message }
func (f *failure) Unwrap() error { return f.cause }

// explain words a failure of the network.
func explain(host string, err error) error {
	if isProxyDown(err) {
		return &failure{"the proxy on the way to " + host + " cannot be reached", err}
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		if dns.IsNotFound {
			return &failure{"no host is named " + dns.Name + ": check the spelling", err}
		}
		return &failure{"the name " + dns.Name + " could not be looked up: check the network's DNS", err}
	}
	if cert, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return &failure{fmt.Sprintf("the certificate of %s is not valid (%v)", host, cert.Err), err}
	}
	netErr, isNet := errors.AsType[net.Error](err)
	switch {
	case errors.Is(err, ErrPrivate):
		return &failure{host + " is " + ErrPrivate.Error(), ErrPrivate}
	case errors.Is(err, ErrOffline):
		return &failure{host + " is " + ErrOffline.Error(), ErrOffline}
	case errors.Is(err, context.Canceled):
		return &failure{"the request to " + host + " was cancelled", err}
	case errors.Is(err, ErrTimeout), isNet && netErr.Timeout():
		return &failure{host + " timed out: it is down or too slow", errors.Join(ErrTimeout, err)}
	case errors.Is(err, syscall.ECONNREFUSED):
		return &failure{host + " refused the connection: it is down, or the port is wrong", err}
	case errors.As(err, new(tls.RecordHeaderError)):
		return &failure{host + " does not speak https: try http://", err}
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET):
		// The cause is left out, or it would pass for the end of the document.
		return &failure{message: host + " closed the connection before its answer was complete"}
	}
	return &failure{fmt.Sprintf("%s could not be reached: %v", host, err), err}
}
