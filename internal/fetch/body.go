package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// slowestRate, in bytes a second, is the pace at which a body earns back the
// time that it takes: a large download goes on, and a trickle times out.
const slowestRate = 16 << 10

// A call is one exchange on the wire, with the time that is left for it.
type call struct {
	ctx     context.Context
	cancel  context.CancelCauseFunc
	host    string
	release func()
	wire    io.ReadCloser

	timer         *time.Timer // runs only while waiting on the host
	since         time.Time
	timeout, left time.Duration
}

func startCall(ctx context.Context, host string, timeout time.Duration, release func()) *call {
	c := &call{host: host, release: release, since: time.Now(), timeout: timeout, left: timeout}
	c.ctx, c.cancel = context.WithCancelCause(ctx)
	c.timer = time.AfterFunc(timeout, func() { c.cancel(ErrTimeout) })
	return c
}

// answered takes the outcome of the round trip, and ends the call if it failed.
func (c *call) answered(answer *http.Response, err error) error {
	c.stopTimer(0)
	if err != nil {
		err = c.explain(err)
		c.end()
		return err
	}
	c.wire = answer.Body
	return nil
}

func (c *call) stopTimer(received int) {
	c.timer.Stop()
	c.left = min(c.timeout, c.left-time.Since(c.since)+time.Duration(received)*time.Second/slowestRate)
}

func (c *call) Read(p []byte) (int, error) {
	c.since = time.Now()
	c.timer.Reset(c.left)
	n, err := c.wire.Read(p)
	c.stopTimer(n)
	if err != nil && !errors.Is(err, io.EOF) {
		err = c.explain(err)
	}
	return n, err
}

func (c *call) explain(err error) error {
	if cause := context.Cause(c.ctx); cause != nil {
		err = cause
	}
	return explain(c.host, err)
}

func (c *call) end() {
	if c.wire != nil {
		_ = c.wire.Close()
	}
	c.cancel(nil)
	c.release()
}

// A body decompresses and bounds what a call receives. It sets to work at the
// first Read, so that a 304 costs no decoder.
type body struct {
	call     *call
	encoding string
	limit    int64
	gzips    *sync.Pool

	decoded io.Reader
	recycle func()
	err     error // sticks
}

var errClosed = errors.New("read of a closed response")

func (b *body) Read(p []byte) (n int, err error) {
	if b.decoded == nil && b.err == nil {
		b.decoded, err = b.decoder(&bounded{b.call, b.limit, b.limit})
		b.decoded = &bounded{b.decoded, b.limit, b.limit}
		b.fail(err)
	}
	if b.err == nil {
		n, err = b.decoded.Read(p)
		b.fail(err)
	}
	return n, b.err
}

func (b *body) fail(err error) {
	b.err = err
	if err == nil || errors.Is(err, io.EOF) {
		return
	}
	if _, explained := errors.AsType[*failure](err); !explained {
		// The cause is left out: io.ErrUnexpectedEOF would pass for a short document.
		b.err = &failure{message: fmt.Sprintf("%s sent damaged %s data", b.call.host, b.encoding)}
	}
}

func (b *body) decoder(wire io.Reader) (io.Reader, error) {
	switch strings.ToLower(b.encoding) {
	case "gzip", "x-gzip":
		z, _ := b.gzips.Get().(*gzip.Reader)
		if z == nil {
			z = new(gzip.Reader)
		}
		b.recycle = func() { b.gzips.Put(z) }
		return z, z.Reset(wire)
	case "br":
		return brotli.NewReader(wire), nil
	case "zstd":
		z, err := zstd.NewReader(wire, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(8<<20)) // RFC 9659
		if err == nil {
			b.recycle = z.Close
		}
		return z, err
	}
	return wire, nil
}

func (b *body) Close() error {
	if b.call == nil {
		return nil
	}
	b.call.end()
	if b.recycle != nil {
		b.recycle()
	}
	b.call, b.err = nil, errClosed
	return nil
}

// A bounded reader fails once it has more than limit bytes to give.
type bounded struct {
	r           io.Reader
	left, limit int64
}

func (b *bounded) Read(p []byte) (int, error) {
	n, err := b.r.Read(p)
	if int64(n) > b.left {
		n, err = int(b.left), &failure{"the answer is larger than the limit of " + size(b.limit), ErrTooLarge}
	}
	b.left -= int64(n)
	return n, err
}

func size(n int64) string {
	if n >= 1<<20 {
		return fmt.Sprintf("%d MiB", n>>20)
	}
	return fmt.Sprintf("%d bytes", n)
}
