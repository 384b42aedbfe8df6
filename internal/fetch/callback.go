package fetch

import (
	"context"
	"maps"
	"net/http"
	"time"
)

// The limits on calling back someone who asked for news. A host that is slow
// fails with [ErrBusy] rather than keep the workers from every other.
const (
	CallbackTimeout  = 10 * time.Second
	CallbackPatience = time.Second
)

// Deliver posts a request's body to a callback, and fails unless the answer is 2xx.
func (c *Client) Deliver(ctx context.Context, req Request) error {
	req.Method, req.Accept, req.Timeout, req.Patience = http.MethodPost, "*/*", CallbackTimeout, CallbackPatience
	// With this key, which is not sent, the transport sends the POST again if the
	// host had closed the idle connection that it took.
	req.Header = maps.Collect(maps.All(req.Header))
	req.Header["Idempotency-Key"] = nil
	resp, err := c.Do(ctx, req)
	if err != nil {
		return err
	}
	defer resp.discard()
	if resp.NotModified {
		return c.refusal(resp)
	}
	return nil
}
